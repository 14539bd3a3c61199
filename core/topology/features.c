#include "core/topology/features.h"

size_t sw_features_rows(const sw_features *f)
{
    return f->of_pairs ? f->scan->pair_count : f->scan->layers->node_count;
}

size_t sw_features_per_cell(const sw_features *f)
{
    return f->of_pairs ? SW_PAIR_FEATURES : f->linear ? SW_NODE_MEASURES : SW_USUAL_NODE_MEASURES;
}

static size_t per_graph(const sw_features *f)
{
    return f->of_pairs ? SW_STANDARD_PAIR_FEATURES : SW_STANDARD_NODE_MEASURES;
}

size_t sw_features_columns(const sw_features *f)
{
    return sw_grid_cells(&f->scan->grid) * sw_features_per_cell(f) +
           (f->standard ? f->standard->graph_count * per_graph(f) : 0);
}

sw_feature sw_features_describe(const sw_features *f, size_t column)
{
    const sw_grid *grid = &f->scan->grid;
    size_t width = sw_features_per_cell(f), cell = column / width, measure = column % width;
    if (cell < sw_grid_cells(grid))
        return (sw_feature){
            .group = cell,
            .measure = measure,
            .name = (f->of_pairs ? sw_pair_feature_names : sw_node_measure_names)[measure],
            .alpha = sw_grid_alpha(grid, cell),
            .beta = sw_grid_beta(grid, cell)};
    column -= sw_grid_cells(grid) * width;
    size_t graph = column / per_graph(f);
    measure = column % per_graph(f);
    return (sw_feature){
        .standard = true,
        .group = graph,
        .measure = measure,
        .name = (f->of_pairs ? sw_standard_pair_names : sw_standard_node_names)[measure],
        .alpha = NAN,
        .beta = NAN,
        .graph = f->standard->graph_count > 1 ? sw_standard_graph_names[graph] : NULL};
}

double sw_features_get(const sw_features *f, const sw_feature *feature, size_t row)
{
    if (feature->standard)
        return f->of_pairs ? sw_standard_pair(f->standard, feature->group, feature->measure, row)
                           : sw_standard_node(f->standard, feature->group, feature->measure, row);
    return f->of_pairs ? sw_scan_pair(f->scan, feature->group, feature->measure, row)
                       : sw_scan_node(f->scan, feature->group, feature->measure, row);
}

void sw_features_fill(const sw_features *f, size_t column, float *values)
{
    sw_feature feature = sw_features_describe(f, column);
    for (size_t row = 0, rows = sw_features_rows(f); row < rows; row++)
        values[row] = (float)sw_features_get(f, &feature, row);
}

char *sw_feature_heading(const sw_feature *f)
{
    return g_strconcat(f->standard ? "standard_" : "", f->name, f->graph ? "_" : NULL, f->graph,
                       NULL);
}

char *sw_feature_name(const sw_feature *f)
{
    return f->standard ? sw_feature_heading(f)
                       : g_strdup_printf("%s_a%.6g_b%.6g", f->name, f->alpha, f->beta);
}
