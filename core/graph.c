#include "core/graph.h"

#include "core/alloc.h"
#include "core/forest.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The stored form: this header, then strength, root, weight, start, neighbour and class_start. */
typedef struct {
    uint32_t node_count, class_count, edge_count, weighted;
} header;

static size_t stored_bytes(const header *h)
{
    size_t n = h->node_count, ends = 2 * (size_t)h->edge_count;
    return sizeof *h + sizeof(double) * (2 * n + (h->weighted ? ends : 0)) +
           sizeof(uint32_t) * (n + 1 + ends + h->class_count + 1);
}

sw_graph *sw_graph_from_bytes(GBytes *bytes, GError **error)
{
    size_t size;
    const header *h = g_bytes_get_data(bytes, &size);
    if (size < sizeof *h || size != stored_bytes(h)) {
        sw_fail(error, SW_ERROR_CORRUPT, "the stored graph has the wrong size");
        return NULL;
    }
    size_t ends = 2 * (size_t)h->edge_count;
    sw_graph *graph = g_new0(sw_graph, 1);
    graph->node_count = h->node_count;
    graph->class_count = h->class_count;
    graph->edge_count = h->edge_count;
    graph->strength = (const double *)(h + 1);
    graph->root = graph->strength + h->node_count;
    graph->weight = h->weighted ? graph->root + h->node_count : NULL;
    graph->start = (const uint32_t *)(graph->root + h->node_count + (h->weighted ? ends : 0));
    graph->neighbour = graph->start + h->node_count + 1;
    graph->class_start = graph->neighbour + ends;
    graph->bytes = g_bytes_ref(bytes);
    return graph;
}

void sw_graph_free(sw_graph *graph)
{
    if (graph)
        g_bytes_unref(graph->bytes);
    g_free(graph);
}

/* A counting sort of the labels by degree. `first` has room for every degree and starts zeroed. */
static void number_nodes(const uint32_t *degree, uint32_t label_count, uint32_t *first,
                         uint32_t *node_of_label, header *h)
{
    for (uint32_t label = 0; label < label_count; label++)
        first[degree[label]]++;
    for (uint32_t d = 1; d < label_count; d++) {
        uint32_t members = first[d];
        first[d] = h->node_count;
        h->node_count += members;
        h->class_count += members > 0;
    }
    for (uint32_t label = 0; label < label_count; label++)
        node_of_label[label] = degree[label] ? first[degree[label]]++ : SW_NO_NODE;
}

static void lay_out_rows(sw_graph *graph, const uint32_t *degree, const uint32_t *node_of_label,
                         uint32_t label_count)
{
    uint32_t *start = (uint32_t *)graph->start, *class_start = (uint32_t *)graph->class_start;
    for (uint32_t label = 0; label < label_count; label++)
        if (degree[label])
            start[node_of_label[label] + 1] = degree[label];
    for (uint32_t v = 0, previous = 0; v < graph->node_count; v++) {
        if (start[v + 1] != previous)
            *class_start++ = v;
        previous = start[v + 1];
        start[v + 1] += start[v];
    }
    *class_start = graph->node_count;
}

/* Scatters the edges into rows, then transposes them, which leaves every row in order. */
static bool fill_rows(sw_graph *graph, const sw_edge *edges, const uint32_t *node_of_label,
                      double largest, GError **error)
{
    size_t n = graph->node_count;
    g_autofree uint32_t *next = sw_new(uint32_t, n, error);
    g_autofree uint32_t *edge_at = sw_new(uint32_t, 2 * graph->edge_count, error);
    if (!next || !edge_at)
        return false;
    memcpy(next, graph->start, n * sizeof *next);
    for (uint32_t e = 0; e < graph->edge_count; e++) {
        edge_at[next[node_of_label[edges[e].a]]++] = e;
        edge_at[next[node_of_label[edges[e].b]]++] = e;
    }
    memcpy(next, graph->start, n * sizeof *next);
    for (uint32_t u = 0; u < n; u++) {
        for (uint32_t i = graph->start[u]; i < graph->start[u + 1]; i++) {
            const sw_edge *edge = &edges[edge_at[i]];
            uint32_t v = node_of_label[edge->a] ^ node_of_label[edge->b] ^ u;
            double weight = MAX(edge->weight / largest, DBL_MIN);
            if (graph->weight)
                ((double *)graph->weight)[next[v]] = weight;
            ((uint32_t *)graph->neighbour)[next[v]++] = u;
            ((double *)graph->strength)[v] += weight;
        }
    }
    for (uint32_t v = 0; v < n; v++)
        ((double *)graph->root)[v] = sqrt(graph->strength[v]);
    return true;
}

sw_graph *sw_graph_from_edges(const sw_edge *edges, size_t count, uint32_t label_count,
                              uint32_t *node_of_label, GError **error)
{
    if (count > INT32_MAX / 2) {
        sw_fail(error, SW_ERROR_LIMIT, "%zu edges are more than the limit of %d", count,
                INT32_MAX / 2);
        return NULL;
    }
    g_autofree uint32_t *degree = sw_new0(uint32_t, label_count, error);
    g_autofree uint32_t *first = sw_new0(uint32_t, label_count, error);
    if (!degree || !first)
        return NULL;
    header h = {.edge_count = (uint32_t)count};
    double largest = 0;
    for (size_t e = 0; e < count; e++) {
        degree[edges[e].a]++;
        degree[edges[e].b]++;
        largest = MAX(largest, edges[e].weight);
        h.weighted |= edges[e].weight != edges[0].weight;
    }
    number_nodes(degree, label_count, first, node_of_label, &h);

    char *block = sw_new0(char, stored_bytes(&h), error);
    if (!block)
        return NULL;
    memcpy(block, &h, sizeof h);
    g_autoptr(GBytes) bytes = g_bytes_new_take(block, stored_bytes(&h));
    g_autoptr(sw_graph) graph = sw_graph_from_bytes(bytes, error);
    if (!graph)
        return NULL;
    lay_out_rows(graph, degree, node_of_label, label_count);
    if (!fill_rows(graph, edges, node_of_label, largest, error))
        return NULL;
    return g_steal_pointer(&graph);
}

uint32_t sw_graph_components(const sw_graph *graph, uint32_t *component)
{
    /* Union-find in which a parent is never above its child, so one pass can relabel in place. */
    for (uint32_t v = 0; v < graph->node_count; v++) {
        component[v] = v;
        for (uint32_t i = graph->start[v]; i < graph->start[v + 1] && graph->neighbour[i] < v; i++)
            sw_forest_join(component, v, graph->neighbour[i]);
    }
    uint32_t count = 0;
    for (uint32_t v = 0; v < graph->node_count; v++)
        component[v] = component[v] == v ? count++ : component[component[v]];
    return count;
}
