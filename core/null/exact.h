/* The closed forms: every node's mean, sd, z and p from the stored sums and contributors. */
#pragma once

#include "core/null/statistics.h"

/* Fills them in from the scores, all in T and the model's weights. */
bool sw_exact_test(sw_matrix *matrix, const sw_model *model, const sw_test *test,
                   const sw_start *start, sw_statistics *statistics, GError **error);
