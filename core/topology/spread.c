#include "core/topology/spread.h"

#include "core/alloc.h"
#include "core/sort.h"

enum { EDGE_SAMPLE = 20000 };

sw_pair *sw_spread_edges(const sw_layers *layers, size_t *count, GError **error)
{
    *count = MIN(layers->edge_count, EDGE_SAMPLE);
    sw_pair *pairs = sw_new(sw_pair, *count, error);
    for (size_t i = 0; pairs && i < *count; i++) {
        const sw_layer_edge *edge = &layers->edges[i * layers->edge_count / *count];
        pairs[i] = (sw_pair){edge->a, edge->b};
    }
    return pairs;
}

typedef struct {
    const sw_scan *scan;
    double *quantiles;
} job;

static bool spread_row(void *data, size_t item, G_GNUC_UNUSED int worker, GError **error)
{
    static const size_t percent[SW_QUANTILES] = {5, 25, 50, 75, 95};
    const job *j = data;
    size_t cell = item / SW_SPREAD_ROWS, row = item % SW_SPREAD_ROWS;
    bool of_nodes = row < SW_USUAL_NODE_MEASURES;
    size_t count = of_nodes ? j->scan->layers->node_count : j->scan->pair_count;
    g_autofree double *value = sw_new(double, count, error);
    g_autofree uint32_t *order = sw_new(uint32_t, count, error);
    if (!value || !order)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        order[i] = i;
        value[i] = of_nodes ? sw_scan_node(j->scan, cell, row, i)
                            : sw_scan_pair(j->scan, cell, row - SW_USUAL_NODE_MEASURES, i);
    }
    if (!sw_sort_ids(order, count, count, value, NULL, NULL, error))
        return false;
    for (size_t q = 0; q < SW_QUANTILES; q++)
        j->quantiles[item * SW_QUANTILES + q] = value[order[(percent[q] * count + 99) / 100 - 1]];
    return true;
}

double *sw_spread_new(const sw_scan *scan, const sw_control *control, GError **error)
{
    size_t rows = sw_grid_cells(&scan->grid) * SW_SPREAD_ROWS;
    g_autofree double *quantiles = sw_new(double, rows *SW_QUANTILES, error);
    sw_loop loop = {NULL, rows, spread_row, NULL, &(job){scan, quantiles}};
    return quantiles && sw_control_run(control, &loop, error) ? g_steal_pointer(&quantiles) : NULL;
}
