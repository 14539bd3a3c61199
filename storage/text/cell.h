/* What the text of one field means. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Drops white space, including the no-break and zero-width kinds, from both ends of
 * text[0 .. length), in place. Writes a NUL at the new end. */
char *sw_cell_trim(char *text, size_t length);

/* Reads a whole cell as a decimal number, which may be infinite but is never NaN. */
bool sw_cell_number(const char *text, bool decimal_comma, double *value);

bool sw_cell_is_number(const char *text, bool decimal_comma);

/* With either decimal mark. */
bool sw_cell_could_be_number(const char *text);

/* Whether a cell is written as an amount, such as 0.5, "1,200" or 85%. */
bool sw_cell_is_quantity(const char *text);

/* One or more digits, and nothing else. */
bool sw_cell_is_digits(const char *text);

/* Whether a cell is empty, or one of the ways to write that: NA, NaN, #N/A, "-" and so on. */
bool sw_cell_is_missing(const char *text);

/* The same for a name, where "nan" and "null" could be fly genes. */
static inline bool sw_cell_is_nameless(const char *text)
{
    return !g_ascii_islower(*text) && sw_cell_is_missing(text);
}

/* Whether a heading is one of the `words`, which are in lower case and separated by "|". Only
 * letters and digits count, so "Gene.Name" is "genename". Gives the word's place, or -1. */
int sw_cell_which(const char *heading, const char *words);

static inline bool sw_cell_is(const char *heading, const char *words)
{
    return sw_cell_which(heading, words) >= 0;
}
