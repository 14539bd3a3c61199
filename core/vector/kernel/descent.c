#include "core/vector/kernel/descent.h"

#include "core/vector/types.h"

SW_INLINE double get(sw_shape shape, const void *array, size_t i)
{
    return shape == SW_FLOAT_PANEL ? ((const float *)array)[i] : ((const double *)array)[i];
}

SW_INLINE void put(sw_shape shape, void *array, size_t i, double value)
{
    if (shape == SW_FLOAT_PANEL)
        ((float *)array)[i] = (float)value;
    else
        ((double *)array)[i] = value;
}

SW_INLINE size_t length(sw_shape shape, const sw_descent *d)
{
    return shape == SW_COLUMN ? d->stride : d->stride * SW_LANES;
}

SW_INLINE void dot(sw_shape shape, const sw_descent *d, const void *x, const void *y, double *out)
{
    double sum[SW_LANES] = {0}, total = 0;
    for (size_t i = 0; i < length(shape, d); i += SW_LANES) {
#pragma omp simd
        for (size_t l = 0; l < SW_LANES; l++)
            sum[l] += get(shape, x, i + l) * get(shape, y, i + l) *
                      d->metric[shape == SW_COLUMN ? i + l : i / SW_LANES];
    }
    for (size_t l = 0; l < SW_LANES; l++)
        total += sum[l];
    for (size_t l = 0; l < SW_LANES; l++)
        out[l] = shape == SW_COLUMN ? total : sum[l];
}

SW_INLINE void step(sw_shape shape, sw_descent *descent)
{
    const sw_descent d = *descent;
    double along[SW_LANES], turn[SW_LANES];
    dot(shape, &d, d.direction, d.image, along);
    for (size_t l = 0; l < SW_LANES; l++)
        along[l] = d.size[l] > d.goal[l] ? -d.size[l] / along[l] : 0;
    for (size_t i = 0; i < length(shape, &d); i += SW_LANES) {
#pragma omp simd
        for (size_t l = 0; l < SW_LANES; l++)
            put(shape, d.residual, i + l,
                get(shape, d.residual, i + l) + along[l] * get(shape, d.image, i + l));
    }
    dot(shape, &d, d.residual, d.residual, descent->size);
    for (size_t l = 0; l < SW_LANES; l++)
        turn[l] = d.size[l] > d.goal[l] ? descent->size[l] / d.size[l] : 0;
    for (size_t i = 0; i < length(shape, &d); i += SW_LANES) {
#pragma omp simd
        for (size_t l = 0; l < SW_LANES; l++) {
            double direction = get(shape, d.direction, i + l);
            put(shape, d.x, i + l, get(shape, d.x, i + l) + along[l] * direction);
            direction = get(shape, d.residual, i + l) + turn[l] * direction;
            put(shape, d.direction, i + l, direction);
            put(shape, d.image, i + l, direction);
        }
    }
}

void SW_VARIANT(sw_descent_measure)(sw_descent *d)
{
    dot(d->shape, d, d->residual, d->residual, d->size);
}

void SW_VARIANT(sw_descent_step)(sw_descent *d)
{
    if (d->shape == SW_COLUMN)
        step(SW_COLUMN, d);
    else if (d->shape == SW_FLOAT_PANEL)
        step(SW_FLOAT_PANEL, d);
    else
        step(SW_DOUBLE_PANEL, d);
}
