#include "cli/table.h"

#include "cli/command.h"

#include <math.h>

typedef struct {
    bool numeric;
    int width;
} column;

/* A gene may be called 2310009E13 or 1.10, and must stay so. */
static bool holds_names(const char *heading)
{
    const char *const headings[] = {"node", "id", "input", "name", "set", "seed", NULL};
    return g_strv_contains(headings, heading);
}

static bool is_number(const char *cell)
{
    char *end;
    g_ascii_strtod(cell, &end);
    return *end == '\0' || g_str_equal(cell, "NA");
}

static void shorten(char **cell)
{
    if (!strpbrk(*cell, ".e"))
        return;
    double value = g_ascii_strtod(*cell, NULL), size = fabs(value);
    g_free(*cell);
    *cell = g_strdup_printf(size >= 99.95                ? "%.0f"
                            : size >= 0.001 || size == 0 ? "%#.3g"
                                                         : "%.2e",
                            value);
}

static int width_of(const char *cell)
{
    int width = 0;
    for (const char *c = cell; *c; c = g_utf8_next_char(c)) {
        gunichar character = g_utf8_get_char(c);
        width += g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
    }
    return width;
}

/* Rewrites the numbers of column `c`. Every row has at least c + 1 cells. */
static column fit_column(char ***rows, guint row_count, guint c)
{
    column fit = {.numeric = !holds_names(rows[0][c])};
    for (guint r = 1; r < row_count; r++)
        fit.numeric = fit.numeric && is_number(rows[r][c]);
    for (guint r = 0; r < row_count; r++) {
        if (fit.numeric && r > 0)
            shorten(&rows[r][c]);
        fit.width = MAX(fit.width, width_of(rows[r][c]));
    }
    return fit;
}

void sw_table_align(GString *text, const char *tsv, size_t length)
{
    g_autofree char *printable = sw_command_printable(tsv, (gssize)length);
    g_autoptr(GPtrArray) table = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    guint column_count = G_MAXUINT;
    char *place;
    for (char *line = strtok_r(printable, "\n", &place); line;
         line = strtok_r(NULL, "\n", &place)) {
        char **cells = g_strsplit(line, "\t", -1);
        column_count = MIN(column_count, g_strv_length(cells));
        g_ptr_array_add(table, cells);
    }
    if (table->len == 0)
        return;
    char ***rows = (char ***)table->pdata;
    g_autofree column *columns = g_new(column, column_count);
    for (guint c = 0; c < column_count; c++)
        columns[c] = fit_column(rows, table->len, c);

    for (guint r = 0; r < table->len; r++)
        for (guint c = 0; c < column_count; c++) {
            int gap = columns[c].width - width_of(rows[r][c]);
            bool right = columns[c].numeric, last = c + 1 == column_count;
            g_string_append_printf(text, "%*s%s%*s%s", right ? gap : 0, "", rows[r][c],
                                   right || last ? 0 : gap, "", last ? "\n" : "  ");
        }
}
