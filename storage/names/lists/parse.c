/* Reads a pasted list: names, or lines of a name and its weight. */
#include "storage/names/list.h"

#include "storage/formats/text/table.h"

#include <math.h>
#include <string.h>

sw_list *sw_list_parse(const sw_names *names, const char *text, size_t length,
                       G_GNUC_UNUSED const sw_table_options *options, GError **error)
{
    g_autoptr(sw_list) list = sw_list_new(names);
    g_autoptr(sw_source) source = sw_source_from_text(NULL, text, length);
    g_autoptr(sw_sample) sample = sw_sample_take(source, 0);
    bool weighted = sample->width == 2 && sw_sample_numbers(sample, 0, 1) == 1;
    g_auto(sw_table) table = {.source = source, .delimiter = sample->delimiter};
    while (sw_table_next(&table)) {
        const sw_row *row = &table.row;
        double weight;
        if (row->comment)
            continue;
        if (!weighted) {
            for (size_t i = 0; i < row->count; i++)
                if (*row->field[i])
                    sw_list_add(list, row->field[i], NULL);
        } else if (sw_cell_number(sw_row_get(row, 1), sample->decimal_comma, &weight) &&
                   isfinite(weight)) {
            sw_list_add(list, row->field[0], &weight);
        } else {
            sw_source_fail(source, row->line, error, SW_ERROR_INPUT, "the weight is not a number");
            return NULL;
        }
    }
    return sw_table_finish(&table, error) ? g_steal_pointer(&list) : NULL;
}
