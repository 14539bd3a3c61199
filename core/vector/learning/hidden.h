/* A hidden layer of sigmoid units, and the ridge regression on it.
 *
 * A row of the layer has a constant in lane 0, its units after that, and then the label, so that
 * one matrix of moments holds all the normal equations. Every lane is a sigmoid less 1/2. */
#pragma once

#include "core/vector/dispatch.h"

#include <stdint.h>

/* The two sizes of layer, and their lanes with padding. A narrow layer has two inputs. */
enum { SW_UNITS = 100, SW_WIDTH = 112, SW_NARROW_UNITS = 14, SW_NARROW_WIDTH = 16 };

/* A lane's sum in row r is base[r * base_step + lane] + Σ x[i][r] weights[i * width + lane]. */
typedef struct {
    size_t units;
    const float *base;
    size_t base_step, inputs;
    const float *const *x;
    const float *weights;
} sw_hidden;

/* Adds the moments of rows [from, to) to the upper triangle of a width × width matrix. */
SW_VECTOR_DECLARE(void, sw_hidden_moments, const sw_hidden *, const uint8_t *label, size_t from,
                  size_t to, double *moments);

/* Solves for the output weights with a ridge of 1 on the units, and overwrites the moments. Returns
 * the penalised sum of squared residuals. `output` takes a row of lanes, or is NULL. */
SW_VECTOR_DECLARE(double, sw_hidden_solve, size_t units, double *moments, float *output);

/* Writes score[from .. to) of a layer of SW_UNITS, on the labels' scale of 0 to 1. */
SW_VECTOR_DECLARE(void, sw_hidden_score, const sw_hidden *, const float *output, size_t from,
                  size_t to, float *score);
