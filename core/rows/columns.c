#include "core/rows/columns.h"

#include "core/alloc.h"
#include "core/rows/select.h"

#include <string.h>

/* One block: these three arrays in turn. */
typedef struct {
    size_t *start; /* target v's cells are cells[start[v] .. start[v + 1]) */
    float *diagonal;
    sw_cell *cells;
} columns;

static size_t head_bytes(size_t n)
{
    return (n + 1) * sizeof(size_t) + sw_stride(n) * sizeof(float);
}

static columns view(const sw_matrix *matrix, const void *block)
{
    size_t n = matrix->graph->node_count, *start = (size_t *)block;
    return (columns){start, (float *)(start + n + 1), (sw_cell *)((char *)block + head_bytes(n))};
}

/* Advances next[v] for each entry of target v, and with `c` also puts the entry there. */
static bool scatter(sw_matrix *matrix, size_t *next, const columns *c, GError **error)
{
    for (uint32_t u = 0; u < matrix->graph->node_count; u++) {
        sw_kernel_row row;
        if (!sw_matrix_rows(matrix, 0, &u, 1, &row, error) ||
            (u % 1024 == 0 && !sw_control_check(matrix->control, error)))
            return false;
        double weight = sw_degree_power(matrix->graph, u, matrix->measure->seed_power);
        for (const sw_cell *cell = row.cells; cell < row.cells + row.count; cell++) {
            size_t at = cell->node == u ? 0 : next[cell->node]++;
            if (c && cell->node == u)
                c->diagonal[u] = cell->value;
            else if (c)
                c->cells[at] = (sw_cell){u, (float)(weight * cell->value)};
        }
    }
    return true;
}

static GBytes *transpose(sw_matrix *matrix, GError **error)
{
    size_t n = matrix->graph->node_count, total = 0;
    g_autofree size_t *next = sw_new0(size_t, n, error);
    g_autofree sw_keyed *scratch = sw_new(sw_keyed, 2 * n, error);
    if (!scratch || !scatter(matrix, next, NULL, error))
        return NULL;
    for (size_t v = 0; v < n; v++)
        total += next[v];
    size_t bytes = head_bytes(n) + total * sizeof(sw_cell);
    g_autofree char *block = sw_new0(char, bytes, error);
    if (!block)
        return NULL;
    columns c = view(matrix, block);
    for (size_t v = 0; v < n; v++) {
        c.start[v + 1] = c.start[v] + next[v];
        next[v] = c.start[v];
    }
    if (!scatter(matrix, next, &c, error))
        return NULL;
    for (size_t v = 0; v < n; v++)
        sw_select_sort(c.cells + c.start[v], c.start[v + 1] - c.start[v], scratch);
    return g_bytes_new_take(g_steal_pointer(&block), bytes);
}

GBytes *sw_columns_get(sw_matrix *matrix, GError **error)
{
    g_autoptr(GBytes) key = sw_matrix_key(matrix, "columns", NULL, 0);
    GBytes *bytes = sw_cache_get(matrix->cache, key);
    if (bytes)
        return bytes;
    double seconds = 2e-8 * matrix->graph->node_count * matrix->top_k;
    if (!sw_control_admit(matrix->control, "transposing", seconds, error))
        return NULL;
    bytes = sw_cache_get(matrix->cache, key); /* admission may have waited for the same work */
    if (bytes)
        return bytes;
    bytes = transpose(matrix, error);
    if (bytes)
        sw_cache_put(matrix->cache, key, bytes);
    return bytes;
}

const sw_cell *sw_columns_cells(const sw_matrix *matrix, uint32_t target, size_t *count)
{
    columns c = view(matrix, g_bytes_get_data(matrix->columns, NULL));
    *count = c.start[target + 1] - c.start[target];
    return c.cells + c.start[target];
}

const float *sw_columns_diagonal(const sw_matrix *matrix)
{
    return view(matrix, g_bytes_get_data(matrix->columns, NULL)).diagonal;
}

void sw_columns_panel(const sw_matrix *matrix, const uint32_t *targets, size_t count, float *panel)
{
    memset(panel, 0, sw_stride(matrix->graph->node_count) * SW_LANES * sizeof *panel);
    for (size_t lane = 0; lane < count; lane++) {
        size_t size;
        const sw_cell *cells = sw_columns_cells(matrix, targets[lane], &size);
        for (const sw_cell *c = cells; c < cells + size; c++)
            panel[c->node * SW_LANES + lane] =
                (float)(c->value *
                        sw_degree_power(matrix->graph, c->node, -matrix->measure->seed_power));
        panel[targets[lane] * SW_LANES + lane] = sw_columns_diagonal(matrix)[targets[lane]];
    }
}
