#include "cli/topology/tsv.h"

enum { LINES_A_TASK = 4096 };

typedef struct {
    sw_tsv tsv;
    sw_output *output;
    GPtrArray *texts; /* a GString for each worker */
} stream;

static bool format_piece(void *data, size_t piece, int worker, G_GNUC_UNUSED GError **error)
{
    const stream *s = data;
    GString *text = g_string_truncate(s->texts->pdata[worker], 0);
    if (piece == 0)
        sw_sheet_write(text, true, 0, s->tsv.row, s->tsv.data);
    for (size_t i = piece * LINES_A_TASK; i < MIN(s->tsv.count, (piece + 1) * LINES_A_TASK); i++) {
        s->tsv.row(&(sw_sheet){.out = text, .tsv = true}, i, s->tsv.data);
        g_string_append_c(text, '\n');
    }
    return true;
}

static bool write_piece(void *data, G_GNUC_UNUSED size_t piece, int worker, GError **error)
{
    const stream *s = data;
    const GString *text = s->texts->pdata[worker];
    return sw_output_write(s->output, text->str, text->len, error);
}

static void free_text(void *text)
{
    g_string_free(text, true);
}

bool sw_tsv_write(sw_output *output, sw_tsv tsv, const sw_control *control, GError **error)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(free_text);
    for (int worker = 0; worker < control->threads; worker++)
        g_ptr_array_add(texts, g_string_new(NULL));
    /* Even without rows there is one piece, for the header. */
    sw_loop loop = {"writing", tsv.count / LINES_A_TASK + 1, format_piece, write_piece,
                    &(stream){tsv, output, texts}};
    return sw_control_run(control, &loop, error);
}

bool sw_tsv_save(const char *path, sw_tsv tsv, const sw_control *control, GError **error)
{
    sw_control quiet = {.threads = control->threads}; /* a bar would cut into the lines */
    g_autoptr(sw_output) output = sw_output_open(path, error);
    return output && sw_tsv_write(output, tsv, path ? control : &quiet, error) &&
           sw_output_commit(output, error);
}
