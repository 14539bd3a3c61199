#include "core/null/sums.h"

#include "core/alloc.h"

#include <string.h>

enum { TABLE_LIMIT_BYTES = 500000000 };

/* A pass over rows that keeps the running sums at some places of the list. Stored dense rows are
 * all lent first, and each thread then adds up a strip of targets. Other rows are added as they
 * come, since they last only until their worker's next batch. */
typedef struct {
    sw_matrix *matrix;
    const uint32_t *nodes;
    const uint32_t *cuts; /* rising; row i of the table sums nodes[0 .. cuts[i]) */
    size_t node_count, stride, strip;
    size_t cuts_done; /* of rows that are added as they come */
    double *table, *running;
    sw_kernel_row *rows; /* beside `nodes` */
} pass;

static bool fetch_batch(void *data, size_t batch, int worker, GError **error)
{
    pass *p = data;
    size_t first = batch * SW_LANES;
    return sw_matrix_rows(p->matrix, worker, p->nodes + first, MIN(SW_LANES, p->node_count - first),
                          p->rows + first, error);
}

/* Adds the rows at .. end for the targets from .. to; `cut` is the next row of the table. */
static void add_rows(const pass *p, size_t at, size_t end, size_t from, size_t to, size_t *cut)
{
    for (size_t stop; at < end; at = stop) {
        stop = MIN(MIN(end, at + SW_LANES), p->cuts[*cut]);
        sw_rows_accumulate(p->matrix->graph, p->matrix->measure->seed_power, p->rows + at,
                           stop - at, from, to, p->running);
        if (stop < p->cuts[*cut])
            continue;
        for (size_t half = 0; half < 2 * p->stride; half += p->stride)
            memcpy(p->table + *cut * 2 * p->stride + half + from, p->running + half + from,
                   (to - from) * sizeof(double));
        ++*cut;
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

/* The cuts are distinct and above 0, and the last is the number of nodes. */
static GBytes *sum_rows(sw_matrix *matrix, const uint32_t *nodes, const GArray *cuts,
                        GError **error)
{
    size_t stride = sw_stride(matrix->graph->node_count), size = 2 * stride * cuts->len;
    size_t count = g_array_index(cuts, uint32_t, cuts->len - 1);
    g_autofree double *table = sw_new(double, size, error);
    g_autofree double *running = sw_new0(double, 2 * stride, error);
    g_autofree sw_kernel_row *rows = sw_new(sw_kernel_row, count, error);
    size_t strips = sw_matrix_strips(matrix, count);
    pass p = {.matrix = matrix,
              .nodes = nodes,
              .cuts = (const uint32_t *)cuts->data,
              .node_count = count,
              .stride = stride,
              .strip = sw_stride((stride + strips - 1) / strips),
              .table = table,
              .running = running,
              .rows = rows};
    bool lasting = matrix->source == SW_SOURCE_DENSE;
    sw_loop batches = {"summing rows", sw_stride(count) / SW_LANES, fetch_batch,
                       lasting ? NULL : add_batch, &p};
    if (!table || !running || !rows || !sw_control_run(matrix->control, &batches, error) ||
        (lasting &&
         !sw_control_run(matrix->control, &(sw_loop){NULL, strips, add_strip, NULL, &p}, error)))
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&table), size * sizeof(double));
}

/* The nodes that a pass runs over, in the order of the bins. */
typedef struct {
    const sw_model *model;
    const uint32_t *nodes;
    uint32_t count;
} node_list;

static uint64_t place_of(const node_list *list, uint32_t i)
{
    const uint32_t *stratum = list->model->options.stratum;
    return (uint64_t)(stratum ? stratum[list->nodes[i]] : 0) << 32 | list->nodes[i];
}

