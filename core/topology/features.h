/* A finished scan as a matrix, with a row for each node or for each pair. Its columns are the
 * scale-aware measures, cell by cell, and then any standard ones, graph by graph. */
#pragma once

#include "core/topology/scan.h"
#include "core/topology/standard.h"

typedef struct {
    const sw_scan *scan;
    const sw_standard *standard; /* of the same layers and pairs; may be NULL */
    bool of_pairs;
    bool linear; /* nodes have betweenness_linear too */
} sw_features;

typedef struct {
    bool standard;
    size_t group;       /* the cell, or the graph of a standard measure */
    size_t measure;     /* its place within the group */
    const char *name;   /* of the measure */
    double alpha, beta; /* NaN for a standard measure */
    const char *graph;  /* of a standard measure on two layers; else NULL */
} sw_feature;

size_t sw_features_rows(const sw_features *features);
size_t sw_features_per_cell(const sw_features *features);
size_t sw_features_columns(const sw_features *features);

sw_feature sw_features_describe(const sw_features *features, size_t column);

/* Never NaN. The length of a path between components is infinite. */
double sw_features_get(const sw_features *features, const sw_feature *feature, size_t row);

/* Writes one column, with a value for each row. */
void sw_features_fill(const sw_features *features, size_t column, float *values);

/* A feature's name within a cell, as jaccard or standard_degree_union. Free it with g_free. */
char *sw_feature_heading(const sw_feature *feature);

/* Its name among all cells, as jaccard_a0.2_b10. Free it with g_free. */
char *sw_feature_name(const sw_feature *feature);
