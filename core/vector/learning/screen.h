/* The narrow network that screens features. It has two inputs and units of z / (4 + 2 |z|), and its
 * vectors run along the rows, so that it costs little beside a full trial. */
#pragma once

#include "core/vector/dispatch.h"

enum { SW_NARROW_UNITS = 14, SW_NARROW_WIDTH = 16, SW_SCREEN_SLACK = 2 * SW_LANES };

/* Every array of rows can be read SW_SCREEN_SLACK past its end, and is finite there. */
typedef struct {
    /* By lane: the bias, the weight of `score`, and that of the feature. */
    const float (*weights)[SW_NARROW_WIDTH];
    const float *score, *target;
    size_t rows;
} sw_screen;

/* Writes the moments, with the lanes of hidden.h, as sw_hidden_solve takes them. */
SW_VECTOR_DECLARE(void, sw_screen_moments, const sw_screen *, const float *feature,
                  double *moments);
