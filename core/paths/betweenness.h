/* Set betweenness: Σ σ_st(v)/σ_st over ordered pairs of distinct seeds, both other than v. */
#pragma once

#include "core/null/statistics.h"
#include "core/paths/hops.h"

/* Scores every node. The paper's null adds the exact mean, and its draws add sd (about that mean),
 * z, p and q. The result depends neither on `pairs`, which may be NULL, nor on the number of
 * threads. Fails with SW_ERROR_LIMIT if the paths are too many to count. */
sw_statistics *sw_statistics_betweenness(const sw_model *model, const sw_pairs *pairs,
                                         const sw_test *test, const sw_control *control,
                                         GError **error);
