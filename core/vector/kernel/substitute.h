/* Solving a panel with a Cholesky factor whose dense trailing block has been inverted. */
#pragma once

#include "core/vector/rows.h"

/* A = L Lᵀ, where the first `lead` columns of L are sparse, and `inverse` is the trailing block of
 * A⁻¹. A is an M-matrix, so every number here is positive and nothing cancels, even in float. */
typedef struct {
    size_t size, lead;
    size_t *start;     /* column j of L is below[start[j] .. start[j + 1]) */
    sw_cell *below;    /* -L[i,j] / L[j,j], for i > j */
    float *reciprocal; /* 1 / L[j,j]² */
    float *inverse;    /* (size - lead)², by rows */
} sw_factor;

/* Overwrites the panel x with A⁻¹ x. `scratch` has room for a panel of size - lead nodes. */
SW_VECTOR_DECLARE(void, sw_substitute, const sw_factor *factor, float *x, float *scratch);
