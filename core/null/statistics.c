#include "core/null/statistics.h"

#include "core/alloc.h"
#include "core/null/exact.h"
#include "core/null/sampled.h"

#include <math.h>

sw_statistics *sw_statistics_new(size_t node_count, GError **error)
{
    size_t stride = sw_stride(node_count);
    g_autoptr(sw_statistics) s = g_new0(sw_statistics, 1);
    s->score = sw_new(double, 6 * stride, error);
    s->significant = sw_new0(bool, stride, error);
    if (!s->score || !s->significant)
        return NULL;
    s->expected = s->score + stride;
    s->sd = s->expected + stride;
    s->z = s->sd + stride;
    s->p = s->z + stride;
    s->q = s->p + stride;
    for (size_t v = 0; v < stride; v++)
        s->score[v] = 0;
    for (size_t i = stride; i < 6 * stride; i++)
        s->score[i] = NAN;
    return g_steal_pointer(&s);
}

void sw_statistics_free(sw_statistics *statistics)
{
    if (!statistics)
        return;
    g_free(statistics->score);
    g_free(statistics->significant);
    g_free(statistics);
}

bool sw_false_discovery_rates(uint32_t *ids, size_t count, const double *p, double *q,
                              GError **error)
{
    double largest = 0;
    for (size_t i = 0; i < count && largest < 1; i++)
        largest = MAX(largest, p[ids[i]]);
    /* No q is above the largest p. A p that cannot give less at the highest rank that is left need
     * not be sorted, and that is most of them. */
    size_t left = count;
    for (size_t before = 2 * count + 1; left < before - before / 8;) {
        double bound = largest * (double)left / (double)count;
        before = left;
        left = 0;
        for (size_t i = 0; i < before; i++) {
            uint32_t id = ids[left] = ids[i];
            q[id] = largest;
            left += p[id] < bound;
        }
    }
    if (!sw_sort_ids(ids, left, left, p, NULL, NULL, error))
        return false;
    for (size_t rank = left; rank > 0; rank--) {
        uint32_t id = ids[rank - 1];
        q[id] = largest = MIN(largest, p[id] * (double)count / (double)rank);
    }
    return true;
}

bool sw_statistics_call(sw_statistics *s, const sw_model *model, const sw_test *test,
                        GError **error)
{
    uint32_t n = model->graph->node_count;
    g_autofree uint32_t *ids = sw_new(uint32_t, n + 1, error);
    if (!ids)
        return false;
    size_t others = 0, seeds = 0;
    for (uint32_t v = 0; v < n; v++) {
        ids[others] = v;
        others += !isnan(s->p[v]) && model->seed_of[v] == SW_NO_NODE;
    }
    for (const sw_seed *seed = model->seeds; seed < model->seeds + model->seed_count; seed++)
        if (!isnan(s->p[seed->node]))
            ids[others + seeds++] = seed->node;
    s->tested[0] = others;
    s->tested[1] = seeds;
    if (!sw_false_discovery_rates(ids, others, s->p, s->q, error) ||
        !sw_false_discovery_rates(ids + others, seeds, s->p, s->q, error))
        return false;
    bool *restrict significant = s->significant;
    if (test->null == SW_NULL_PAPER)
        for (size_t v = 0; v < n; v++)
            significant[v] = sw_directed(model, s->z[v]) > test->z_threshold;
    else
        for (size_t v = 0; v < n; v++)
            significant[v] = s->q[v] <= test->fdr;
    return true;
}

double sw_statistics_unit(const sw_matrix *matrix, const sw_model *model)
{
    if (!matrix->measure->normalised)
        return model->unit;
    double total = 0;
    for (size_t i = 0; i < model->seed_count; i++)
        total += fabs(model->seeds[i].weight);
    return copysign(1 / total, model->unit);
}

/* From T and the model's weights to the measure and the user's weights. */
static void rescale(const sw_matrix *matrix, const sw_model *model, sw_statistics *s)
{
    double unit =
        sw_statistics_unit(matrix, model) * sw_measure_factor(matrix->measure, matrix->kernel);
    double sign = copysign(1, unit);
    const sw_graph graph = *matrix->graph;
    int power = matrix->measure->target_power;
#pragma omp simd
    for (size_t v = 0; v < graph.node_count; v++) {
        double scale = unit * sw_degree_power(&graph, v, power);
        s->score[v] *= scale;
        s->expected[v] *= scale;
        s->sd[v] *= sign * scale;
        s->z[v] *= sign;
    }
}

sw_statistics *sw_statistics_linear(sw_matrix *matrix, const sw_model *model, const sw_test *test,
                                    const sw_start *start, GError **error)
{
    g_autoptr(sw_statistics) s = sw_statistics_new(matrix->graph->node_count, error);
    if (!s)
        return NULL;
    if (start && start->applied)
        memcpy(s->score, start->applied, matrix->graph->node_count * sizeof *s->score);
    else if (!sw_matrix_apply(matrix, model->seeds, model->seed_count, s->score, error))
        return NULL;
    bool tested = test->null != SW_NULL_NONE;
    if (tested && !(test->draws ? sw_sampled_test(matrix, model, test, s, error)
                                : sw_exact_test(matrix, model, test, start, s, error)))
        return NULL;
    rescale(matrix, model, s);
    if (tested && !test->z_only && !sw_statistics_call(s, model, test, error))
        return NULL;
    return g_steal_pointer(&s);
}

/* A seed with faint edges is scaled far up, but the iteration has gone further to match. */
double sw_statistics_error(const sw_matrix *matrix, const sw_model *model)
{
    double squares = 0, tolerance = sw_system_tolerance(matrix->graph);
    for (const sw_seed *s = model->seeds; s < model->seeds + model->seed_count; s++) {
        double scale = sw_degree_power(matrix->graph, s->node, matrix->measure->seed_power);
        squares += pow(s->weight * MAX(tolerance * scale, SW_TOLERANCE * MIN(scale, 1)), 2);
    }
    return sqrt(squares);
}
