#include "core/learning/data.h"

const char *const sw_family_names[SW_FAMILIES] = {"scale_aware", "standard", "both", "kernel"};

sw_column_state sw_column_survey(sw_column *column, size_t rows)
{
    sw_extent extent = SW_VECTOR(sw_values_survey)(column->values, rows);
    column->ceiling = extent.largest + 1;
    return extent.invalid  ? SW_COLUMN_INVALID
           : extent.varies ? SW_COLUMN_VARIES
                           : SW_COLUMN_CONSTANT;
}

sw_scale sw_column_standardise(const sw_column *column, const uint32_t *rows, size_t count,
                               float *out)
{
    SW_VECTOR(sw_values_gather)(column->values, column->ceiling, rows, count, out);
    sw_scale scale = SW_VECTOR(sw_values_scale)(out, count);
    SW_VECTOR(sw_values_standardise)(scale, out, count);
    return scale;
}

void sw_column_gather(const sw_column *column, sw_scale scale, const uint32_t *rows, size_t count,
                      float *out)
{
    SW_VECTOR(sw_values_gather)(column->values, column->ceiling, rows, count, out);
    SW_VECTOR(sw_values_standardise)(scale, out, count);
}
