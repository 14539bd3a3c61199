#include "core/learning/data.h"

#include <math.h>

const char *const sw_family_names[SW_FAMILIES] = {"scale_aware", "standard", "both", "kernel"};

/* No standardised value is larger, so no sum of them overflows. */
static const double LARGEST = 1e12;

sw_column_state sw_column_survey(sw_column *column, size_t rows)
{
    const float *values = column->values;
    float largest = -INFINITY;
    int invalid = 0, varies = 0;
#pragma omp simd reduction(max : largest) reduction(| : invalid, varies)
    for (size_t r = 0; r < rows; r++) {
        float finite = values[r] < INFINITY ? values[r] : -INFINITY;
        largest = finite > largest ? finite : largest;
        invalid |= !(values[r] > -INFINITY);
        varies |= values[r] != values[0];
    }
    column->ceiling = largest + 1;
    return invalid ? SW_COLUMN_INVALID : varies ? SW_COLUMN_VARIES : SW_COLUMN_CONSTANT;
}

static void copy(const sw_column *column, const uint32_t *rows, size_t count, float *restrict out)
{
    const float *values = column->values, ceiling = column->ceiling;
    for (size_t i = 0; i < count; i++)
        out[i] = MIN(values[rows[i]], ceiling);
}

static void apply(sw_scale scale, size_t count, float *out)
{
    for (size_t i = 0; i < count; i++) {
        double value = ((double)out[i] - scale.mean) * scale.gain;
        value = MIN(value, LARGEST);
        out[i] = (float)MAX(value, -LARGEST);
    }
}

sw_scale sw_column_standardise(const sw_column *column, const uint32_t *rows, size_t count,
                               float *out)
{
    copy(column, rows, count, out);
    /* Sums about the first value are exactly 0 for a constant. */
    double origin = count ? out[0] : 0, sum = 0, squares = 0, n = (double)MAX(count, 1);
#pragma omp simd reduction(+ : sum, squares)
    for (size_t i = 0; i < count; i++) {
        double offset = (double)out[i] - origin;
        sum += offset;
        squares += offset * offset;
    }
    double variance = (squares - sum * sum / n) / n;
    sw_scale scale = {origin + sum / n, variance > 0 ? 1 / sqrt(variance) : 0};
    apply(scale, count, out);
    return scale;
}

void sw_column_gather(const sw_column *column, sw_scale scale, const uint32_t *rows, size_t count,
                      float *out)
{
    copy(column, rows, count, out);
    apply(scale, count, out);
}
