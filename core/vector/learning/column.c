#include "core/vector/learning/column.h"

#include "core/vector/types.h"

#include <glib.h>
#include <math.h>

static const double LARGEST = 1e12;

sw_extent SW_VARIANT(sw_values_survey)(const float *values, size_t count)
{
    float largest = -INFINITY;
    int invalid = 0, varies = 0;
#pragma omp simd reduction(max : largest) reduction(| : invalid, varies)
    for (size_t r = 0; r < count; r++) {
        float finite = values[r] < INFINITY ? values[r] : -INFINITY;
        largest = finite > largest ? finite : largest;
        invalid |= !(values[r] > -INFINITY);
        varies |= values[r] != values[0];
    }
    return (sw_extent){largest, invalid, varies};
}

void SW_VARIANT(sw_values_gather)(const float *values, float ceiling, const uint32_t *rows,
                                  size_t count, float *restrict out)
{
    for (size_t i = 0; i < count; i++)
        out[i] = MIN(values[rows[i]], ceiling);
}

sw_scale SW_VARIANT(sw_values_scale)(const float *values, size_t count)
{
    /* Sums about the first value are exactly 0 for a constant. */
    double origin = count ? values[0] : 0, sum = 0, squares = 0, n = (double)MAX(count, 1);
#pragma omp simd reduction(+ : sum, squares)
    for (size_t i = 0; i < count; i++) {
        double offset = (double)values[i] - origin;
        sum += offset;
        squares += offset * offset;
    }
    double variance = (squares - sum * sum / n) / n;
    return (sw_scale){origin + sum / n, variance > 0 ? 1 / sqrt(variance) : 0};
}

void SW_VARIANT(sw_values_standardise)(sw_scale scale, float *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double value = ((double)values[i] - scale.mean) * scale.gain;
        value = MIN(value, LARGEST);
        values[i] = (float)MAX(value, -LARGEST);
    }
}

float SW_VARIANT(sw_values_dot)(const float *a, const float *b, size_t count)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}