/* How many of the list come before a bin, or with `after` before its end. */
static uint32_t bin_cut(const node_list *list, const sw_bin *bin, bool after)
{
    uint64_t place = (uint64_t)bin->stratum << 32 |
                     list->model->graph->class_start[after ? bin->end_class : bin->first_class];
    uint32_t low = 0, high = list->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (place_of(list, middle) < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static GArray *cuts_at_classes(const node_list *list)
{
    const sw_graph *graph = list->model->graph;
    GArray *cuts = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 1; i <= list->count; i++)
        if (i == list->count || place_of(list, i) >> 32 != place_of(list, i - 1) >> 32 ||
            sw_graph_degree(graph, list->nodes[i]) != sw_graph_degree(graph, list->nodes[i - 1]))
            g_array_append_val(cuts, i);
    return cuts;
}

static GArray *cuts_at_bins(const node_list *list)
{
    GArray *cuts = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 0, previous = 0; i < 2 * list->model->bin_count; i++) {
        uint32_t cut = bin_cut(list, &list->model->bins[i / 2], i % 2);
        if (cut > previous)
            g_array_append_val(cuts, cut);
        previous = cut;
    }
    return cuts;
}

/* Points each bin into a table that has a row at every one of its cuts. */
static void point_spans(const node_list *list, const GArray *cuts, GBytes *table,
                        const double *zero, sw_span *spans)
{
    size_t row_size = 2 * sw_stride(list->model->graph->node_count), row = 0;
    for (size_t i = 0; i < 2 * list->model->bin_count; i++) {
        uint32_t cut = bin_cut(list, &list->model->bins[i / 2], i % 2);
        while (cut && g_array_index(cuts, uint32_t, row) < cut)
            row++;
        const double *sums =
            cut ? (const double *)g_bytes_get_data(table, NULL) + row * row_size : zero;
        *(i % 2 ? &spans[i / 2].high : &spans[i / 2].low) = sums;
    }
}

/* Everything that the table of a population depends on: each node's stratum, or none. */
static GBytes *population_key(const sw_matrix *matrix, const node_list *list)
{
    size_t n = matrix->graph->node_count;
    g_autofree uint32_t *label = g_new0(uint32_t, n);
    for (uint32_t i = 0; i < list->count; i++)
        label[list->nodes[i]] = 1 + (uint32_t)(place_of(list, i) >> 32);
    return sw_matrix_key(matrix, "sums", label, n * sizeof *label);
}

static bool sum_list(sw_matrix *matrix, const node_list *list, bool reusable, const double *zero,
                     sw_span *spans, GPtrArray *held, GError **error)
{
    size_t row_bytes = 2 * sw_stride(matrix->graph->node_count) * sizeof(double);
    g_autoptr(GArray) cuts = cuts_at_classes(list);
    g_autoptr(GBytes) key = NULL;
    if (reusable && cuts->len * row_bytes <= sw_cache_budget_bytes(matrix->cache) / 2) {
        key = population_key(matrix, list);
    } else {
        g_array_unref(cuts);
        cuts = cuts_at_bins(list);
    }
    /* Degree bins alone need no more rows than there are classes. */
    if (cuts->len > matrix->graph->class_count && cuts->len * row_bytes > TABLE_LIMIT_BYTES)
        return sw_fail(
            error, SW_ERROR_LIMIT,
            "strata: the seeds fall into %zu bins, whose sums need %.0f MB, and the limit is "
            "%.0f MB; use fewer classes, bins uniform, or draws",
            list->model->bin_count, (double)(cuts->len * row_bytes) / 1e6, TABLE_LIMIT_BYTES / 1e6);
    GBytes *table = key ? sw_cache_get(matrix->cache, key) : NULL;
    if (!table && cuts->len) {
        if (!sw_matrix_expect_rows(matrix, g_array_index(cuts, uint32_t, cuts->len - 1), error))
            return false;
        /* Admission may have waited for the same work. */
        table = key ? sw_cache_get(matrix->cache, key) : NULL;
    }
    if (!table) {
        table = cuts->len ? sum_rows(matrix, list->nodes, cuts, error) : g_bytes_new(NULL, 0);
        if (!table)
            return false;
        if (key)
            sw_cache_put(matrix->cache, key, table);
    }
    g_ptr_array_add(held, table);
    point_spans(list, cuts, table, zero, spans);
    return true;
}

