#include "core/kernel/direct.h"

#include "core/alloc.h"
#include "core/vector/kernel/substitute.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <omp.h>
#include <string.h>
#include <suitesparse/cholmod.h>

typedef SuiteSparse_long wide;

/* The matrix is I - radius G W G with G² = diag(gain), so S = diag(outer) matrix⁻¹ diag(outer). */
struct sw_direct {
    const sw_system *system;
    cholmod_common common;
    cholmod_sparse *matrix;
    cholmod_factor *cholesky;
    sw_factor factor;
    uint32_t *place; /* each node's position in the factor */
    double *outer;
    double seconds, bytes;
};

/* The processor time of one operation of LAPACK, and of one entry of the factor on one panel. */
static const double FLOP_SECONDS = 5e-11, ENTRY_SECONDS = 1.6e-9;

static bool fail(const sw_direct *d, GError **error)
{
    if (d->common.status == CHOLMOD_OUT_OF_MEMORY || d->common.status == CHOLMOD_TOO_LARGE)
        return sw_fail(error, SW_ERROR_MEMORY, "out of memory in the Cholesky factorisation");
    return sw_fail(error, SW_ERROR_NUMERIC, "the Cholesky factorisation failed (status %d)",
                   d->common.status);
}

static cholmod_sparse *upper_triangle(const sw_system *s, cholmod_common *common)
{
    const sw_graph *g = s->a.graph;
    cholmod_sparse *matrix = cholmod_l_allocate_sparse(
        g->node_count, g->node_count, g->edge_count + g->node_count, 1, 1, 1, CHOLMOD_REAL, common);
    if (!matrix)
        return NULL;
    wide *start = matrix->p, *row = matrix->i, count = 0;
    double *value = matrix->x;
    for (uint32_t v = 0; v < g->node_count; v++) {
        for (uint32_t i = g->start[v]; i < g->start[v + 1] && g->neighbour[i] < v; i++) {
            row[count] = g->neighbour[i];
            value[count++] = -s->radius * (g->weight ? g->weight[i] : 1) *
                             sqrt(s->a.gain[v] * s->a.gain[g->neighbour[i]]);
        }
        row[count] = v;
        value[count++] = 1;
        start[v + 1] = count;
    }
    return matrix;
}

/* Inverting more of the factor costs t³ once, and spares every panel those sparse columns. */
static void choose_split(sw_direct *d, size_t panel_count)
{
    const wide *column_size = d->cholesky->ColCount;
    size_t n = d->factor.size;
    double sparse = 0;
    d->seconds = INFINITY;
    for (size_t lead = 0; lead < n; lead++) {
        double t = (double)(n - lead), touched = MIN(t, 16 + 4 * sparse / (double)n);
        double seconds = FLOP_SECONDS * (d->common.fl + 2 * t * t * t / 3) + 9e-9 * t * t +
                         ENTRY_SECONDS * (double)panel_count * (sparse + touched * t / 2);
        if (seconds < d->seconds) {
            d->seconds = seconds;
            d->factor.lead = lead;
            d->bytes =
                8 * (double)(d->cholesky->xsize + d->cholesky->maxcsize) + 8 * sparse + 8 * t * t;
        }
        sparse += (double)column_size[lead];
    }
    d->seconds += ENTRY_SECONDS * 8 * (double)panel_count * (double)n;
}

sw_direct *sw_direct_plan(const sw_system *system, size_t panel_count, GError **error)
{
    g_autoptr(sw_direct) d = g_new0(sw_direct, 1);
    d->system = system;
    d->factor.size = system->a.graph->node_count;
    cholmod_l_start(&d->common);
    d->common.print = 0;
    d->common.supernodal = CHOLMOD_SUPERNODAL;
    d->common.nmethods = 1; /* METIS would take longer than it saves */
    d->common.method[0].ordering = CHOLMOD_AMD;
    d->matrix = upper_triangle(system, &d->common);
    if (d->matrix)
        d->cholesky = cholmod_l_analyze(d->matrix, &d->common);
    if (!d->cholesky) {
        fail(d, error);
        return NULL;
    }
    choose_split(d, panel_count);
    return g_steal_pointer(&d);
}

void sw_direct_free(sw_direct *direct)
{
    if (!direct)
        return;
    cholmod_l_free_sparse(&direct->matrix, &direct->common);
    cholmod_l_free_factor(&direct->cholesky, &direct->common);
    cholmod_l_finish(&direct->common);
    g_free(direct->factor.start);
    g_free(direct->factor.below);
    g_free(direct->factor.reciprocal);
    g_free(direct->factor.inverse);
    g_free(direct->place);
    g_free(direct->outer);
    g_free(direct);
}

double sw_direct_seconds(const sw_direct *direct)
{
    return direct->seconds;
}

