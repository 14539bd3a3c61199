/* Approximate nearest neighbours.
 *
 * Points are cut into compact leaves, and each searches the 48 leaves whose centres are nearest to
 * it. Up to 48 × SW_LEAF points, that is every leaf and the result is exact. */
#pragma once

#include "core/control.h"
#include "core/random.h"
#include "core/vector/learning/embedding.h"

/* `points` is [point][dimension], and k is below `count` and SW_MOST_NEIGHBOURS. It numbers the
 * points so that near ones have near numbers: order[i] is the point with number i. Returns, in
 * those numbers, each point's k nearest others by rising squared distance. Free them with g_free.
 */
sw_near *sw_neighbours_find(const float *points, size_t count, size_t dimensions, size_t k,
                            uint32_t *order, sw_random *random, const sw_control *control,
                            GError **error);
