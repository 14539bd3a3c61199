/* Running sums (see stored.h) over a list of rows. */
#pragma once

#include "core/rows/matrix.h"

/* Row i of the table adds nodes[cuts[i - 1] .. cuts[i]) to bases[i], or if `bases` is NULL to row
 * i - 1. The cuts rise, from above 0. Rows are added strictly in turn, so no sum depends on where
 * the cuts are. Call sw_matrix_expect_rows first. */
GBytes *sw_running_sums(sw_matrix *matrix, const uint32_t *nodes, const GArray *cuts,
                        const double *const *bases, GError **error);
