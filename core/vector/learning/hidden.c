#include "core/vector/learning/hidden.h"

#include "core/vector/learning/exp.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum {
    BLOCK = 64,   /* rows whose lanes stay in the first cache */
    STRETCH = 512 /* rows that are summed in float before they pass to double */
};
#define TILE (SW_FLOATS == 16 ? (size_t)8 : 4) /* rows of moments in registers */

static const double RIDGE = 1;

SW_INLINE sw_floats squash(sw_floats sum)
{
    sw_ints sign = (sw_ints)sum & INT32_MIN;
    sw_floats size = sw_floats_least((sw_floats)((sw_ints)sum ^ sign), 20);
    return (sw_floats)((sw_ints)(1 / (1 + sw_floats_decay(size)) - 0.5f) ^ sign);
}

SW_INLINE void activate(const sw_hidden *layer, size_t width, size_t inputs, size_t from,
                        size_t count, float *restrict block)
{
    for (size_t r = 0; r < count; r++) {
        sw_floats sum[SW_WIDTH / SW_FLOATS];
        const sw_floats *base = (const sw_floats *)(layer->base + (from + r) * layer->base_step);
        for (size_t v = 0; v < width / SW_FLOATS; v++)
            sum[v] = base[v];
        for (size_t i = 0; i < inputs; i++)
            for (size_t v = 0; v < width / SW_FLOATS; v++)
                sum[v] +=
                    layer->x[i][from + r] * ((const sw_floats *)(layer->weights + i * width))[v];
        for (size_t v = 0; v < width / SW_FLOATS; v++)
            ((sw_floats *)(block + r * width))[v] = squash(sum[v]);
    }
}

SW_INLINE void add_tile(const float *block, size_t count, size_t width, size_t i, size_t j,
                        size_t vectors, float *restrict moments)
{
    sw_floats sum[TILE][2] = {0};
    for (const float *row = block; row < block + count * width; row += width)
        for (size_t t = 0; t < TILE; t++)
            for (size_t v = 0; v < vectors; v++)
                sum[t][v] += row[i + t] * ((const sw_floats *)(row + j))[v];
    for (size_t t = 0; t < TILE; t++)
        for (size_t v = 0; v < vectors; v++)
            ((sw_floats *)(moments + (i + t) * width + j))[v] += sum[t][v];
}

/* Where row i of a triangle starts, in whole vectors. */
SW_INLINE size_t diagonal(size_t i)
{
    return i / SW_FLOATS * SW_FLOATS;
}

SW_INLINE void add_moments(const sw_hidden *layer, size_t units, size_t inputs,
                           const uint8_t *label, size_t from, size_t to, double *restrict moments)
{
    const size_t width = sw_stride(units + 2);
    _Alignas(64) float block[BLOCK * SW_WIDTH], part[SW_WIDTH * SW_WIDTH];
    memset(part, 0, width * width * sizeof(float));
    for (size_t at = from; at < to; at += BLOCK) {
        size_t count = MIN(BLOCK, to - at);
        activate(layer, width, inputs, at, count, block);
        for (size_t r = 0; r < count; r++)
            block[r * width + units + 1] = (const float[]){-0.5f, 0.5f}[label[at + r]];
        for (size_t i = 0; i < units + 2; i += TILE) {
            size_t j = diagonal(i);
            for (; j + 2 * SW_FLOATS <= width; j += 2 * SW_FLOATS)
                add_tile(block, count, width, i, j, 2, part);
            if (j < width)
                add_tile(block, count, width, i, j, 1, part);
        }
    }
    for (size_t i = 0; i < units + 2; i++)
        for (size_t j = diagonal(i); j < width; j++)
            moments[i * width + j] += (double)part[i * width + j];
}

void SW_VARIANT(sw_hidden_moments)(const sw_hidden *layer, const uint8_t *label, size_t from,
                                   size_t to, double *moments)
{
    for (; from < to; from += STRETCH) {
        size_t end = MIN(to, from + STRETCH);
        if (layer->units == SW_UNITS)
            add_moments(layer, SW_UNITS, layer->inputs, label, from, end, moments);
        else
            add_moments(layer, SW_NARROW_UNITS, 2, label, from, end, moments);
    }
}

/* Row i of the Cholesky factor, before it is scaled: a_ij - Σ u_ki u_kj. */
SW_INLINE void eliminate(double *a, size_t width, size_t i)
{
    enum { WAYS = 4 };
    for (size_t j = diagonal(i); j < width; j += 2 * SW_DOUBLES) {
        sw_doubles sum[WAYS][2] = {0};
        size_t k = 0;
        for (; k + WAYS <= i; k += WAYS)
            for (size_t w = 0; w < WAYS; w++)
                for (size_t v = 0; v < 2; v++)
                    sum[w][v] +=
                        a[(k + w) * width + i] * ((sw_doubles *)(a + (k + w) * width + j))[v];
        for (; k < i; k++)
            for (size_t v = 0; v < 2; v++)
                sum[0][v] += a[k * width + i] * ((sw_doubles *)(a + k * width + j))[v];
        for (size_t v = 0; v < 2; v++)
            ((sw_doubles *)(a + i * width + j))[v] -=
                (sum[0][v] + sum[1][v]) + (sum[2][v] + sum[3][v]);
    }
}

double SW_VARIANT(sw_hidden_solve)(size_t units, double *a, float *output)
{
    const size_t width = sw_stride(units + 2), last = units + 1;
    for (size_t i = 0; i < last; i++) {
        a[i * width + i] += i ? RIDGE : 0;
        eliminate(a, width, i);
        /* Only rounding could bring a pivot below the ridge, or the constant's below 1/4. */
        double root = sqrt(MAX(a[i * width + i], RIDGE / 4)), inverse = 1 / root;
        for (size_t j = diagonal(i); j < width; j += SW_DOUBLES)
            *(sw_doubles *)(a + i * width + j) *= inverse;
        a[i * width + i] = root;
    }
    eliminate(a, width, last);
    if (output) {
        double solution[SW_WIDTH] = {0};
        for (size_t i = last; i-- > 0;) {
            double known = 0;
#pragma omp simd reduction(+ : known)
            for (size_t j = diagonal(i); j < width; j++)
                known += a[i * width + j] * solution[j];
            solution[i] = (a[i * width + last] - known) / a[i * width + i];
        }
        for (size_t j = 0; j < width; j++)
            output[j] = (float)solution[j];
    }
    return a[last * width + last];
}

void SW_VARIANT(sw_hidden_score)(const sw_hidden *layer, const float *output, size_t from,
                                 size_t to, float *score)
{
    _Alignas(64) float block[BLOCK * SW_WIDTH];
    for (size_t at = from; at < to; at += BLOCK) {
        size_t count = MIN(BLOCK, to - at);
        activate(layer, SW_WIDTH, layer->inputs, at, count, block);
        for (size_t r = 0; r < count; r++) {
            sw_floats sum = {0};
            for (size_t v = 0; v < SW_WIDTH / SW_FLOATS; v++)
                sum += ((const sw_floats *)output)[v] * ((sw_floats *)(block + r * SW_WIDTH))[v];
            score[at + r] = 0.5f + sw_floats_sum(sum);
        }
    }
}
