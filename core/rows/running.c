#include "core/rows/running.h"

#include "core/alloc.h"

#include <string.h>

/* Stored dense rows are all lent first, and each thread then adds up a strip of targets. Other rows
 * are added as they come, since they last only until their worker's next batch. */
typedef struct {
    sw_matrix *matrix;
    const uint32_t *nodes, *cuts;
    const double *const *bases;
    size_t node_count, stride, strip;
    size_t cuts_done; /* of rows that are added as they come */
    double *table;
    sw_kernel_row *rows; /* beside `nodes` */
} pass;

static bool fetch_batch(void *data, size_t batch, int worker, GError **error)
{
    pass *p = data;
    size_t first = batch * SW_LANES;
    return sw_matrix_rows(p->matrix, worker, p->nodes + first, MIN(SW_LANES, p->node_count - first),
                          p->rows + first, error);
}

static void begin_row(const pass *p, size_t cut, size_t from, size_t to)
{
    double *row = p->table + cut * 2 * p->stride;
    for (size_t at = from; at < 2 * p->stride; at += p->stride)
        if (p->bases || cut > 0)
            memcpy(row + at, (p->bases ? p->bases[cut] : row - 2 * p->stride) + at,
                   (to - from) * sizeof *row);
        else
            memset(row + at, 0, (to - from) * sizeof *row);
}

/* Adds the rows at .. end for the targets from .. to; `cut` is the table's row in hand. */
static void add_rows(const pass *p, size_t at, size_t end, size_t from, size_t to, size_t *cut)
{
    for (size_t stop; at < end; at = stop) {
        if (at == (*cut ? p->cuts[*cut - 1] : 0))
            begin_row(p, *cut, from, to);
        stop = MIN(MIN(end, at + SW_LANES), p->cuts[*cut]);
        sw_rows_accumulate(p->matrix->graph, p->matrix->measure->seed_power, p->rows + at,
                           stop - at, from, to, p->table + *cut * 2 * p->stride);
        *cut += stop == p->cuts[*cut];
    }
}

static bool add_batch(void *data, size_t batch, G_GNUC_UNUSED int worker,
                      G_GNUC_UNUSED GError **error)
{
    pass *p = data;
    add_rows(p, batch * SW_LANES, MIN((batch + 1) * SW_LANES, p->node_count), 0, p->stride,
             &p->cuts_done);
    return true;
}

static bool add_strip(void *data, size_t strip, G_GNUC_UNUSED int worker,
                      G_GNUC_UNUSED GError **error)
{
    const pass *p = data;
    add_rows(p, 0, p->node_count, strip * p->strip, MIN((strip + 1) * p->strip, p->stride),
             &(size_t){0});
    return true;
}

GBytes *sw_running_sums(sw_matrix *matrix, const uint32_t *nodes, const GArray *cuts,
                        const double *const *bases, GError **error)
{
    size_t stride = sw_stride(matrix->graph->node_count), size = 2 * stride * cuts->len;
    size_t count = g_array_index(cuts, uint32_t, cuts->len - 1);
    g_autofree double *table = sw_new(double, size, error);
    g_autofree sw_kernel_row *rows = sw_new(sw_kernel_row, count, error);
    size_t strips = sw_matrix_strips(matrix, count + (size_t)8 * cuts->len);
    pass p = {.matrix = matrix,
              .nodes = nodes,
              .cuts = (const uint32_t *)cuts->data,
              .bases = bases,
              .node_count = count,
              .stride = stride,
              .strip = sw_stride((stride + strips - 1) / strips),
              .table = table,
              .rows = rows};
    bool lasting = matrix->source == SW_SOURCE_DENSE;
    sw_loop batches = {"summing rows", sw_stride(count) / SW_LANES, fetch_batch,
                       lasting ? NULL : add_batch, &p};
    if (!table || !rows || !sw_control_run(matrix->control, &batches, error) ||
        (lasting &&
         !sw_control_run(matrix->control, &(sw_loop){NULL, strips, add_strip, NULL, &p}, error)))
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&table), size * sizeof(double));
}
