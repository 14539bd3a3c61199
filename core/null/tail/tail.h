/* P(score ≥ observed) under a reference model, without simulation.
 *
 * A target's large contributors are rare jumps, convolved on a lattice. All the others make one
 * shifted gamma variable, with the mean and the variance that the exact moments leave for them. */
#pragma once

#include "core/null/sums.h"

#define SW_LEAST_P 1e-300

/* Up to this many nodes, no accuracy is traded for time. */
#define SW_SMALL_NETWORK 1000

/* A node, or a set of nodes, whose own weights are held fixed. All values are in the model's
 * weights and leave out what the held nodes give. */
typedef struct {
    const uint32_t *held;
    size_t held_count;
    /* The largest entries of its row, falling, without the held nodes. Fewer than SW_CONTRIBUTORS
     * means that all others are 0. */
    const sw_cell *contributors;
    size_t contributor_count;
    /* Its a and b in a bin are high[column] - low[column], and the same at column + stride. */
    const sw_span *spans;
    size_t column, stride;
    double observed, mean, variance; /* the variance is above 0 */
    double error; /* how far `observed` may be from what its contributors add up to */
} sw_target;

/* Scratch for one thread. It borrows `model`. */
typedef struct sw_tail sw_tail;

sw_tail *sw_tail_new(const sw_model *model);

void sw_tail_free(sw_tail *tail);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_tail, sw_tail_free)

/* Takes these distinct nodes and their weights out of their bins, in place of those taken before.
 * Returns the law of every bin, which lasts until the next call of this or of sw_tail_p. */
const sw_law *sw_tail_hold(sw_tail *tail, const uint32_t *nodes, size_t count);

/* The upper tail, or for a two-sided model twice the tail on the side of the deviation; within
 * [SW_LEAST_P, 1]. About a microsecond. */
double sw_tail_p(sw_tail *tail, const sw_target *target);

/* Cantelli's inequality: a p that is never too small, for targets not worth the lattice. */
static inline double sw_tail_bound(double z, bool two_sided)
{
    double p = (two_sided ? 2 : 1) / (1 + z * z);
    return p > 1 || (z < 0 && !two_sided) ? 1 : p;
}
