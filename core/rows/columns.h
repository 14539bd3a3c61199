/* Top-K rows turned around. Truncation breaks the kernel's symmetry, so what a target receives is
 * no longer its own row. Only matrix.c needs this. */
#pragma once

#include "core/rows/matrix.h"

/* From the cache, or by two passes over all top-K rows. */
GBytes *sw_columns_get(sw_matrix *matrix, GError **error);

/* These read `matrix->columns`. */

/* Every T[target,u] that is not 0, falling, without the target itself. */
const sw_cell *sw_columns_cells(const sw_matrix *matrix, uint32_t target, size_t *count);
const float *sw_columns_diagonal(const sw_matrix *matrix);
void sw_columns_panel(const sw_matrix *matrix, const uint32_t *targets, size_t count, float *panel);
