/* The passes over a feature's values. */
#pragma once

#include "core/vector/dispatch.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    float largest; /* of the finite values */
    bool invalid;  /* one is NaN or minus infinity */
    bool varies;
} sw_extent;

SW_VECTOR_DECLARE(sw_extent, sw_values_survey, const float *values, size_t count);

/* out[i] = min(values[rows[i]], ceiling). */
SW_VECTOR_DECLARE(void, sw_values_gather, const float *values, float ceiling, const uint32_t *rows,
                  size_t count, float *out);

/* A standardised value is (value - mean) × gain. The gain of a constant is 0. */
typedef struct {
    double mean, gain;
} sw_scale;

SW_VECTOR_DECLARE(sw_scale, sw_values_scale, const float *values, size_t count);

/* In place, and to at most 1e12 in size, so that no sum of them overflows. */
SW_VECTOR_DECLARE(void, sw_values_standardise, sw_scale scale, float *values, size_t count);

SW_VECTOR_DECLARE(float, sw_values_dot, const float *a, const float *b, size_t count);
