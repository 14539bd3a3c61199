/* Monte Carlo for a linear measure, on any source of rows. */
#pragma once

#include "core/null/statistics.h"

/* Fills in the statistics from the scores, all in T and the model's weights. */
bool sw_sampled_test(sw_matrix *matrix, const sw_model *model, const sw_test *test,
                     sw_statistics *statistics, GError **error);
