#include "core/kernel/system.h"

#include "core/alloc.h"
#include "core/kernel/gradients.h"
#include "core/kernel/series.h"

#include <math.h>
#include <string.h>

static const double SPAN_LIMIT = 1e30, STEEPNESS_LIMIT = 1e9, RESIDUAL_LIMIT = 1e-5;

/* No eigenvalue of L exceeds a node's strength plus the weighted mean of its neighbours'. */
static double laplacian_bound(const sw_graph *graph)
{
    double bound = 0;
    for (uint32_t v = 0; v < graph->node_count; v++) {
        double sum = 0;
        for (uint32_t i = graph->start[v]; i < graph->start[v + 1]; i++)
            sum += (graph->weight ? graph->weight[i] : 1) * graph->strength[graph->neighbour[i]];
        bound = MAX(bound, graph->strength[v] + sum / graph->strength[v]);
    }
    return bound;
}

static void fill(sw_system *s, double *gain, double *keep, double strongest)
{
    const sw_graph *graph = s->a.graph;
    const double *d = graph->strength, parameter = s->kernel.parameter;
    switch (s->kernel.kind) {
    case SW_KERNEL_WALK: /* A = D⁻¹ W */
        s->radius = 1 - parameter;
        s->steepness = s->radius / parameter;
        for (size_t v = 0; v < graph->node_count; v++) {
            gain[v] = 1 / d[v];
            s->left[v] = graph->root[v];
            s->right[v] = parameter * graph->root[v] * gain[v];
        }
        break;
    case SW_KERNEL_LAPLACIAN: /* radius A = (D + γ I)⁻¹ W */
        s->radius = strongest / (strongest + parameter);
        s->steepness = strongest / parameter;
        for (size_t v = 0; v < graph->node_count; v++) {
            s->left[v] = 1;
            s->right[v] = 1 / (d[v] + parameter);
            gain[v] = s->right[v] / s->radius;
        }
        break;
    case SW_KERNEL_HEAT: { /* A = I - 2 L / bound */
        double bound = laplacian_bound(graph);
        s->steepness = parameter * bound / 2;
        for (size_t v = 0; v < graph->node_count; v++) {
            gain[v] = 2 / bound;
            keep[v] = 1 - gain[v] * d[v];
            s->left[v] = s->right[v] = 1;
        }
    }
    }
}

static void find_extremes(const sw_graph *graph, double *weakest, double *strongest)
{
    const double *strength = graph->strength;
    double low = INFINITY, high = 0;
#pragma omp simd reduction(min : low) reduction(max : high)
    for (size_t v = 0; v < graph->node_count; v++) {
        low = MIN(low, strength[v]);
        high = MAX(high, strength[v]);
    }
    *weakest = low;
    *strongest = high;
}

/* Powers of the degree stretch an error in S by at most the root of the span. */
double sw_system_tolerance(const sw_graph *graph)
{
    double weakest, strongest;
    find_extremes(graph, &weakest, &strongest);
    return MIN(SW_TOLERANCE, 1e-6 / sqrt(strongest / weakest));
}

sw_system *sw_system_new(const sw_graph *graph, sw_kernel kernel, GError **error)
{
    size_t n = graph->node_count;
    double *arrays = sw_new0(double, 4 * n, error);
    if (!arrays)
        return NULL;
    g_autoptr(sw_system) s = g_new(sw_system, 1);
    *s = (sw_system){.kernel = kernel,
                     .a = {graph, arrays + 2 * n, arrays + 3 * n, NULL},
                     .left = arrays,
                     .right = arrays + n};
    double weakest, strongest;
    find_extremes(graph, &weakest, &strongest);
    s->strength_span = strongest / weakest;
    fill(s, arrays + 2 * n, arrays + 3 * n, strongest);
    if (s->strength_span > SPAN_LIMIT) {
        sw_fail(error, SW_ERROR_INPUT,
                "the nodes' total edge weights span more than 30 orders of magnitude; if the "
                "weights are p-values take their -log10, or use --min-score or --unweighted");
        return NULL;
    }
    if (s->steepness > STEEPNESS_LIMIT) {
        sw_fail(error, SW_ERROR_INPUT,
                "%s %g spreads the seeds evenly to within rounding on this network; use a %s value",
                sw_measure_of_kernel(kernel.kind)->parameter, kernel.parameter,
                kernel.kind == SW_KERNEL_HEAT ? "smaller" : "larger");
        return NULL;
    }
    s->tolerance = sw_system_tolerance(graph);
    if (kernel.kind == SW_KERNEL_LAPLACIAN)
        s->tolerance /= 1 + s->steepness;
    return g_steal_pointer(&s);
}

void sw_system_free(sw_system *system)
{
    if (system)
        g_free(system->left);
    g_free(system);
}

static double solving_seconds(const sw_system *system)
{
    size_t sweeps = sw_series_sweeps(system);
    if (system->kernel.kind != SW_KERNEL_HEAT)
        sweeps = MIN(sweeps, system->a.graph->node_count);
    return 6e-10 * (double)(sweeps * system->a.graph->edge_count);
}

bool sw_system_apply(const sw_system *system, double *y, const sw_control *control, GError **error)
{
    const sw_graph *graph = system->a.graph;
    bool heat = system->kernel.kind == SW_KERNEL_HEAT;
    if (!sw_control_admit(control, "solving", solving_seconds(system), error))
        return false;
    for (size_t v = 0; v < graph->node_count; v++)
        y[v] *= system->right[v];
    if (!(heat ? sw_series_column(system, y, control, error)
               : sw_gradients_column(system, y, control, error)))
        return false;
    for (size_t v = 0; v < graph->node_count; v++)
        y[v] *= system->left[v];
    return true;
}

bool sw_system_check_row(const sw_system *system, uint32_t node, const float *row,
                         const sw_control *control, GError **error)
{
    size_t n = system->a.graph->node_count;
    g_autofree double *x = sw_new0(double, 2 * n, error);
    if (!x)
        return false;
    double *residual = x + n, largest = 0;
    for (size_t v = 0; v < n; v++)
        x[v] = row[v] / system->left[v];
    if (system->kernel.kind == SW_KERNEL_HEAT) { /* no equation to put it in, so it is redone */
        residual[node] = 1;
        if (!sw_system_apply(system, residual, control, error))
            return false;
        for (size_t v = 0; v < n; v++)
            residual[v] -= x[v];
    } else { /* b - (I - radius A) x */
        memcpy(residual, x, n * sizeof *x);
        SW_VECTOR(sw_sweep_column)(&system->a, system->radius, x, residual);
        residual[node] += system->right[node];
    }
    for (size_t v = 0; v < n; v++)
        largest = MAX(largest, row[v]);
    for (size_t v = 0; v < n; v++) {
        double relative = fabs(residual[v]) * system->left[v] / largest;
        if (!(relative <= RESIDUAL_LIMIT))
            return sw_fail(error, SW_ERROR_NUMERIC, "row %u has a residual of %g, above %g", node,
                           relative, RESIDUAL_LIMIT);
    }
    return true;
}
