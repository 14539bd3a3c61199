#include "core/rows/source.h"

#include "core/alloc.h"
#include "core/rows/columns.h"
#include "core/rows/select.h"

#include <string.h>

/* The processor time of reading one entry of a dense row from memory. */
static const double ENTRY_SECONDS = 0.25e-9;

void sw_source_clear(sw_source *source)
{
    for (int worker = 0; source->panels && worker < source->control->threads; worker++)
        g_free(source->panels[worker]);
    g_clear_pointer(&source->panels, g_free);
    g_clear_pointer(&source->columns, g_bytes_unref);
    g_clear_pointer(&source->solver, sw_solver_free);
    g_clear_pointer(&source->system, sw_system_free);
}

GBytes *sw_source_key(const sw_source *source, const char *what, const void *data, size_t bytes)
{
    GString *key = g_string_new(NULL);
    g_string_printf(key, "%s %" G_GINT64_MODIFIER "x %d %u %d:", what, source->stored->identity,
                    source->kind, source->top_k, source->measure->seed_power);
    if (bytes)
        g_string_append_len(key, data, (gssize)bytes);
    return g_string_free_to_bytes(key);
}

static bool make_system(sw_source *source, GError **error)
{
    if (!source->system)
        source->system = sw_system_new(source->graph, source->kernel, error);
    return source->system != NULL;
}

bool sw_source_expect_rows(sw_source *source, size_t count, GError **error)
{
    if (source->kind != SW_SOURCE_SOLVE) {
        double entries = source->top_k ? 8.0 * source->top_k : source->graph->node_count;
        return sw_control_admit(source->control, "reading rows",
                                ENTRY_SECONDS * entries * (double)count, error);
    }
    g_clear_pointer(&source->solver, sw_solver_free);
    if (make_system(source, error))
        source->solver = sw_solver_new(source->system, SW_METHOD_AUTO, count, source->control, error);
    return source->solver != NULL;
}

static bool read_row(const sw_source *source, uint32_t node, sw_row *row, GError **error)
{
    const sw_stored *stored = source->stored;
    *row = (sw_row){.node = node};
    if (source->kind == SW_SOURCE_DENSE) {
        row->dense = stored->get(stored, SW_PART_ROWS, 0, node, NULL, error);
        return row->dense != NULL;
    }
    size_t bytes;
    row->cells = stored->get(stored, SW_PART_TOP, 0, node, &bytes, error);
    if (row->cells)
        row->count = sw_select_cut(source->graph, row->cells, bytes / sizeof(sw_cell),
                                   sw_top_power(source->kernel), source->top_k);
    return row->cells != NULL;
}

bool sw_source_rows(sw_source *source, int worker, const uint32_t *nodes, size_t count, sw_row *rows,
                    GError **error)
{
    if (source->kind != SW_SOURCE_SOLVE) {
        for (size_t i = 0; i < count; i++)
            if (!read_row(source, nodes[i], &rows[i], error))
                return false;
        return true;
    }
    sw_pulse pulses[SW_LANES] = {0};
    sw_pulses_of_nodes(nodes, count, pulses);
    const float *solved = sw_solver_rows(source->solver, worker, pulses, count, error);
    for (size_t i = 0; solved && i < count; i++)
        rows[i] = (sw_row){nodes[i], solved + i * sw_stride(source->graph->node_count), NULL, 0};
    return solved != NULL;
}

void sw_rows_accumulate(const sw_graph *graph, int power, const sw_row *rows, size_t count,
                        double *sums)
{
    size_t stride = sw_stride(graph->node_count);
    double *squares = sums + stride, weight[SW_LANES], own[SW_LANES][2];
    const float *dense[SW_LANES];
    for (size_t r = 0; r < count; r++) {
        weight[r] = sw_degree_power(graph, rows[r].node, power);
        dense[r] = rows[r].dense;
        for (const sw_cell *c = rows[r].cells; c && c < rows[r].cells + rows[r].count; c++) {
            double x = c->node == rows[r].node ? 0 : weight[r] * c->value;
            sums[c->node] += x;
            squares[c->node] += x * x;
        }
    }
    if (count == 0 || !dense[0])
        return;
    /* The diagonal is left out by redoing its few entries, as subtracting it would leave noise. */
    for (size_t r = 0; r < count; r++) {
        uint32_t v = rows[r].node;
        own[r][0] = sums[v];
        own[r][1] = squares[v];
        for (size_t other = 0; other < count; other++) {
            double x = other == r ? 0 : weight[other] * dense[other][v];
            own[r][0] += x;
            own[r][1] += x * x;
        }
    }
    SW_VECTOR(sw_rows_add_squares)(stride, dense, weight, count, sums, squares);
    for (size_t r = 0; r < count; r++) {
        sums[rows[r].node] = own[r][0];
        squares[rows[r].node] = own[r][1];
    }
}

