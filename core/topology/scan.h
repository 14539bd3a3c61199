/* Every node, and a list of pairs, measured in every cell of a grid. */
#pragma once

#include "core/topology/grid.h"
#include "core/topology/layers.h"

typedef struct {
    const sw_layers *layers;
    sw_grid grid;
    const sw_pair *pairs;
    size_t pair_count;
    size_t cell_size; /* doubles: every node measure, then the pairs' links */
    double *values;   /* cell after cell */
    bool *done;       /* for each cell; a caller that fills one from elsewhere sets it */
    double bytes;     /* the estimated peak of memory */
    size_t batch;     /* scales whose kernels are held at once; it changes no result */
    double *seconds;  /* estimated processor time: of each cell, and then of each α's series */
} sw_scan;

/* Plans a scan, in time linear in the layers, and refuses with SW_ERROR_LIMIT and the estimate if
 * it cannot fit in memory. No pair has the same node twice. It borrows `layers` and `pairs`. */
sw_scan *sw_scan_new(const sw_layers *layers, const sw_grid *grid, const sw_pair *pairs,
                     size_t pair_count, int threads, GError **error);

void sw_scan_free(sw_scan *scan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_scan, sw_scan_free)

/* The estimated processor time of the cells that are not done. */
double sw_scan_seconds(const sw_scan *scan);

/* Told of each cell as it is done. A failure ends the scan. */
typedef bool (*sw_scan_keeper)(void *data, size_t cell, GError **error);

/* Computes the cells that are not done. They depend neither on which those are, nor on the number
 * of threads. `keep` may be NULL. */
bool sw_scan_run(sw_scan *scan, sw_scan_keeper keep, void *data, const sw_control *control,
                 GError **error);

/* A cell's values begin with its node measures, as [measure][node]. */
static inline double *sw_scan_cell(const sw_scan *scan, size_t cell)
{
    return scan->values + cell * scan->cell_size;
}

static inline sw_link *sw_scan_links(const sw_scan *scan, size_t cell)
{
    return (sw_link *)(sw_scan_cell(scan, cell) +
                       SW_NODE_MEASURES * (size_t)scan->layers->node_count);
}

static inline double sw_scan_node(const sw_scan *scan, size_t cell, size_t measure, size_t node)
{
    return sw_scan_cell(scan, cell)[measure * scan->layers->node_count + node];
}

static inline double sw_scan_pair(const sw_scan *scan, size_t cell, size_t feature, size_t item)
{
    return sw_pair_feature(feature, sw_scan_links(scan, cell)[item], sw_scan_cell(scan, cell),
                           scan->layers->node_count, scan->pairs[item].a, scan->pairs[item].b);
}
