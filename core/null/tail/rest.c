#include "core/null/tail/rest.h"

#include "core/null/tail/tail.h"
#include "core/vector/null.h"

#include <math.h>

/* The range in which the cube root of a gamma variable is nearly normal, and float follows it. */
static const double LEAST_SKEW = 0.02, MOST_SKEW = 6;

sw_rest sw_rest_of(const sw_weights *weights, double sign, double mean, double variance,
                   double jump, double least_sd)
{
    bool two_sided = weights->model->two_sided;
    sw_rest rest = {sign * mean, MAX(sqrt(MAX(variance, 0)), least_sd), 0, jump};
    /* A sum of rare jumps has a skewness of about their size over its sd. */
    double skew = 0.7 * jump * sign * weights->skew / rest.sd;
    if (skew > MOST_SKEW) /* what the formula cannot take as skewness, it takes as spread */
        rest.sd *= skew / MOST_SKEW;
    if (!two_sided && mean > 0) /* and it is never below 0 */
        skew = MAX(skew, 2 * rest.sd / mean);
    rest.skew = CLAMP(skew, LEAST_SKEW, MOST_SKEW);
    if (!two_sided)
        rest.mean = MAX(mean, 2 * rest.sd / rest.skew);
    return rest;
}

double sw_rest_floor(const sw_rest *rest)
{
    return rest->mean - rest->sd * MIN(5, 2 / rest->skew);
}

void sw_rest_fill(const sw_rest *rest, double observed, size_t count, double first, double step,
                  double *tail)
{
    double z = (first - rest->mean) / rest->sd, rise = step / rest->sd;
    SW_VECTOR(sw_null_gamma_tail)(count, z, rise, rest->skew, tail);
    /* Where a few members of a lumpy rest make the whole score, no smooth curve can be trusted. */
    for (size_t j = 0; rest->skew > 2 && observed < 6 * rest->jump && j < count; j++)
        tail[j] = sw_tail_bound(z + (double)j * rise, false);
}

double sw_rest_far_tail(const sw_rest *rest, double value)
{
    double z = (value - rest->mean) / rest->sd, skew = rest->skew;
    return erfc((6 / skew * (cbrt(1 + skew * z / 2) - 1) + skew / 6) * M_SQRT1_2) / 2;
}
