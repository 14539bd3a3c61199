/* The vector work of conjugate gradients, on one column or on each lane of a panel. */
#pragma once

#include "core/vector/dispatch.h"

typedef enum { SW_COLUMN, SW_FLOAT_PANEL, SW_DOUBLE_PANEL } sw_shape;

/* The four arrays have this shape, and sw_stride nodes, of which the padding is zero. A column has
 * the same scalars in every lane. */
typedef struct {
    sw_shape shape;
    size_t stride;
    const double *metric; /* of each node, in the inner product */
    void *x, *residual, *direction, *image;
    double size[SW_LANES]; /* the residual's square */
    double goal[SW_LANES]; /* a lane that has reached it stays as it is */
} sw_descent;

/* Sets `size` from the residual. */
SW_VECTOR_DECLARE(void, sw_descent_measure, sw_descent *d);

/* One step, where `image` is minus the matrix times `direction`. Both end as the next direction. */
SW_VECTOR_DECLARE(void, sw_descent_step, sw_descent *d);
