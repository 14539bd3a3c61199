#include "core/topology/dense/dense.h"

#include <string.h>

/* A task is a block of BLOCK × BLOCK tiles. With DEPTH_BYTES of each strip at a time, its factors
 * and its sums stay in the second cache. */
enum { BLOCK = 8, DEPTH_BYTES = 16384 };

typedef struct {
    sw_tile_product *multiply;
    size_t n, side, element_bytes, blocks;
    const char *a, *b;
    char *out;
} product;

void sw_dense_mirror(void *matrix, size_t element_bytes, size_t side, size_t row, size_t column)
{
    size_t from = sw_dense_at(side, row * SW_TILE, column * SW_TILE);
    size_t to = sw_dense_at(side, column * SW_TILE, row * SW_TILE);
    for (size_t r = 0; r < SW_TILE; r++)
        for (size_t c = 0; c < (row == column ? r : SW_TILE); c++) {
            if (element_bytes == sizeof(float))
                ((float *)matrix)[to + c * SW_TILE + r] = ((float *)matrix)[from + r * SW_TILE + c];
            else
                ((double *)matrix)[to + c * SW_TILE + r] =
                    ((double *)matrix)[from + r * SW_TILE + c];
        }
}

static size_t offset_of(const product *p, size_t row, size_t strip)
{
    return sw_dense_at(p->side, row, strip * SW_TILE) * p->element_bytes;
}

/* Adds to tile (r, c) the terms of one run of rows, from `k`. */
static void add_run(const product *p, size_t r, size_t c, size_t k, size_t run)
{
    bool symmetric = p->a == p->b;
    size_t depth = symmetric ? p->n : MIN(p->n, (r + 1) * SW_TILE);
    if (k >= depth || (symmetric && c > r))
        return;
    char *tile = p->out + offset_of(p, r * SW_TILE, c);
    if (k == 0)
        memset(tile, 0, SW_TILE * SW_TILE * p->element_bytes);
    p->multiply(MIN(run, depth - k), p->a + offset_of(p, k, r), p->b + offset_of(p, k, c), tile);
    if (symmetric && k + run >= depth)
        sw_dense_mirror(p->out, p->element_bytes, p->side, r, c);
}

static bool multiply_block(void *data, size_t item, G_GNUC_UNUSED int worker,
                           G_GNUC_UNUSED GError **error)
{
    const product *p = data;
    size_t strips = p->side / SW_TILE, run = DEPTH_BYTES / SW_TILE / p->element_bytes;
    /* The lowest rows are the longest tasks, so they go first. */
    size_t top = (p->blocks - 1 - item / p->blocks) * BLOCK, left = item % p->blocks * BLOCK;
    for (size_t k = 0; k < p->n; k += run)
        for (size_t c = left; c < MIN(left + BLOCK, strips); c++)
            for (size_t r = top; r < MIN(top + BLOCK, strips); r++)
                add_run(p, r, c, k, run);
    return true;
}

bool sw_dense_product(sw_dense_kind kind, size_t n, const void *a, const void *b, void *out,
                      const sw_control *control, GError **error)
{
    product p = {
        .multiply = kind == SW_DENSE_MIN_FLOATS     ? SW_VECTOR(sw_tile_min_floats)
                    : kind == SW_DENSE_TIMES_FLOATS ? SW_VECTOR(sw_tile_times_floats)
                                                    : SW_VECTOR(sw_tile_times_doubles),
        .n = n,
        .side = sw_dense_side(n),
        .element_bytes = kind == SW_DENSE_TIMES_DOUBLES ? sizeof(double) : sizeof(float),
        .blocks = (sw_dense_strips(n) + BLOCK - 1) / BLOCK,
        .a = a,
        .b = b,
        .out = out,
    };
    sw_loop loop = {.count = p.blocks * p.blocks, .work = multiply_block, .data = &p};
    return sw_control_run(control, &loop, error);
}

double sw_dense_seconds(sw_dense_kind kind, size_t n)
{
    double side = (double)sw_dense_side(n);
    return side * side * side * (kind == SW_DENSE_TIMES_DOUBLES ? 1e-11 : 5e-12);
}
