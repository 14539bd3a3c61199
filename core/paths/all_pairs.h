/* Betweenness over all pairs of nodes, by hops. Each takes O(nodes × edges), asks for admission,
 * gives the same result on any number of threads, and fails with SW_ERROR_LIMIT if the paths are
 * too many to count. */
#pragma once

#include "core/null/model.h"

/* Writes Σ σ_st(v)/σ_st over ordered pairs of nodes other than v: twice the usual betweenness of an
 * undirected graph. */
bool sw_all_pairs_betweenness(const sw_graph *graph, const sw_control *control, double *score,
                              GError **error);

/* Writes the mean set betweenness under a model: the same sum, with each pair weighted by the
 * chance that both are drawn (the paper's Theorem 4). */
bool sw_all_pairs_expected(const sw_model *model, const sw_control *control, double *expected,
                           GError **error);
