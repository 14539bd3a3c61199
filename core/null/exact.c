#include "core/null/exact.h"

#include "core/null/tail/tail.h"
#include "core/rows/select.h"
#include "core/vector/null.h"

#include <math.h>

/* Targets are taken in tiles, so that the tails find the sums that the moments left in the cache.
 */
enum { TILE = 512, LOOK_AHEAD = 2 };

typedef struct {
    const sw_matrix *matrix;
    const sw_test *test;
    sw_moment_terms terms;
    const float *diagonal;
    double kernel_error;
    double least_z;  /* for the lattice */
    sw_tail **tails; /* for each worker */
    sw_statistics *out;
} job;

static double own_entry(const job *j, size_t v)
{
    return j->diagonal[v] * sw_degree_power(j->matrix->graph, v, j->matrix->measure->seed_power);
}

/* What a seed gives itself: the constant of its conditional null. */
static double held_score(const job *j, uint32_t v)
{
    uint32_t seed = j->terms.model->seed_of[v];
    return seed == SW_NO_NODE ? 0 : own_entry(j, v) * j->terms.model->seeds[seed].weight;
}

/* A seed takes its weight out of its bin with it, so that bin has a law of its own. */
static void redo_seed(const job *j, uint32_t v, sw_tail *tail)
{
    size_t stride = sw_stride(j->matrix->graph->node_count);
    const sw_law *laws = sw_tail_hold(tail, &v, 1);
    double mean = held_score(j, v), variance = 0;
    for (size_t bin = 0; bin < j->terms.model->bin_count; bin++)
        sw_span_add(&j->terms.spans[bin], v, stride, &laws[bin], &mean, &variance);
    j->out->expected[v] = mean;
    j->out->sd[v] = variance;
}

/* Turns the variances that `sd` holds into sd and z. */
static void standardise(const job *j, size_t first, size_t end)
{
    const sw_statistics s = *j->out;
    for (uint32_t v = (uint32_t)first; j->matrix->source == SW_SOURCE_SOLVE && v < end; v++)
        if (s.sd[v] <= sw_least_variance(0, sw_held_error(j->matrix, held_score(j, v))))
            s.sd[v] = 0;
    SW_VECTOR(sw_null_standardise)
    (end - first, s.score + first, s.expected + first, sw_least_variance(j->kernel_error, 0),
     s.sd + first, s.z + first);
    for (size_t v = first; j->test->candidates && v < end; v++)
        if (!j->test->candidates[v])
            s.expected[v] = s.sd[v] = s.z[v] = NAN;
}

static void test_by_normal(const job *j, size_t first, size_t end)
{
    bool two_sided = j->terms.model->two_sided;
    double *p = j->out->p;
    for (size_t v = first; v < end; v++)
        p[v] = two_sided ? fabs(j->out->z[v]) : j->out->z[v];
    SW_VECTOR(sw_null_normal_tail)(end - first, p + first, p + first);
    for (size_t v = first; two_sided && v < end; v++)
        p[v] *= 2;
}

static bool test_by_lattice(const job *j, size_t first, size_t end, sw_tail *tail, GError **error)
{
    const sw_statistics s = *j->out;
    bool two_sided = j->terms.model->two_sided;
    uint32_t chosen[TILE + 1] = {0};
    size_t count = 0;
    SW_VECTOR(sw_null_bound)(end - first, s.z + first, two_sided, s.p + first);
    for (size_t v = first; v < end; v++) {
        chosen[count] = (uint32_t)v;
        count += (two_sided ? fabs(s.z[v]) : s.z[v]) > j->least_z;
    }
    const sw_cell *cells[TILE];
    size_t sizes[TILE];
    for (size_t i = 0; i < count; i++) {
        cells[i] = sw_matrix_contributors(j->matrix, chosen[i], &sizes[i], error);
        if (!cells[i])
            return false;
        __builtin_prefetch(cells[i]);
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 8; i + LOOK_AHEAD < count && k < sizes[i + LOOK_AHEAD]; k += 8)
            __builtin_prefetch(cells[i + LOOK_AHEAD] + k);
        uint32_t v = chosen[i];
        double held = held_score(j, v);
        sw_target target = {.held = &v,
                            .held_count = 1,
                            .contributors = cells[i],
                            .contributor_count = sizes[i],
                            .spans = j->terms.spans,
                            .column = v,
                            .stride = sw_stride(j->matrix->graph->node_count),
                            .observed = s.score[v] - held,
                            .error = j->kernel_error + sw_held_error(j->matrix, held),
                            .mean = s.expected[v] - held,
                            .variance = s.sd[v] * s.sd[v]};
        s.p[v] = sw_tail_p(tail, &target);
    }
    return true;
}