static double *hold_rows(sw_sums *sums, size_t size, bool zeroed, GError **error)
{
    double *rows = sw_alloc(size, sizeof *rows, zeroed, error);
    if (rows)
        g_ptr_array_add(sums->held, g_bytes_new_take(rows, size * sizeof *rows));
    return rows;
}

/* Seeds outside the background are summed apart, so that its table serves any seeds. */
static bool add_outside_seeds(sw_matrix *matrix, const sw_model *model, const double *zero,
                              sw_sums *sums, GError **error)
{
    size_t row_size = 2 * sw_stride(matrix->graph->node_count);
    g_autofree sw_keyed *items = g_new(sw_keyed, 2 * model->seed_count);
    uint32_t count = 0;
    for (uint32_t v = 0; v < model->graph->node_count; v++)
        if (model->seed_of[v] != SW_NO_NODE && !model->options.background[v])
            items[count++] = (sw_keyed){v, model->bin_of[v]};
    if (count == 0)
        return true;
    sw_sort_keyed(items, count, items + count);
    g_autofree uint32_t *nodes = g_new(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        nodes[i] = items[i].id;
    g_autofree sw_span *added = g_new(sw_span, model->bin_count);
    if (!sum_list(matrix, &(node_list){model, nodes, count}, false, zero, added, sums->held, error))
        return false;
    /* From the last bin down, each row of the new table becomes its bin's whole upper row. */
    for (size_t bin = model->bin_count; bin-- > 0;) {
        if (added[bin].high == added[bin].low)
            continue;
        double *high = (double *)added[bin].high;
        for (size_t i = 0; i < row_size; i++)
            high[i] = sums->spans[bin].high[i] + (high[i] - added[bin].low[i]);
        sums->spans[bin].high = high;
    }
    return true;
}

static bool read_stored(const sw_matrix *matrix, const sw_model *model, const double *zero,
                        sw_span *spans, GError **error)
{
    const sw_stored *stored = matrix->stored;
    int power = matrix->measure->seed_power;
    for (size_t i = 0; i < model->bin_count; i++) {
        const sw_bin *bin = &model->bins[i];
        spans[i].low = bin->first_class == 0 ? zero
                                             : stored->get(stored, SW_PART_SUMS, power,
                                                           bin->first_class - 1, NULL, error);
        if (!spans[i].low)
            return false;
        spans[i].high = stored->get(stored, SW_PART_SUMS, power, bin->end_class - 1, NULL, error);
        if (!spans[i].high)
            return false;
    }
    return true;
}

static bool fill(sw_matrix *matrix, const sw_model *model, sw_sums *sums, GError **error)
{
    uint32_t n = matrix->graph->node_count;
    const double *zero = hold_rows(sums, 2 * sw_stride(n), true, error);
    if (!zero)
        return false;
    if (!model->population && matrix->source != SW_SOURCE_TOPK)
        return read_stored(matrix, model, zero, sums->spans, error);
    node_list list = {model, model->population, (uint32_t)model->population_size};
    g_autofree uint32_t *everyone = model->population ? NULL : g_new(uint32_t, n);
    if (everyone) {
        list = (node_list){model, everyone, n};
        for (uint32_t v = 0; v < n; v++)
            everyone[v] = v;
    }
    return sum_list(matrix, &list, true, zero, sums->spans, sums->held, error) &&
           (!model->options.background || add_outside_seeds(matrix, model, zero, sums, error));
}

sw_sums *sw_sums_new(sw_matrix *matrix, const sw_model *model, GError **error)
{
    g_autoptr(sw_sums) sums = g_new(sw_sums, 1);
    sums->spans = g_new(sw_span, model->bin_count);
    sums->held = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    return fill(matrix, model, sums, error) ? g_steal_pointer(&sums) : NULL;
}

void sw_sums_free(sw_sums *sums)
{
    if (!sums)
        return;
    g_free(sums->spans);
    g_ptr_array_unref(sums->held);
    g_free(sums);
}
