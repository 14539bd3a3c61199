#include "core/vector/tiles.h"

#include "core/vector/types.h"

/* The sums of ROWS rows by two vectors of columns take half of the registers. */
enum { ROWS = SW_VECTOR_BYTES == 64 ? 8 : 4 };

/* Floats that are not negative order as their bits do, and the integer minimum leaves the adders
 * free for the sums. */
SW_INLINE sw_floats least(float a, sw_floats b)
{
    sw_floats spread = a - (sw_floats){0};
#if defined(SW_BUILD_AVX512)
    return (sw_floats)_mm512_min_epi32((__m512i)spread, (__m512i)b);
#elif defined(SW_BUILD_AVX2)
    return (sw_floats)_mm256_min_epi32((__m256i)spread, (__m256i)b);
#elif defined(__x86_64__)
    return _mm_min_ps(spread, b);
#else
    sw_ints below = spread < b;
    return (sw_floats)((below & (sw_ints)spread) | (~below & (sw_ints)b));
#endif
}

#define TIMES(a, b) ((a) * (b))

#define DEFINE_TILE(name, real, pack, f)                                                           \
    SW_INLINE void name##_part(size_t depth, const real *a, const pack *b, pack out[])             \
    {                                                                                              \
        const size_t across = SW_TILE * sizeof(real) / sizeof(pack);                               \
        pack sum[ROWS][2] = {0};                                                                   \
        for (size_t k = 0; k < depth; k++, a += SW_TILE, b += across)                              \
            for (size_t r = 0; r < ROWS; r++) {                                                    \
                sum[r][0] += f(a[r], b[0]);                                                        \
                sum[r][1] += f(a[r], b[1]);                                                        \
            }                                                                                      \
        for (size_t r = 0; r < ROWS; r++) {                                                        \
            out[r * across] += sum[r][0];                                                          \
            out[r * across + 1] += sum[r][1];                                                      \
        }                                                                                          \
    }                                                                                              \
    void SW_VARIANT(name)(size_t depth, const void *a, const void *b, void *tile)                  \
    {                                                                                              \
        for (size_t c = 0; c < SW_TILE; c += 2 * sizeof(pack) / sizeof(real))                      \
            for (size_t r = 0; r < SW_TILE; r += ROWS)                                             \
                name##_part(depth, (const real *)a + r, (const pack *)((const real *)b + c),       \
                            (pack *)((real *)tile + r * SW_TILE + c));                             \
    }

DEFINE_TILE(sw_tile_min_floats, float, sw_floats, least)
DEFINE_TILE(sw_tile_times_floats, float, sw_floats, TIMES)
DEFINE_TILE(sw_tile_times_doubles, double, sw_doubles, TIMES)

void SW_VARIANT(sw_terms_add)(size_t length, const double *terms, const sw_partial_sum *sums,
                              size_t count)
{
    enum { CHUNK = 256 }; /* of every term, which then stays in the first cache for all sums */
    for (size_t from = 0; from < length; from += CHUNK) {
        size_t to = from + CHUNK < length ? from + CHUNK : length;
        for (size_t s = 0; s < count; s++) {
            sw_partial_sum own = sums[s];
            for (size_t i = from; i < to; i += SW_DOUBLES) {
                sw_doubles added = {0};
                for (size_t k = 0; k < SW_TERMS; k++)
                    added += own.weight[k] * *(const sw_doubles *)(terms + k * length + i);
                *(sw_doubles *)(own.sum + i) += added;
            }
        }
    }
}
