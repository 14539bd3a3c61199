/* Delimited text as rows of fields: the one splitter for networks, identifiers, sets and lists. */
#pragma once

#include "storage/formats/text/cell.h"
#include "storage/formats/text/source.h"

#define SW_MAX_FIELDS 1000000
#define SW_MAX_TITLE_ROWS 20

/* Fields are trimmed and unquoted. Empty fields at the end are not counted. */
typedef struct {
    char **field;
    size_t count;
    size_t written; /* fields, with the empty ones at the end */
    size_t line;
    bool comment; /* its mark is left in its first field */
} sw_row;

/* Beside "#" and "%", a Markdown fence and Excel's "sep=" count as comments. */
bool sw_line_is_comment(const char *line);

/* A field, or "" for a column that is negative or past the row's end. */
static inline const char *sw_row_get(const sw_row *row, int column)
{
    return column >= 0 && (size_t)column < row->count ? row->field[column] : "";
}

/* The column whose heading is the earliest of `words` (see sw_cell_which), or -1. */
int sw_row_find(const sw_row *row, const char *words);

/* The column that a user means by a heading (in any case, if none is exact) or by a number from 1,
 * or -1. `header` may be NULL. */
int sw_row_choose(const sw_row *header, size_t width, const char *wanted);

/* Makes `header` show a row that outlives it, without a leading "#" and after `shift` empty
 * headings. `header` starts zeroed; free its `field` with g_free. */
void sw_row_set_header(sw_row *header, const sw_row *row, size_t shift);

/* The first fields, for a message. Free it with g_free. */
char *sw_row_describe(const sw_row *row);

typedef struct {
    sw_source *source;
    char delimiter; /* ' ' stands for any run of spaces and tabs */
    bool one_line;  /* rows never span lines, so a quote that is not closed is text */
    sw_row row;     /* valid until the next row is read */
    GError *error;  /* why sw_table_next failed; NULL at the end of the text */
    size_t capacity;
    GString *joined;
} sw_table;

/* Start from {.source, .delimiter}; the source is borrowed. */
void sw_table_clear(sw_table *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sw_table, sw_table_clear)

/* Moves to the next row that is not empty. False at the end and on failure. */
bool sw_table_next(sw_table *table);

/* Whether the rows ended without a failure; otherwise passes it on. */
bool sw_table_finish(sw_table *table, GError **error);

/* The first rows of a source, from which a reader learns how the rest is laid out. */
typedef struct {
    char delimiter;
    bool decimal_comma;
    GPtrArray *rows; /* sw_row, without comments */
    GPtrArray *top; /* sw_row: where a header may be, which is the first rows and the comments among
                       them */
    size_t comments;  /* how many of `top` come before the first row */
    size_t width;     /* the commonest count of fields */
    char *title;      /* from a leading "# title: TEXT"; may be NULL */
    char *first_line; /* the first row as it was written; "" if there is none */
    bool has_tabs;
} sw_sample;

/* Looks ahead without reading. A `delimiter` of 0 is found from the text. Faults are left for the
 * reader to meet. */
sw_sample *sw_sample_take(const sw_source *whole, char delimiter);

void sw_sample_free(sw_sample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_sample, sw_sample_free)

static inline const sw_row *sw_sample_row(const sw_sample *sample, size_t i)
{
    return sample->rows->pdata[i];
}

static inline const sw_row *sw_sample_top(const sw_sample *sample, size_t i)
{
    return sample->top->pdata[i];
}

/* The place in `rows` of the first row below a line. */
size_t sw_sample_row_after(const sw_sample *sample, size_t line);

/* Whether the rows below a header begin with R's row numbers, which get no heading. */
bool sw_sample_is_shifted(const sw_sample *sample, const sw_row *header);

/* The share of numbers among a column's cells that are not missing, from row `first` on. It is
 * -1 if all are missing. */
double sw_sample_numbers(const sw_sample *sample, size_t first, int column);

/* Whether a column holds anything written as an amount, such as 0.5, "1,200" or 85%. */
bool sw_sample_has_quantities(const sw_sample *sample, size_t first, int column);

/* Whether a column's decimal mark is a comma. Where its own cells leave that open, as 1,234 does,
 * the rest of the table decides. */
bool sw_sample_decimal_comma(const sw_sample *sample, int column);
