/* Which clusters hold more of a class than its share. */
#pragma once

#include "core/learning/data.h"

/* The chance of at least so many successes; never below 1e-300. */
double sw_binomial_p(size_t successes, size_t trials, double chance);

typedef struct {
    const uint32_t *rows;    /* of the features, for each point; rising */
    const uint32_t *cluster; /* of each point */
    size_t count, cluster_count;
} sw_clustering;

typedef struct {
    uint32_t cluster, class;
    size_t size, members; /* of the cluster, and of both */
    double expected;
    double log_odds;       /* natural, against the rest of the map, with 1/2 added to each count */
    double p, corrected_p; /* binomial; times the number of clusters and classes */
    bool enriched;         /* corrected_p < 0.01 and log_odds > 1 */
} sw_enrichment;

/* An sw_enrichment for each cluster and class that share a point, by cluster and then class. */
GArray *sw_enrichment_test(const sw_clustering *clustering, const sw_class *classes,
                           size_t class_count);
