#include "core/vector/learning/hidden.h"

#include "core/vector/learning/lanes.h"

#include <glib.h>
#include <math.h>

enum {
    VECTORS = SW_WIDTH / SW_FLOATS,
    AT_ONCE = 7,
    BLOCK = 2 * SW_TWINS_A_SUM, /* rows */
    STRETCH = 16 * BLOCK        /* rows that are summed in float before they pass to double */
};
#define TILE (SW_FLOATS == 16 ? (size_t)8 : 4) /* rows of moments in registers */

static const double RIDGE = 1;

/* The sigmoid less 1/2 is tanh(z / 2) / 2, here by Lambert's continued fraction to within 4e-6. It
 * is a long chain of steps, so several vectors take each step together. */
SW_INLINE void squash(sw_floats *z)
{
    const float above[] = {1, 4729725 / 4.f, 135135 / 16.f, 990 / 64.f, 1 / 256.f};
    const float below[] = {1, 16216200 / 4.f, 945945 / 16.f, 13860 / 64.f, 45 / 256.f};
    const float first = 34459425.f, gain = SW_STEPS / 4;
    sw_floats square[AT_ONCE], p[AT_ONCE], q[AT_ONCE];
    for (size_t v = 0; v < AT_ONCE; v++) {
        z[v] = sw_floats_clamp(z[v], 12.5f);
        square[v] = z[v] * z[v];
        p[v] = above[3] + above[4] * square[v];
        q[v] = below[3] + below[4] * square[v];
    }
    for (size_t term = 3; term-- > 0;)
        for (size_t v = 0; v < AT_ONCE; v++) {
            p[v] = (term ? above[term] : first) + p[v] * square[v];
            q[v] = (term ? below[term] : first) + q[v] * square[v];
        }
    for (size_t v = 0; v < AT_ONCE; v++)
        z[v] = z[v] * p[v] / q[v] * gain + SW_ROUNDER;
}

SW_INLINE void activate_row(const sw_hidden *layer, size_t row, size_t first, sw_floats *sum)
{
    const sw_floats *base = (const sw_floats *)(layer->base + row * layer->base_step);
    const sw_floats *weights = (const sw_floats *)layer->weights;
    for (size_t v = 0; v < AT_ONCE; v++)
        sum[v] = base[first + v];
    for (size_t i = 0; i < layer->inputs; i++)
        for (size_t v = 0; v < AT_ONCE; v++)
            sum[v] += layer->x[i][row] * weights[i * VECTORS + first + v];
    squash(sum);
}

/* An odd row's twin is all zeros. */
static void activate(const sw_hidden *layer, const uint8_t *label, size_t from, size_t to,
                     int32_t *lanes)
{
    for (size_t row = from; row < to; row += 2, lanes += SW_WIDTH) {
        bool both = row + 1 < to;
        for (size_t first = 0; first < VECTORS; first += AT_ONCE) {
            sw_floats low[AT_ONCE], high[AT_ONCE];
            activate_row(layer, row, first, low);
            activate_row(layer, row + both, first, high);
            for (size_t v = 0; v < AT_ONCE; v++)
                ((sw_ints *)lanes)[first + v] =
                    sw_twins_pack(low[v], high[v]) & (both ? -1 : 0xffff);
        }
        if (label) {
            const uint32_t steps[] = {(uint16_t)(int)(-SW_STEPS / 2), (uint16_t)(SW_STEPS / 2)};
            lanes[SW_UNITS + 1] =
                (int32_t)(steps[label[row]] | (both ? steps[label[row + 1]] << 16 : 0));
        }
    }
}

