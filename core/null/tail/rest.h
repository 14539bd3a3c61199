/* The rest of a score: all that its listed contributors leave, as one shifted gamma variable. */
#pragma once

#include "core/null/tail/weights.h"

/* Signs are turned so that the upper tail is wanted. */
typedef struct {
    double mean, sd, skew;
    double jump; /* about the most that one member adds to it */
} sw_rest;

/* `sign` is -1 for a lower tail, and `least_sd` keeps a rest that does not vary from dividing by 0.
 */
sw_rest sw_rest_of(const sw_weights *weights, double sign, double mean, double variance,
                   double jump, double least_sd);

/* A value that the rest all but always reaches. */
double sw_rest_floor(const sw_rest *rest);

/* tail[j] = the chance that the rest reaches first + j step, or 0 below 1e-36. `count` is a
 * multiple of SW_LANES, and `observed` is the whole score. */
void sw_rest_fill(const sw_rest *rest, double observed, size_t count, double first, double step,
                  double *tail);

/* The chance that it reaches one value far above its mean, down to 1e-300. */
double sw_rest_far_tail(const sw_rest *rest, double value);
