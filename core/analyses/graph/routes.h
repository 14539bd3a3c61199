/* The shortest paths from one node, by hops. */
#pragma once

#include "core/paths/hops.h"

#define SW_LONGEST_ROUTE 100 /* longer paths are counted and not listed */

typedef struct sw_routes sw_routes;

/* One search of the whole graph, which it borrows. */
sw_routes *sw_routes_new(const sw_graph *graph, uint32_t origin, GError **error);

void sw_routes_free(sw_routes *routes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_routes, sw_routes_free)

/* SW_UNREACHED where there is no path. */
uint32_t sw_routes_hops(const sw_routes *routes, uint32_t node);

/* The `most` shortest paths to `end` that a random walk is likeliest to take, likeliest first: an
 * array of uint32_t, hops + 1 for each path, from the origin. `count` is how many there are. */
GArray *sw_routes_list(sw_routes *routes, uint32_t end, size_t most, double *count);
