/* Loops over whole rows. Every `stride` comes from sw_stride. */
#pragma once

#include "core/sort.h"
#include "core/vector/dispatch.h"

/* One entry of a sparse row. */
typedef struct {
    uint32_t node;
    float value;
} sw_cell;

/* sum += Σ weight[r] rows[r], in double so that long lists keep the rows' precision. */
SW_VECTOR_DECLARE(void, sw_rows_add, size_t stride, const float *const *rows, const double *weight,
                  size_t count, double *sum);

/* The same, and squares += Σ (weight[r] rows[r])². Rows are added strictly in turn, so the result
 * does not depend on how a list is cut into calls. */
SW_VECTOR_DECLARE(void, sw_rows_add_squares, size_t stride, const float *const *rows,
                  const double *weight, size_t count, double *sum, double *squares);

/* Σ row[nodes[k]] (a x[k] + b y[k]) over k < count. */
SW_VECTOR_DECLARE(double, sw_rows_pick, const float *row, const uint32_t *nodes, size_t count,
                  double a, const float *x, double b, const float *y);

/* Between SW_LANES rows and a panel of `stride` nodes. */
SW_VECTOR_DECLARE(void, sw_rows_to_panel, size_t stride, const float *const *rows, float *panel);
SW_VECTOR_DECLARE(void, sw_rows_from_panel, size_t stride, const float *panel, float *const *rows);

/* Values this close, relative to their size, count as tied: they differ by rounding alone. */
#define SW_TIE 1e-6f

/* Collects, in node order, a short list of the positive row[v] * scale[v] that holds the `k`
 * largest and their ties. A key is the product's bits inverted, so rising keys are falling values.
 * `found` has room for `stride` items and `scratch` for `stride` floats. */
SW_VECTOR_DECLARE(size_t, sw_rows_shortlist, size_t stride, const float *row, const float *scale,
                  size_t k, sw_keyed *found, float *scratch);
