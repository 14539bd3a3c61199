/* Spectral clustering of a map (Ng, Jordan and Weiss 2001) on the affinities 1 / (1 + distance²).
 *
 * Past 2,000 points, the points of each square of a grid stay together and count as one with their
 * joint weight. The grid is about the finest that has 2,000 squares in use. */
#pragma once

#include "core/error.h"
#include "core/random.h"
#include "core/vector/learning/embedding.h"

enum { SW_MOST_PARTS = 500 };

/* Writes each point's part, which is below `parts`. */
bool sw_spectral_divide(const sw_point *points, size_t count, size_t parts, sw_random *random,
                        uint32_t *part, GError **error);
