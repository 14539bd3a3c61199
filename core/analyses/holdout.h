/* How well the other seeds find one that was left out. */
#pragma once

#include "core/null/statistics.h"

/* T y of `rest`, which is `whole` without the seed at `node`, from `applied`, that of `whole`. It
 * reads one stored row. Leaves `out` NULL where the subtraction would not be as good as a sum. */
bool sw_holdout_subtract(sw_matrix *matrix, const sw_model *whole, const double *applied,
                         const sw_model *rest, uint32_t node, double **out, GError **error);

/* The rank of `node` by its value, among itself and the candidates (NULL for all) that are not the
 * model's seeds; `ranked` is their number. Ties share their mean rank, and NaN comes last. */
double sw_holdout_rank(const sw_model *model, const bool *candidates, const double *values,
                       uint32_t node, size_t *ranked);

typedef struct {
    double auc, median_rank; /* NaN where there is no rank, or nothing to rank against */
} sw_recovery;

/* Of `count` ranks, each among `ranked` nodes. It sorts them. */
sw_recovery sw_holdout_summarise(double *ranks, size_t count, size_t ranked);
