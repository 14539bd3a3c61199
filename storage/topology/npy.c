#include "storage/topology/npy.h"

#include "core/alloc.h"

static bool write_header(sw_output *output, size_t rows, size_t columns, GError **error)
{
    enum { BYTES = 128, PREFIX_BYTES = 10 }; /* the data start on a multiple of 64 */
    char header[BYTES + 1] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, BYTES - PREFIX_BYTES, 0};
    g_autofree char *fields =
        g_strdup_printf("{'descr': '%cf4', 'fortran_order': True, 'shape': (%zu, %zu), }",
                        G_BYTE_ORDER == G_LITTLE_ENDIAN ? '<' : '>', rows, columns);
    g_snprintf(header + PREFIX_BYTES, sizeof header - PREFIX_BYTES, "%-*s\n",
               BYTES - PREFIX_BYTES - 1, fields);
    return sw_output_write(output, header, BYTES, error);
}

typedef struct {
    sw_output *output;
    const sw_features *features;
    size_t rows;
    float *columns; /* one for each worker */
} job;

static bool fill_column(void *data, size_t column, int worker, G_GNUC_UNUSED GError **error)
{
    const job *j = data;
    sw_feature feature = sw_features_describe(j->features, column);
    for (size_t row = 0; row < j->rows; row++)
        j->columns[(size_t)worker * j->rows + row] =
            (float)sw_features_get(j->features, &feature, row);
    return true;
}

static bool write_column(void *data, G_GNUC_UNUSED size_t column, int worker, GError **error)
{
    const job *j = data;
    return sw_output_write(j->output, j->columns + (size_t)worker * j->rows,
                           j->rows * sizeof(float), error);
}

bool sw_npy_write(sw_output *output, const sw_features *features, const sw_control *control,
                  GError **error)
{
    size_t rows = sw_features_rows(features), count = sw_features_columns(features);
    g_autofree float *columns = sw_new(float, (rows * (size_t)control->threads), error);
    sw_loop loop = {"writing", count, fill_column, write_column,
                    &(job){output, features, rows, columns}};
    return columns && write_header(output, rows, count, error) &&
           sw_control_run(control, &loop, error);
}
