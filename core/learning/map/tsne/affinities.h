/* t-SNE's input affinities: p_ij = (p_j|i + p_i|j) / 2n, over each point's nearest neighbours. */
#pragma once

#include "core/control.h"
#include "core/vector/learning/embedding.h"

/* Row i is [start[i], start[i + 1]), padded with zeros to a multiple of SW_LANES. */
typedef struct {
    size_t *start;
    uint32_t *id;
    float *p;
} sw_affinities;

/* Overwrites the distances in `neighbours`, which has k for each point. */
bool sw_affinities_make(sw_affinities *affinities, sw_near *neighbours, size_t count, size_t k,
                        double perplexity, const sw_control *control, GError **error);

void sw_affinities_clear(sw_affinities *affinities);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sw_affinities, sw_affinities_clear)