static bool test_tile(void *data, size_t tile, int worker, GError **error)
{
    const job *j = data;
    const sw_model *model = j->terms.model;
    size_t first = tile * TILE, end = MIN(first + TILE, model->graph->node_count);
    bool paper = j->test->null == SW_NULL_PAPER;
    double diagonal[TILE];
    for (size_t v = first; paper && v < sw_stride(end); v++)
        diagonal[v - first] = v < end ? own_entry(j, v) : 0;
    SW_VECTOR(sw_null_moments)
    (&j->terms, first, sw_stride(end) - first, paper ? diagonal : NULL, j->out->expected + first,
     j->out->sd + first);
    if (paper) {
        standardise(j, first, end);
        if (!j->test->z_only)
            test_by_normal(j, first, end);
        return true;
    }
    if (!j->tails[worker])
        j->tails[worker] = sw_tail_new(model);
    for (size_t v = first; v < end; v++)
        if (model->seed_of[v] != SW_NO_NODE)
            redo_seed(j, (uint32_t)v, j->tails[worker]);
    standardise(j, first, end);
    return j->test->z_only || test_by_lattice(j, first, end, j->tails[worker], error);
}

/* With few seeds the null is so skewed that a small p can hide behind a small z; but then few nodes
 * are above their mean. A small network can afford the lattice for all. */
static double least_z(const sw_model *model)
{
    if (model->graph->node_count <= SW_SMALL_NETWORK)
        return -INFINITY;
    return MIN(1, (double)model->seed_count / 40);
}

bool sw_exact_test(sw_matrix *matrix, const sw_model *model, const sw_test *test,
                   sw_statistics *statistics, GError **error)
{
    size_t n = matrix->graph->node_count;
    g_autoptr(sw_sums) sums = sw_sums_new(matrix, model, error);
    if (!sums || !sw_matrix_expect_targets(matrix, 0, error))
        return false;
    const float *diagonal = sw_matrix_diagonal(matrix, error);
    if (!diagonal)
        return false;
    g_autofree sw_law *laws = g_new(sw_law, 2 * model->bin_count);
    sw_law *own_laws = laws + model->bin_count;
    for (size_t i = 0; i < model->bin_count; i++) {
        const sw_bin *bin = &model->bins[i];
        const sw_seed *seeds = model->seeds + bin->first_seed;
        own_laws[i] = laws[i] = sw_law_of(bin->size, seeds, bin->seed_count);
        if (test->null == SW_NULL_CONDITIONAL && bin->size > bin->seed_count)
            own_laws[i] = sw_law_of(bin->size - 1, seeds, bin->seed_count);
    }
    g_autofree sw_tail **tails = g_new0(sw_tail *, (size_t)matrix->control->threads);
    job j = {.matrix = matrix,
             .test = test,
             .terms = {model, sums->spans, laws, own_laws},
             .diagonal = diagonal,
             .kernel_error = sw_statistics_error(matrix, model),
             .least_z = least_z(model),
             .tails = tails,
             .out = statistics};
    sw_loop loop = {NULL, (n + TILE - 1) / TILE, test_tile, NULL, &j};
    bool done = sw_control_run(matrix->control, &loop, error);
    for (int worker = 0; worker < matrix->control->threads; worker++)
        sw_tail_free(tails[worker]);
    return done;
}
