/* The layouts that need few words. */
#include "storage/formats/layouts/layout.h"

static const sw_layout string_download = {
    .name = "string",
    .label = "STRING links",
    .headings = {"protein1", "protein2", "combinedscore"},
    .telltale = SW_COLUMN_WEIGHT,
    .row = sw_edge_list_row,
};

const sw_layout *const sw_layouts[] = {&string_download, NULL};
