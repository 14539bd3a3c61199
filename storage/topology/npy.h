/* NumPy's .npy format, version 1.0: a matrix of float32, column after column. */
#pragma once

#include "core/topology/features.h"
#include "storage/topology/output.h"

bool sw_npy_write(sw_output *output, const sw_features *features, const sw_control *control,
                  GError **error);
