/* The exponential, for the vector routines of this folder. */
#pragma once

#include "core/vector/types.h"

SW_INLINE sw_floats sw_floats_least(sw_floats x, float bound)
{
    sw_ints above = x > bound;
    return (sw_floats)(((sw_ints)x & ~above) | ((sw_ints)((sw_floats){0} + bound) & above));
}

/* e^-x for x from -80 to 80, to a relative 3e-6. */
SW_INLINE sw_floats sw_floats_decay(sw_floats x)
{
    const float shift = 0x1.8p23f; /* adding it leaves a whole number in the low bits */
    sw_floats whole = shift - x * 1.44269504f;
    sw_floats r = (shift - whole) * 0.693147181f - x;
    sw_floats series =
        1 +
        r * (1 + r * (0.5f + r * (1.f / 6 + r * (1.f / 24 + r * (1.f / 120 + r * (1.f / 720))))));
    typedef uint32_t bits __attribute__((vector_size(SW_VECTOR_BYTES)));
    return (sw_floats)((bits)series + ((bits)whole << 23));
}

SW_INLINE float sw_floats_sum(sw_floats x)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t lane = 0; lane < SW_FLOATS; lane++)
        sum += x[lane];
    return sum;
}
