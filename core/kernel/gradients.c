#include "core/kernel/gradients.h"

#include "core/alloc.h"
#include "core/kernel/series.h"

#include <string.h>

static size_t array_bytes(const sw_system *system, sw_shape shape)
{
    size_t node_bytes = shape == SW_COLUMN
                            ? sizeof(double)
                            : SW_LANES * (shape == SW_FLOAT_PANEL ? sizeof(float) : sizeof(double));
    return sw_stride(system->a.graph->node_count) * node_bytes;
}

size_t sw_gradients_bytes(const sw_system *system, sw_shape shape)
{
    return 4 * array_bytes(system, shape) + array_bytes(system, SW_COLUMN);
}

sw_descent sw_gradients_begin(const sw_system *system, sw_shape shape, void *scratch)
{
    size_t n = system->a.graph->node_count, bytes = array_bytes(system, shape);
    char *at = memset(scratch, 0, sw_gradients_bytes(system, shape));
    double *metric = (void *)(at + 4 * bytes); /* in which A is symmetric */
    for (size_t v = 0; v < n; v++)
        metric[v] = system->a.gain[0] / system->a.gain[v];
    return (sw_descent){.shape = shape,
                        .stride = sw_stride(n),
                        .metric = metric,
                        .x = at,
                        .residual = at + bytes,
                        .direction = at + 2 * bytes,
                        .image = at + 3 * bytes};
}

void sw_gradients_aim(const sw_system *system, sw_descent *descent)
{
    SW_VECTOR(sw_descent_measure)(descent);
    for (size_t l = 0; l < SW_LANES; l++)
        descent->goal[l] = descent->size[l] * system->tolerance * system->tolerance;
}

static bool is_open(const sw_descent *d)
{
    bool open = false;
    for (size_t l = 0; l < SW_LANES; l++)
        open |= d->size[l] > d->goal[l];
    return open;
}

bool sw_gradients_solve(const sw_system *system, sw_descent *d, sw_product product,
                        const sw_control *control, GError **error)
{
    memcpy(d->direction, d->residual, array_bytes(system, d->shape));
    memcpy(d->image, d->residual, array_bytes(system, d->shape));
    for (size_t sweeps = 2 * sw_series_sweeps(system) + 20; is_open(d); sweeps--) {
        if (sweeps == 0)
            return sw_fail(error, SW_ERROR_NUMERIC, "the iteration did not converge");
        if (!sw_control_check(control, error))
            return false;
        product.sweep(product.data, system->radius, d->direction, d->image);
        SW_VECTOR(sw_descent_step)(d);
    }
    return true;
}

/* While few nodes have a residual, it is cheaper to hand it to their neighbours than to sweep. */
static void push(const sw_system *s, double *x, double *residual, double *next)
{
    const sw_graph *g = s->a.graph;
    for (int round = 0; round < 3; round++) {
        size_t edges = 0;
        for (uint32_t u = 0; u < g->node_count; u++)
            edges += residual[u] != 0 ? sw_graph_degree(g, u) : 0;
        if (edges > g->edge_count)
            return;
        memset(next, 0, g->node_count * sizeof *next);
        for (uint32_t u = 0; u < g->node_count; u++)
            for (uint32_t i = g->start[u]; residual[u] != 0 && i < g->start[u + 1]; i++)
                next[g->neighbour[i]] += (g->weight ? g->weight[i] : 1) * residual[u];
        for (size_t v = 0; v < g->node_count; v++) {
            x[v] += residual[v];
            residual[v] = s->radius * s->a.gain[v] * next[v];
        }
    }
}

static void sweep_column(const void *a, double factor, const void *x, void *out)
{
    SW_VECTOR(sw_sweep_column)(a, factor, x, out);
}

bool sw_gradients_column(const sw_system *system, double *b, const sw_control *control,
                         GError **error)
{
    size_t bytes = system->a.graph->node_count * sizeof *b;
    g_autofree void *scratch = sw_alloc(sw_gradients_bytes(system, SW_COLUMN), 1, false, error);
    if (!scratch)
        return false;
    sw_descent d = sw_gradients_begin(system, SW_COLUMN, scratch);
    memcpy(d.residual, b, bytes);
    sw_gradients_aim(system, &d);
    push(system, d.x, d.residual, d.image);
    SW_VECTOR(sw_descent_measure)(&d);
    if (!sw_gradients_solve(system, &d, (sw_product){sweep_column, &system->a}, control, error))
        return false;
    memcpy(b, d.x, bytes);
    return true;
}
