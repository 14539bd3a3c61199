/* The scale-aware measures of one component, from its kernel at one scale. */
#pragma once

#include "core/topology/grid.h"
#include "core/topology/layers.h"

/* A pair within the component, by its graph's numbers, and its place in the caller's list. */
typedef struct {
    uint32_t a, b, item;
} sw_placed_pair;

typedef struct {
    const sw_component *component;
    size_t node_count; /* of the layers */
    const sw_placed_pair *pairs;
    size_t pair_count;
    double *kernel, *spare[2]; /* dense matrices of doubles, all overwritten */
    double *measures;          /* receives the component's nodes: [measure][node of the layers] */
    sw_link *links;            /* receives its pairs, by their items */
} sw_measuring;

bool sw_measures_take(const sw_measuring *job, const sw_control *control, GError **error);

/* The estimated processor time, with AVX-512. */
double sw_measures_seconds(size_t node_count, size_t pair_count);
