#include "core/topology/standard.h"

#include "core/alloc.h"
#include "core/paths/all_pairs.h"
#include "core/paths/hops.h"
#include "core/sort.h"
#include "core/topology/grid.h"

const char *const sw_standard_node_names[] = {"degree", "closeness", "betweenness", "clustering"};

const char *const sw_standard_pair_names[] = {"hops",
                                              "jaccard",
                                              "degree_mean",
                                              "degree_difference",
                                              "closeness_mean",
                                              "closeness_difference",
                                              "betweenness_mean",
                                              "betweenness_difference",
                                              "clustering_mean",
                                              "clustering_difference"};

const char *const sw_standard_graph_names[] = {"first", "second", "union"};

enum { DEGREE, CLOSENESS, BETWEENNESS, CLUSTERING };

/* One graph's measures, by its own numbers. */
typedef struct {
    const sw_graph *graph;
    const uint32_t *place;
    const sw_pair *pairs;
    size_t pair_count;
    sw_keyed *by_source; /* the pairs whose nodes both have edges, by their first */
    size_t *first_pair;  /* of each node in `by_source` */
    double *measures, *hops, *jaccard;
    sw_hops **searches; /* each worker's */
    uint32_t **scratch; /* each worker's: marks, distances and an order */
} survey;

static size_t count_marked(const sw_graph *graph, uint32_t v, const uint32_t *mark, uint32_t stamp)
{
    size_t count = 0;
    for (uint32_t i = graph->start[v]; i < graph->start[v + 1]; i++)
        count += mark[graph->neighbour[i]] == stamp;
    return count;
}

static void measure_node(const survey *s, uint32_t v, const uint8_t *row, uint32_t *mark)
{
    const sw_graph *graph = s->graph;
    size_t n = graph->node_count, at_distance[256] = {0}, closed = 0;
    for (size_t u = 0; u < n; u++)
        at_distance[row[u]]++;
    double closeness = 0, degree = sw_graph_degree(graph, v);
    for (size_t hops = SW_HOPS_FAR - 1; hops > 0; hops--)
        closeness = (closeness + (double)at_distance[hops]) / 2;
    for (uint32_t i = graph->start[v]; i < graph->start[v + 1]; i++)
        mark[graph->neighbour[i]] = v + 1;
    for (uint32_t i = graph->start[v]; i < graph->start[v + 1]; i++)
        closed += count_marked(graph, graph->neighbour[i], mark, v + 1);
    s->measures[DEGREE * n + v] = degree;
    s->measures[CLOSENESS * n + v] = closeness;
    s->measures[CLUSTERING * n + v] = degree > 1 ? (double)closed / (degree * (degree - 1)) : 0;
}

/* Follows measure_node, whose marks it reads. */
static void measure_pairs(const survey *s, uint32_t v, const uint8_t *row, uint32_t *scratch)
{
    const sw_graph *graph = s->graph;
    uint32_t *distance = scratch + graph->node_count;
    bool searched = false;
    for (size_t i = s->first_pair[v]; i < s->first_pair[v + 1]; i++) {
        uint32_t item = s->by_source[i].id, u = s->place[s->pairs[item].b];
        if (row[u] == SW_HOPS_NONE)
            continue;
        if (row[u] >= SW_HOPS_FAR && !searched)
            searched = sw_hops_nearest(graph, &v, 1, distance, distance + graph->node_count) > 0;
        double shared = (double)count_marked(graph, u, scratch, v + 1);
        s->hops[item] = row[u] < SW_HOPS_FAR ? row[u] : distance[u];
        s->jaccard[item] =
            shared / (sw_graph_degree(graph, v) + sw_graph_degree(graph, u) - shared);
    }
}

