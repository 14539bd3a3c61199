/* The weights that each bin permutes, once some nodes are held fixed. For one thread. */
#pragma once

#include "core/null/model.h"

/* A weight that `count` of a bin's seeds have. A bin with many distinct weights gets few atoms:
 * those at the extremes are exact, and the others are split between their two nearest atoms. */
typedef struct {
    double weight, count;
} sw_atom;

typedef struct {
    sw_atom *atoms;
    uint32_t atom_count, seed_count;
    uint32_t held, held_seeds;
} sw_bin_weights;

typedef struct {
    const sw_model *model;
    sw_law *laws;         /* for each bin, without the held nodes */
    sw_bin_weights *bins; /* the same */
    double sum, skew;     /* Σy and Σy³ / Σy², of all seeds */

    sw_law *whole_laws;
    sw_atom *atoms;
    sw_seed *remaining;
    bool *seed_held;
    uint32_t *changed; /* the bins that have lost held nodes */
    size_t changed_count;
} sw_weights;

/* No node is held at first. It borrows `model`. */
sw_weights sw_weights_of(const sw_model *model);

void sw_weights_clear(sw_weights *weights);

/* Takes these distinct nodes out of their bins, in place of those taken before. */
void sw_weights_hold(sw_weights *weights, const uint32_t *nodes, size_t count);
