/* A table for people to read. */
#pragma once

#include <glib.h>

/* Appends TSV with a header line as aligned columns, with fractions cut to three digits. */
void sw_table_align(GString *text, const char *tsv, size_t length);
