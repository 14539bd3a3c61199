#include "storage/index/pair_writer.h"

#include "core/paths/hops.h"
#include "storage/index/layout.h"

typedef struct {
    sw_hops *hops;
    const uint8_t *rows[SW_HOPS_BATCH];
    size_t count;
} batch;

typedef struct {
    sw_writer *writer;
    const sw_graph *graph;
    batch *batches; /* for each worker */
} job;

static bool search_batch(void *data, size_t record, int worker, GError **error)
{
    const job *j = data;
    batch *b = &j->batches[worker];
    if (!b->hops)
        b->hops = sw_hops_new(j->graph, NULL, error);
    uint32_t sources[SW_HOPS_BATCH];
    b->count = MIN(SW_HOPS_BATCH, j->graph->node_count - record * SW_HOPS_BATCH);
    for (size_t i = 0; i < b->count; i++)
        sources[i] = (uint32_t)(record * SW_HOPS_BATCH + i);
    return b->hops && sw_hops_rows(b->hops, sources, b->count, b->rows, error);
}

static bool write_batch(void *data, size_t record, int worker, GError **error)
{
    const job *j = data;
    const batch *b = &j->batches[worker];
    sw_item items[SW_HOPS_BATCH];
    for (size_t i = 0; i < b->count; i++)
        items[i] = (sw_item){b->rows[i], sw_stride(j->graph->node_count)};
    return sw_writer_put(j->writer, SW_SECTION_PAIRS, record, SW_HOPS_BATCH, items, b->count,
                         error);
}

bool sw_pairs_write(sw_writer *writer, const sw_graph *graph, const sw_control *control,
                    GError **error)
{
    g_autofree batch *batches = g_new0(batch, (size_t)control->threads);
    sw_loop loop = {"pair index", (graph->node_count + SW_HOPS_BATCH - 1) / SW_HOPS_BATCH,
                    search_batch, write_batch, &(job){writer, graph, batches}};
    bool ok = sw_control_run(control, &loop, error);
    for (int worker = 0; worker < control->threads; worker++)
        sw_hops_free(batches[worker].hops);
    return ok;
}
