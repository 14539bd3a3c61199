/* Single linkage within the parts of a map. */
#pragma once

#include "core/error.h"
#include "core/vector/learning/embedding.h"

#define SW_LEAST_LINK 0.001

/* Points of one part share a cluster if a chain of steps joins them, each no longer than `share`
 * (at least SW_LEAST_LINK) of the map's range. Replaces each point's part, which is below 1,024,
 * with its cluster. Clusters are numbered by falling size. */
bool sw_linkage_divide(const sw_point *points, size_t count, double share, uint32_t *part,
                       size_t *cluster_count, GError **error);
