/* Principal components. */
#pragma once

#include "core/control.h"
#include "core/learning/data.h"

enum { SW_MOST_MAPPED_FEATURES = 10000 };

/* The eigenvectors of the `wanted` largest eigenvalues, largest first, as [vector][entry]. The
 * symmetric matrix is read where row <= column, and is overwritten. Free them with g_free. */
float *sw_leading_vectors(float *matrix, size_t side, size_t wanted, GError **error);

/* The standardised features of `rows` on their first `dimensions` components, as [row][dimension].
 * The axes come from at most 20,000 evenly spaced rows. Free it with g_free. */
float *sw_principal_components(sw_columns features, const uint32_t *rows, size_t count,
                               size_t dimensions, const sw_control *control, GError **error);
