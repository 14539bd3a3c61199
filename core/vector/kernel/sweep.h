/* One product with the adjacency matrix: the step of every iterative method. */
#pragma once

#include "core/graph.h"
#include "core/vector/dispatch.h"

/* A = diag(gain) W + diag(keep). */
typedef struct {
    const sw_graph *graph;
    const double *gain, *keep;
    const float *float_weight; /* the graph's weights, if it has any, for sw_sweep_floats */
} sw_operator;

#define SW_NARROW_LANES ((size_t)4)

/* out = factor A x - out, on one column of doubles, a panel of SW_NARROW_LANES doubles, or a panel
 * of doubles or of floats. */
typedef void sw_sweep(const sw_operator *a, double factor, const void *x, void *out);
SW_VECTOR_DECLARE(void, sw_sweep_column, const sw_operator *, double, const void *, void *);
SW_VECTOR_DECLARE(void, sw_sweep_narrow, const sw_operator *, double, const void *, void *);
SW_VECTOR_DECLARE(void, sw_sweep_doubles, const sw_operator *, double, const void *, void *);
SW_VECTOR_DECLARE(void, sw_sweep_floats, const sw_operator *, double, const void *, void *);

/* The nodes within some hops of a panel's pulses, outside which its buffers are 0. */
typedef struct {
    uint32_t *nodes;
    bool *inside;       /* for each node */
    size_t count, ends; /* of the nodes, and of their edges */
} sw_ball;

static inline void sw_ball_add(sw_ball *ball, const sw_graph *graph, uint32_t node)
{
    if (ball->inside[node])
        return;
    ball->inside[node] = true;
    ball->nodes[ball->count++] = node;
    ball->ends += sw_graph_degree(graph, node);
}

/* sw_sweep_floats in the time of the ball's edges alone. The ball grows by one hop. */
SW_VECTOR_DECLARE(void, sw_sweep_ball, const sw_operator *a, double factor, const float *x,
                  float *out, sw_ball *ball);
