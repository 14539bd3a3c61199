/* A linear measure is data: K = factor D^(target_power / 2) S D^(seed_power / 2), where S is a
 * symmetric kernel and K[v,u] is what seed u gives node v. */
#pragma once

#include "core/graph.h"

typedef enum {
    SW_KERNEL_WALK,      /* r (I - (1 - r) D^-½ W D^-½)⁻¹ */
    SW_KERNEL_LAPLACIAN, /* (γ I + L)⁻¹ */
    SW_KERNEL_HEAT,      /* exp(-t L) */
} sw_kernel_kind;

typedef struct {
    sw_kernel_kind kind;
    double parameter; /* r, γ or t */
} sw_kernel;

typedef struct {
    const char *name;
    const char *parameter; /* "restart", "gamma" or "time" */
    double default_value;
    sw_kernel_kind kind;
    int target_power, seed_power; /* -1, 0 or 1 */
    bool normalised;              /* the seed weights are divided by Σ|y| */
    bool by_gamma;                /* a walk at r = γ / (1 + γ), divided by γ */
} sw_measure;

/* NULL for an unknown name. */
const sw_measure *sw_measure_find(const char *name);

/* The measure whose name a kernel goes by: rwr, laplacian or heat. */
const sw_measure *sw_measure_of_kernel(sw_kernel_kind kind);

/* Between a measure's own parameter and its kernel's. */
sw_kernel sw_measure_kernel(const sw_measure *measure, double value);
double sw_measure_value(const sw_measure *measure, sw_kernel kernel);

double sw_measure_factor(const sw_measure *measure, sw_kernel kernel);

/* Equal but for the rounding of a parameter's decimal form. */
bool sw_kernel_equal(sw_kernel a, sw_kernel b);

/* The measures of a kernel use the seed powers from minus this to this. */
static inline int sw_kernel_power_reach(sw_kernel_kind kind)
{
    return kind == SW_KERNEL_WALK;
}

/* d^(power / 2) */
static inline double sw_degree_power(const sw_graph *graph, size_t node, int power)
{
    return power == 0 ? 1 : power > 0 ? graph->root[node] : 1 / graph->root[node];
}