static bool measure_batch(void *data, size_t batch, int worker, GError **error)
{
    const survey *s = data;
    size_t n = s->graph->node_count, first = batch * SW_HOPS_BATCH;
    if (!s->searches[worker]) {
        s->searches[worker] = sw_hops_new(s->graph, NULL, error);
        s->scratch[worker] = sw_new0(uint32_t, 3 * n, error);
    }
    uint32_t sources[SW_HOPS_BATCH];
    const uint8_t *rows[SW_HOPS_BATCH];
    size_t count = MIN(SW_HOPS_BATCH, n - first);
    for (size_t i = 0; i < count; i++)
        sources[i] = (uint32_t)(first + i);
    if (!s->searches[worker] || !s->scratch[worker] ||
        !sw_hops_rows(s->searches[worker], sources, count, rows, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        measure_node(s, sources[i], rows[i], s->scratch[worker]);
        measure_pairs(s, sources[i], rows[i], s->scratch[worker]);
    }
    return true;
}

static void order_pairs(survey *s)
{
    size_t count = 0;
    for (uint32_t i = 0; i < s->pair_count; i++) {
        uint32_t a = s->place[s->pairs[i].a];
        s->hops[i] = INFINITY;
        if (a != SW_NO_NODE && s->place[s->pairs[i].b] != SW_NO_NODE) {
            s->by_source[count++] = (sw_keyed){i, a};
            s->first_pair[a + 1]++;
        }
    }
    sw_sort_keyed(s->by_source, count, s->by_source + count);
    for (size_t v = 0; v < s->graph->node_count; v++)
        s->first_pair[v + 1] += s->first_pair[v];
}

static bool measure_all(survey *s, const sw_control *control, GError **error)
{
    size_t n = s->graph->node_count, threads = (size_t)control->threads;
    g_autofree sw_hops **searches = s->searches = g_new0(sw_hops *, threads);
    g_autofree uint32_t **scratch = s->scratch = g_new0(uint32_t *, threads);
    order_pairs(s);
    sw_loop loop = {"standard measures", (n + SW_HOPS_BATCH - 1) / SW_HOPS_BATCH, measure_batch,
                    NULL, s};
    bool ok = sw_control_run(control, &loop, error) &&
              sw_all_pairs_betweenness(s->graph, control, s->measures + BETWEENNESS * n, error);
    for (size_t worker = 0; worker < threads; worker++) {
        sw_hops_free(searches[worker]);
        g_free(scratch[worker]);
    }
    return ok;
}

static bool measure_graph(sw_standard *standard, const sw_layers *layers, size_t number,
                          const sw_control *control, GError **error)
{
    const double alpha[] = {0, 1, 0.5};
    size_t count = standard->node_count, pair_count = standard->pair_count;
    g_autofree uint32_t *place = sw_new(uint32_t, count, error);
    g_autoptr(sw_graph) graph = place ? sw_layers_graph(layers, alpha[number], place, error) : NULL;
    g_autofree double *measures = sw_new(double, SW_STANDARD_NODE_MEASURES *count, error);
    g_autofree sw_keyed *by_source = sw_new(sw_keyed, 2 * pair_count, error);
    g_autofree size_t *first_pair = sw_new0(size_t, count + 1, error);
    if (!graph || !measures || !by_source || !first_pair)
        return false;
    survey s = {graph,           place,
                standard->pairs, pair_count,
                by_source,       first_pair,
                measures,        .hops = standard->of_pairs + 2 * number * pair_count};
    s.jaccard = s.hops + pair_count;
    if (!measure_all(&s, control, error))
        return false;
    double *out = standard->of_nodes + number * SW_STANDARD_NODE_MEASURES * count;
    for (size_t m = 0; m < SW_STANDARD_NODE_MEASURES; m++)
        for (size_t v = 0; v < count; v++)
            if (place[v] != SW_NO_NODE)
                out[m * count + v] =
                    measures[m * graph->node_count + place[v]] / (m == BETWEENNESS ? 2 : 1);
    return true;
}

sw_standard *sw_standard_new(const sw_layers *layers, const sw_pair *pairs, size_t pair_count,
                             const sw_control *control, GError **error)
{
    size_t graphs = layers->layer_count > 1 ? 3 : 1;
    g_autoptr(sw_standard) s = g_new(sw_standard, 1);
    *s = (sw_standard){graphs, layers->node_count, pair_count, pairs, NULL, NULL};
    s->of_nodes = sw_new0(double, graphs *SW_STANDARD_NODE_MEASURES * s->node_count, error);
    s->of_pairs = sw_new0(double, graphs * 2 * pair_count, error);
    if (!s->of_nodes || !s->of_pairs)
        return NULL;
    for (size_t number = 0; number < graphs; number++)
        if (!measure_graph(s, layers, number, control, error))
            return NULL;
    return g_steal_pointer(&s);
}

void sw_standard_free(sw_standard *standard)
{
    if (!standard)
        return;
    g_free(standard->of_nodes);
    g_free(standard->of_pairs);
    g_free(standard);
}

double sw_standard_node(const sw_standard *standard, size_t graph, size_t measure, size_t node)
{
    size_t array = graph * SW_STANDARD_NODE_MEASURES + measure;
    return standard->of_nodes[array * standard->node_count + node];
}

double sw_standard_pair(const sw_standard *standard, size_t graph, size_t feature, size_t item)
{
    if (feature < 2)
        return standard->of_pairs[(2 * graph + feature) * standard->pair_count + item];
    sw_pair pair = standard->pairs[item];
    return sw_pair_combine(sw_standard_node(standard, graph, feature / 2 - 1, pair.a),
                           sw_standard_node(standard, graph, feature / 2 - 1, pair.b), feature % 2);
}
