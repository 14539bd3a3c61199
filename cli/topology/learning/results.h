/* Results as TSV files, and as one page that holds its own data, script and styles. */
#pragma once

#include "core/learning/tally.h"
#include "server/api/reply/sheet.h"
#include "storage/learning/dataset.h"

typedef struct {
    size_t count;
    sw_sheet_row row;
    const void *data;
} sw_result_table;

/* NULL is standard output. */
bool sw_result_write(const char *path, sw_result_table table, GError **error);

/* The cells that name a row of the dataset. */
void sw_result_row(sw_sheet *sheet, const sw_dataset *dataset, size_t row);

/* The cells of a chosen feature. `column` is NULL in a header. */
void sw_result_choice(sw_sheet *sheet, const sw_column *column, sw_tally tally);

/* Starts the JSON of a report with `settings`, which is taken, and the dataset's notes. */
GString *sw_report_start(const char *kind, const sw_dataset *dataset, json_t *settings);

void sw_report_add(GString *report, const char *name, sw_result_table table);

/* Takes `value`. */
void sw_report_add_json(GString *report, const char *name, json_t *value);

bool sw_report_write(const char *path, GString *report, GError **error);