static bool apply_by_solving(sw_source *source, const sw_seed *seeds, size_t count, double *out,
                             GError **error)
{
    bool positive = false, negative = false;
    for (const sw_seed *s = seeds; s < seeds + count; s++) {
        out[s->node] = s->weight * sw_degree_power(source->graph, s->node, source->measure->seed_power);
        positive |= s->weight > 0;
        negative |= s->weight < 0;
    }
    if (!make_system(source, error) || !sw_system_apply(source->system, out, source->control, error))
        return false;
    /* A sign that no seed has is the iteration's error. */
    for (size_t v = 0; v < source->graph->node_count; v++)
        if ((out[v] < 0 && !negative) || (out[v] > 0 && !positive))
            out[v] = 0;
    return true;
}

bool sw_source_apply(sw_source *source, const sw_seed *seeds, size_t count, double *out,
                     GError **error)
{
    size_t stride = sw_stride(source->graph->node_count);
    memset(out, 0, stride * sizeof *out);
    if (source->kind == SW_SOURCE_SOLVE)
        return apply_by_solving(source, seeds, count, out, error);
    if (!sw_source_expect_rows(source, count, error))
        return false;
    for (size_t first = 0; first < count; first += SW_LANES) {
        const float *dense[SW_LANES];
        double weight[SW_LANES];
        size_t size = MIN(SW_LANES, count - first);
        for (size_t r = 0; r < size; r++) {
            const sw_seed *s = &seeds[first + r];
            sw_row row;
            if (!read_row(source, s->node, &row, error))
                return false;
            weight[r] = s->weight * sw_degree_power(source->graph, s->node, source->measure->seed_power);
            dense[r] = row.dense;
            for (size_t i = 0; i < row.count; i++)
                out[row.cells[i].node] += weight[r] * row.cells[i].value;
        }
        if (source->kind == SW_SOURCE_DENSE)
            SW_VECTOR(sw_rows_add)(stride, dense, weight, size, out);
    }
    return true;
}

bool sw_source_expect_targets(sw_source *source, size_t panel_count, GError **error)
{
    if (!source->panels)
        source->panels = g_new0(float *, (size_t)source->control->threads);
    if (source->kind != SW_SOURCE_TOPK)
        return panel_count == 0 || sw_source_expect_rows(source, panel_count * SW_LANES, error);
    if (!source->columns)
        source->columns = sw_columns_get(source, error);
    return source->columns != NULL;
}

float *sw_source_panel(sw_source *source, int worker, const uint32_t *targets, size_t count,
                       GError **error)
{
    if (source->kind == SW_SOURCE_SOLVE) { /* S is symmetric */
        sw_pulse pulses[SW_LANES] = {0};
        sw_pulses_of_nodes(targets, count, pulses);
        return sw_solver_panel(source->solver, worker, pulses, count, error);
    }
    size_t stride = sw_stride(source->graph->node_count);
    if (!source->panels[worker])
        source->panels[worker] = sw_new(float, stride *SW_LANES, error);
    float *panel = source->panels[worker];
    if (panel && source->kind == SW_SOURCE_TOPK) {
        sw_columns_panel(source, targets, count, panel);
    } else if (panel) {
        const float *dense[SW_LANES];
        for (size_t lane = 0; lane < SW_LANES; lane++) {
            sw_row row;
            if (!read_row(source, targets[MIN(lane, count - 1)], &row, error))
                return NULL;
            dense[lane] = row.dense;
        }
        SW_VECTOR(sw_rows_to_panel)(stride, dense, panel);
    }
    return panel;
}

const float *sw_source_diagonal(const sw_source *source, GError **error)
{
    if (source->kind == SW_SOURCE_TOPK)
        return sw_columns_diagonal(source);
    return source->stored->get(source->stored, SW_PART_DIAGONAL, 0, 0, NULL, error);
}

const sw_cell *sw_source_contributors(const sw_source *source, uint32_t target, size_t *count,
                                      GError **error)
{
    const sw_cell *cells;
    if (source->kind == SW_SOURCE_TOPK) {
        cells = sw_columns_cells(source, target, count);
        *count = MIN(*count, SW_CONTRIBUTORS);
    } else {
        size_t bytes = 0;
        cells = source->stored->get(source->stored, SW_PART_CONTRIBUTORS,
                                    source->measure->seed_power, target, &bytes, error);
        *count = bytes / sizeof *cells;
    }
    return cells;
}