SW_INLINE void add_tile(const int32_t *block, size_t twins, size_t i, size_t j, size_t vectors,
                        float *restrict moments)
{
    sw_words sum[TILE][2] = {0};
    const int32_t *left = block + i, *right = block + j;
    for (; twins > 0; twins--, left += SW_WIDTH, right += SW_WIDTH)
        for (size_t t = 0; t < TILE; t++)
            for (size_t v = 0; v < vectors; v++)
                sum[t][v] += sw_twins_product((sw_words){0} + left[t], ((const sw_ints *)right)[v]);
    for (size_t t = 0; t < TILE; t++)
        for (size_t v = 0; v < vectors; v++)
            ((sw_floats *)(moments + (i + t) * SW_WIDTH + j))[v] += sw_words_floats(sum[t][v]);
}

/* Where row i of a triangle starts, in whole vectors. */
SW_INLINE size_t diagonal(size_t i)
{
    return i / SW_FLOATS * SW_FLOATS;
}

/* This needs no new memory, so meanwhile it fetches `count` sums for the next block. */
static void add_block(const int32_t *block, size_t twins, float *moments, const float *next,
                      size_t count)
{
    for (size_t i = 0, fetched = 0; i < SW_UNITS + 2; i += TILE) {
        for (; fetched < MIN(count, (i + TILE) * BLOCK * 3 / 2); fetched += SW_LANES)
            __builtin_prefetch(next + fetched, 0, 2);
        size_t j = diagonal(i);
        for (; j + 2 * SW_FLOATS <= SW_WIDTH; j += 2 * SW_FLOATS)
            add_tile(block, twins, i, j, 2, moments);
        if (j < SW_WIDTH)
            add_tile(block, twins, i, j, 1, moments);
    }
}

void SW_VARIANT(sw_hidden_activate)(const sw_hidden *layer, const uint8_t *label, size_t from,
                                    size_t to, int32_t *lanes, double *restrict moments)
{
    if (!moments) {
        activate(layer, label, from, to, lanes);
        return;
    }
    _Alignas(64) float part[SW_WIDTH * SW_WIDTH] = {0};
    for (size_t at = from; at < to; at += BLOCK, lanes += sw_hidden_words(BLOCK)) {
        size_t end = MIN(at + BLOCK, to);
        activate(layer, label, at, end, lanes);
        add_block(lanes, (end - at + 1) / 2, part, layer->base + end * layer->base_step,
                  MIN(BLOCK, to - end) * layer->base_step);
        if (end < to && (end - from) % STRETCH)
            continue;
        for (size_t i = 0; i < SW_UNITS + 2; i++)
            for (size_t j = i * SW_WIDTH + diagonal(i); j < (i + 1) * SW_WIDTH; j++) {
                moments[j] += (double)(part[j] / (SW_STEPS * SW_STEPS));
                part[j] = 0;
            }
    }
}

void SW_VARIANT(sw_hidden_pool)(const double *moments, size_t count, size_t without, double *sum)
{
    for (size_t i = 0; i < SW_UNITS + 2; i++)
        for (size_t j = i * SW_WIDTH + diagonal(i); j < (i + 1) * SW_WIDTH; j += SW_DOUBLES) {
            sw_doubles total = {0};
            for (size_t part = 0; part < count; part++)
                if (part != without)
                    total += *(const sw_doubles *)(moments + part * SW_WIDTH * SW_WIDTH + j);
            *(sw_doubles *)(sum + j) = total;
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

void SW_VARIANT(sw_hidden_score)(const int32_t *lanes, size_t rows, const float *output,
                                 float *score)
{
    for (size_t row = 0; row < rows; row += 2, lanes += SW_WIDTH) {
        sw_floats low = {0}, high = {0};
        for (size_t v = 0; v < VECTORS; v++) {
            sw_words twins = ((const sw_ints *)lanes)[v];
            low += ((const sw_floats *)output)[v] * sw_words_floats(sw_twins_low(twins));
            high += ((const sw_floats *)output)[v] * sw_words_floats(twins >> 16);
        }
        score[row] = 0.5f + sw_floats_sum(low) / SW_STEPS;
        if (row + 1 < rows)
            score[row + 1] = 0.5f + sw_floats_sum(high) / SW_STEPS;
    }
}
