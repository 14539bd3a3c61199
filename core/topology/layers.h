/* One or two networks over the same nodes, and their mixtures (1 - α) first + α second. */
#pragma once

#include "core/kernel/system.h"

typedef struct {
    uint32_t a, b;
    double weight[2]; /* in each layer; 0 where it has no such edge */
} sw_layer_edge;

typedef struct {
    uint32_t node_count, layer_count;
    size_t edge_count;
    const sw_layer_edge *edges; /* no loops and no repeats */
} sw_layers;

typedef struct {
    uint32_t a, b;
} sw_pair;

/* The graph of a mixture, as sw_graph_from_edges makes it: `place` receives each node's number in
 * it, or SW_NO_NODE for a node without edges at this α. */
sw_graph *sw_layers_graph(const sw_layers *layers, double alpha, uint32_t *place, GError **error);

typedef struct {
    sw_graph *graph;
    double scale;      /* the mixture's weights are the graph's times this */
    sw_system *system; /* the graph's heat kernel at time 1 */
    uint32_t *node;    /* of the layers, for each of the graph's */
} sw_component;

/* A mixture in its connected components, of which the last is the largest. */
typedef struct {
    uint32_t count;
    sw_component *components;
    uint32_t *component_of; /* SW_NO_NODE for an isolated node */
    uint32_t *place;        /* each node's number in its component's graph */
} sw_mixture;

/* O(nodes + edges). */
sw_mixture *sw_mixture_new(const sw_layers *layers, double alpha, GError **error);

void sw_mixture_free(sw_mixture *mixture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_mixture, sw_mixture_free)

/* The component that holds both nodes of a pair, or SW_NO_NODE. */
static inline uint32_t sw_mixture_holder(const sw_mixture *mixture, sw_pair pair)
{
    uint32_t holder = mixture->component_of[pair.a];
    return holder == mixture->component_of[pair.b] ? holder : SW_NO_NODE;
}
