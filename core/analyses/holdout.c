#include "core/analyses/holdout.h"

#include "core/alloc.h"

#include <math.h>
#include <stdlib.h>

bool sw_holdout_subtract(sw_matrix *matrix, const sw_model *whole, const double *applied,
                         const sw_model *rest, uint32_t node, double **out, GError **error)
{
    g_autofree double *part = sw_new(double, sw_stride(matrix->graph->node_count), error);
    if (!part || !sw_matrix_apply(matrix, &whole->seeds[whole->seed_of[node]], 1, part, error))
        return false;
    if (!(fabs(applied[node] - part[node]) > 1e-6 * fabs(part[node])))
        return true;
    double scale = whole->unit / rest->unit;
    for (size_t v = 0; v < matrix->graph->node_count; v++)
        part[v] = (applied[v] - part[v]) * scale;
    *out = g_steal_pointer(&part);
    return true;
}

static double evidence(const sw_model *model, double value)
{
    return isnan(value) ? -DBL_MAX : sw_directed(model, value);
}

double sw_holdout_rank(const sw_model *model, const bool *candidates, const double *values,
                       uint32_t node, size_t *ranked)
{
    double own = evidence(model, values[node]), tie = SW_TIE * fabs(own);
    size_t rivals = 0, above = 0, below = 0;
    for (uint32_t v = 0; v < model->graph->node_count; v++) {
        bool rival = v != node && model->seed_of[v] == SW_NO_NODE && (!candidates || candidates[v]);
        double x = evidence(model, values[v]);
        rivals += rival;
        above += rival & (x > own + tie);
        below += rival & (x < own - tie);
    }
    *ranked = rivals + 1;
    return 1 + (double)above + (double)(rivals - above - below) / 2;
}

static int by_value(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

sw_recovery sw_holdout_summarise(double *ranks, size_t count, size_t ranked)
{
    double mean = 0;
    for (size_t i = 0; i < count; i++)
        mean += ranks[i];
    mean /= (double)count;
    if (isnan(mean))
        return (sw_recovery){NAN, NAN};
    qsort(ranks, count, sizeof *ranks, by_value);
    return (sw_recovery){ranked > 1 ? 1 - (mean - 1) / (double)(ranked - 1) : (double)NAN,
                         (ranks[(count - 1) / 2] + ranks[count / 2]) / 2};
}