double sw_direct_bytes(const sw_direct *direct)
{
    return direct->bytes;
}

/* Copies each column of the supernodes: the leading ones without their zeros into `f`, the others
 * into the lower triangle of `block`. */
static void unpack(const cholmod_factor *l, sw_factor *f, double *block)
{
    const wide *super = l->super, *row_start = l->pi, *value_start = l->px;
    size_t t = f->size - f->lead, count = 0;
    for (size_t s = 0; s < l->nsuper; s++) {
        size_t height = (size_t)(row_start[s + 1] - row_start[s]);
        const wide *row = (const wide *)l->s + row_start[s];
        for (size_t j = (size_t)super[s], k = 0; j < (size_t)super[s + 1]; j++, k++) {
            const double *value = (const double *)l->x + value_start[s] + k * height;
            if (j >= f->lead) {
                for (size_t i = k; i < height; i++)
                    block[(j - f->lead) * t + (size_t)row[i] - f->lead] = value[i];
                continue;
            }
            for (size_t i = k + 1; i < height; i++)
                if (value[i] != 0)
                    f->below[count++] = (sw_cell){(uint32_t)row[i], (float)(-value[i] / value[k])};
            f->start[j + 1] = count;
            f->reciprocal[j] = (float)(1 / (value[k] * value[k]));
        }
    }
}

static bool invert(sw_factor *f, double *block, GError **error)
{
    enum { TILE = 64 };
    size_t t = f->size - f->lead;
    if (LAPACKE_dpotri_work(LAPACK_COL_MAJOR, 'L', (lapack_int)t, block, (lapack_int)t) != 0)
        return sw_fail(error, SW_ERROR_NUMERIC, "the factor's dense block is singular");
    f->inverse = sw_new(float, t *t, error);
    if (!f->inverse)
        return false;
    for (size_t first = 0; first < t; first += TILE)
        for (size_t i = first; i < t; i++)
            for (size_t j = first; j < MIN(first + TILE, i + 1); j++)
                f->inverse[j * t + i] = f->inverse[i * t + j] = (float)block[j * t + i];
    return true;
}

bool sw_direct_factor(sw_direct *d, const sw_control *control, GError **error)
{
    sw_factor *f = &d->factor;
    openblas_set_num_threads(control->threads);
    sw_control_report(control, "factoring", 0);
    /* CHOLMOD's own OpenMP threads would fight OpenBLAS's for the cores. */
    int levels = omp_get_max_active_levels();
    omp_set_max_active_levels(0);
    cholmod_l_factorize(d->matrix, d->cholesky, &d->common);
    omp_set_max_active_levels(levels);
    if (d->common.status != CHOLMOD_OK || d->cholesky->minor != f->size)
        return fail(d, error);
    sw_control_report(control, "factoring", 0.5);

    size_t entries = 0, t = f->size - f->lead;
    for (size_t j = 0; j < f->lead; j++)
        entries += (size_t)((const wide *)d->cholesky->ColCount)[j];
    f->start = sw_new0(size_t, f->lead + 1, error);
    f->below = sw_new(sw_cell, entries, error);
    f->reciprocal = sw_new(float, f->lead, error);
    d->place = sw_new(uint32_t, f->size, error);
    d->outer = sw_new(double, f->size, error);
    g_autofree double *block = sw_new0(double, t *t, error);
    if (!block || !sw_control_check(control, error))
        return false;
    for (uint32_t j = 0; j < f->size; j++) {
        d->place[((const wide *)d->cholesky->Perm)[j]] = j;
        d->outer[j] = sqrt(d->system->left[j] * d->system->right[j]);
    }
    unpack(d->cholesky, f, block);
    cholmod_l_free_factor(&d->cholesky, &d->common);
    if (!invert(f, block, error))
        return false;
    sw_control_report(control, "factoring", 1);
    return true;
}

size_t sw_direct_scratch_bytes(const sw_direct *direct)
{
    return direct->factor.size * SW_LANES * sizeof(float);
}

void sw_direct_panel(const sw_direct *direct, const sw_pulse *pulses, size_t count, float *panel,
                     void *scratch)
{
    float *x = memset(scratch, 0, sw_direct_scratch_bytes(direct));
    for (const sw_pulse *p = pulses; p < pulses + count; p++)
        x[direct->place[p->node] * SW_LANES + p->lane] +=
            (float)(p->weight * direct->outer[p->node]);
    SW_VECTOR(sw_substitute)(&direct->factor, x, panel);
    for (size_t v = 0; v < direct->factor.size; v++) {
        const float *solved = x + direct->place[v] * SW_LANES;
#pragma omp simd
        for (size_t l = 0; l < SW_LANES; l++)
            panel[v * SW_LANES + l] = (float)direct->outer[v] * solved[l];
    }
}
