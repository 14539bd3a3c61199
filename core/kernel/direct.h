/* The direct way to a walk or Laplacian kernel: a sparse Cholesky factor whose dense trailing
 * block is inverted. Its cost does not depend on the parameter. All use of CHOLMOD is here. */
#pragma once

#include "core/kernel/series.h"

typedef struct sw_direct sw_direct;

/* Orders the matrix and counts the fill, without factoring. `panel_count` is how many panels will
 * be solved, which decides the size of the dense block. It borrows `system`. */
sw_direct *sw_direct_plan(const sw_system *system, size_t panel_count, GError **error);

void sw_direct_free(sw_direct *direct);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_direct, sw_direct_free)

/* Estimates for factoring and for all the panels. */
double sw_direct_seconds(const sw_direct *direct);
double sw_direct_bytes(const sw_direct *direct);

bool sw_direct_factor(sw_direct *direct, const sw_control *control, GError **error);

size_t sw_direct_scratch_bytes(const sw_direct *direct);

/* panel = S pulses, once factored. Safe from any thread that has its own scratch. */
void sw_direct_panel(const sw_direct *direct, const sw_pulse *pulses, size_t count, float *panel,
                     void *scratch);
