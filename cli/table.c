#include "cli/table.h"

#include "cli/command.h"

#include <math.h>

enum { SHORT_BYTES = 16 };

typedef struct {
    const char *text;
    int width;
} cell;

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

static bool read_number(const char *text, double *value)
{
    char *end;
    *value = g_ascii_strtod(text, &end);
    return *end == '\0' || g_str_equal(text, "NA");
}

static const char *shorten(double value, GStringChunk *texts)
{
    char text[SHORT_BYTES];
    double size = fabs(value);
    g_snprintf(text, sizeof text,
               size >= 1e12                 ? "%.2e"
               : size >= 99.95              ? "%.0f"
               : size >= 0.001 || size == 0 ? "%#.3g"
                                            : "%.2e",
               value);
    return g_string_chunk_insert(texts, text);
}

static int width_of(const char *text)
{
    int width = 0;
    for (const char *c = text; *c; c = g_utf8_next_char(c)) {
        gunichar wide = *c & 0x80 ? g_utf8_get_char(c) : 0;
        width += !wide ? 1 : g_unichar_iszerowidth(wide) ? 0 : g_unichar_iswide(wide) ? 2 : 1;
    }
    return width;
}

/* Shortens the numbers of the column that starts at `top`, and measures its cells. */
static column fit_column(cell *top, size_t row_count, size_t stride, GStringChunk *texts)
{
    column fit = {.numeric = !holds_names(top->text)};
    g_autofree double *values = g_new(double, row_count);
    for (size_t r = 1; fit.numeric && r < row_count; r++)
        fit.numeric = read_number(top[r * stride].text, &values[r]);
    for (size_t r = 0; r < row_count; r++) {
        cell *c = &top[r * stride];
        if (fit.numeric && r > 0 && strpbrk(c->text, ".e"))
            c->text = shorten(values[r], texts);
        c->width = width_of(c->text);
        fit.width = MAX(fit.width, c->width);
    }
    return fit;
}

static void pad(GString *text, int count)
{
    g_string_set_size(text, text->len + (size_t)count);
    memset(text->str + text->len - count, ' ', (size_t)count);
}

void sw_table_align(GString *text, const char *tsv, size_t length)
{
    g_autofree char *printable = sw_command_printable(tsv, (gssize)length);
    g_autoptr(GArray) table = g_array_new(FALSE, FALSE, sizeof(cell));
    size_t column_count = 0;
    for (char *at = printable, *end; (end = strpbrk(at, "\t\n")); at = end + 1) {
        g_array_append_vals(table, &(cell){at, 0}, 1);
        column_count = !column_count && *end == '\n' ? table->len : column_count;
        *end = '\0';
    }
    if (column_count == 0)
        return;
    cell *cells = (cell *)table->data;
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1 << 16);
    g_autofree column *columns = g_new(column, column_count);
    for (size_t c = 0; c < column_count; c++)
        columns[c] = fit_column(cells + c, table->len / column_count, column_count, texts);

    for (size_t i = 0; i < table->len; i++) {
        column fit = columns[i % column_count];
        int gap = fit.width - cells[i].width;
        pad(text, fit.numeric ? gap : 0);
        g_string_append(text, cells[i].text);
        if ((i + 1) % column_count == 0)
            g_string_append_c(text, '\n');
        else
            pad(text, 2 + (fit.numeric ? 0 : gap));
    }
}
