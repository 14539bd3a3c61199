#include "core/topology/layers.h"

#include "core/alloc.h"
#include "core/sort.h"

static double mixed_weight(const sw_layer_edge *edge, double alpha)
{
    return (1 - alpha) * edge->weight[0] + alpha * edge->weight[1];
}

sw_graph *sw_layers_graph(const sw_layers *layers, double alpha, uint32_t *place, GError **error)
{
    g_autofree sw_edge *edges = sw_new(sw_edge, layers->edge_count, error);
    if (!edges)
        return NULL;
    size_t count = 0;
    for (const sw_layer_edge *e = layers->edges; e < layers->edges + layers->edge_count; e++) {
        edges[count] = (sw_edge){e->a, e->b, mixed_weight(e, alpha)};
        count += edges[count].weight > 0;
    }
    return sw_graph_from_edges(edges, count, layers->node_count, place, error);
}

void sw_mixture_free(sw_mixture *mixture)
{
    if (!mixture)
        return;
    for (uint32_t c = 0; mixture->components && c < mixture->count; c++) {
        sw_system_free(mixture->components[c].system);
        sw_graph_free(mixture->components[c].graph);
        g_free(mixture->components[c].node);
    }
    g_free(mixture->components);
    g_free(mixture->component_of);
    g_free(mixture->place);
    g_free(mixture);
}

/* Fills `component_of`, and numbers the members of each component in `place`. Returns the sizes. */
static uint32_t *find_components(sw_mixture *m, const sw_layers *layers, double alpha,
                                 GError **error)
{
    g_autoptr(sw_graph) whole = sw_layers_graph(layers, alpha, m->place, error);
    g_autofree uint32_t *label = whole ? sw_new(uint32_t, whole->node_count, error) : NULL;
    if (!label)
        return NULL;
    m->count = sw_graph_components(whole, label);
    uint32_t *size = sw_new0(uint32_t, m->count, error);
    if (!size)
        return NULL;
    uint32_t largest = 0, last = m->count - 1;
    for (uint32_t v = 0; v < whole->node_count; v++)
        if (++size[label[v]] > size[largest])
            largest = label[v];
    memset(size, 0, m->count * sizeof *size);
    for (uint32_t v = 0; v < layers->node_count; v++) {
        uint32_t c = m->place[v] == SW_NO_NODE ? SW_NO_NODE : label[m->place[v]];
        m->component_of[v] = c = c == largest ? last : c == last ? largest : c;
        if (c != SW_NO_NODE)
            m->place[v] = size[c]++;
    }
    return size;
}

/* `renumbered` receives the graph's number of each member. */
static bool build(sw_component *c, const sw_edge *edges, size_t count, uint32_t size,
                  uint32_t *renumbered, GError **error)
{
    for (size_t e = 0; e < count; e++)
        c->scale = MAX(c->scale, edges[e].weight);
    c->graph = sw_graph_from_edges(edges, count, size, renumbered, error);
    c->system = c->graph ? sw_system_new(c->graph, (sw_kernel){SW_KERNEL_HEAT, 1}, error) : NULL;
    c->node = c->system ? sw_new(uint32_t, size, error) : NULL;
    return c->node != NULL;
}

static bool build_all(sw_mixture *m, const sw_layers *layers, double alpha, const uint32_t *size,
                      GError **error)
{
    g_autofree sw_keyed *order = sw_new(sw_keyed, 2 * layers->edge_count, error);
    g_autofree sw_edge *edges = sw_new(sw_edge, layers->edge_count, error);
    g_autofree uint32_t *renumbered = sw_new(uint32_t, layers->node_count, error);
    g_autofree uint32_t *first = sw_new0(uint32_t, m->count + 1, error);
    if (!order || !edges || !renumbered || !first)
        return false;
    size_t count = 0;
    for (uint32_t e = 0; e < layers->edge_count; e++)
        if (mixed_weight(&layers->edges[e], alpha) > 0)
            order[count++] = (sw_keyed){e, m->component_of[layers->edges[e].a]};
    sw_sort_keyed(order, count, order + count);
    size_t at = 0;
    for (uint32_t c = 0; c < m->count; c++) {
        size_t own = 0;
        for (; at < count && order[at].key == c; at++) {
            const sw_layer_edge *e = &layers->edges[order[at].id];
            edges[own++] = (sw_edge){m->place[e->a], m->place[e->b], mixed_weight(e, alpha)};
        }
        if (!build(&m->components[c], edges, own, size[c], renumbered + first[c], error))
            return false;
        first[c + 1] = first[c] + size[c];
    }
    for (uint32_t v = 0; v < layers->node_count; v++) {
        uint32_t c = m->component_of[v];
        if (c != SW_NO_NODE) {
            m->place[v] = renumbered[first[c] + m->place[v]];
            m->components[c].node[m->place[v]] = v;
        }
    }
    return true;
}

sw_mixture *sw_mixture_new(const sw_layers *layers, double alpha, GError **error)
{
    g_autoptr(sw_mixture) m = g_new0(sw_mixture, 1);
    m->component_of = sw_new(uint32_t, layers->node_count, error);
    m->place = sw_new(uint32_t, layers->node_count, error);
    if (!m->component_of || !m->place)
        return NULL;
    g_autofree uint32_t *size = find_components(m, layers, alpha, error);
    m->components = size ? sw_new0(sw_component, m->count, error) : NULL;
    return m->components && build_all(m, layers, alpha, size, error) ? g_steal_pointer(&m) : NULL;
}
