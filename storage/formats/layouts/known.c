/* The layouts that need few words. */
#include "storage/formats/layouts/layout.h"

#include "storage/names/spelling.h"

#include <string.h>

enum { OTHER_A = SW_COLUMN_OWN, OTHER_B, MARK };

typedef void (*describer)(sw_catalog *catalog, uint32_t gene, const char *cell);

/* An edge whose ends each have one more column, which is read when a gene is first met. */
static bool described_row(sw_reading *r, sw_plan *plan, const sw_row *row, describer describe,
                          GError **error)
{
    uint32_t known = r->catalog->genes->len;
    if (!sw_edge_list_row(r, plan, row, error))
        return false;
    for (int end = 0; end < 2 && r->catalog->genes->len > known; end++) {
        uint32_t gene = sw_catalog_find(r->catalog, sw_row_get(row, plan->column[end]));
        if (gene != SW_NO_NODE && gene >= known)
            describe(r->catalog, gene, sw_row_get(row, plan->column[OTHER_A + end]));
    }
    return true;
}

static const sw_layout string_download = {
    .name = "string",
    .label = "STRING links",
    .headings = {"protein1", "protein2", "combinedscore"},
    .telltale = SW_COLUMN_WEIGHT,
    .row = sw_edge_list_row,
};

static void add_string_id(sw_catalog *catalog, uint32_t gene, const char *id)
{
    sw_name_buffer bare;
    if (g_strlcpy(bare, id, sizeof bare) >= sizeof bare)
        return;
    sw_name_strip(bare);
    sw_catalog_alias(catalog, gene, bare, SW_RANK_STABLE);
}

static bool string_export_row(sw_reading *r, sw_plan *plan, const sw_row *row, GError **error)
{
    return described_row(r, plan, row, add_string_id, error);
}

static const sw_layout string_export = {
    .name = "string",
    .label = "STRING export",
    .headings = {"node1|preferrednamea", "node2|preferrednameb", "combinedscore|score",
                 "node1stringid|node1externalid|stringida",
                 "node2stringid|node2externalid|stringidb"},
    .telltale = OTHER_A,
    .row = string_export_row,
};

static void set_name(sw_catalog *catalog, uint32_t gene, const char *name)
{
    sw_catalog_gene(catalog, gene)->name = sw_catalog_keep(catalog, name);
}

static bool omnipath_row(sw_reading *r, sw_plan *plan, const sw_row *row, GError **error)
{
    return described_row(r, plan, row, set_name, error);
}

static const sw_layout omnipath = {
    .name = "omnipath",
    .label = "OmniPath",
    .headings = {"source", "target", "weight", "sourcegenesymbol", "targetgenesymbol",
                 "consensusdirection|sourcegenesymbol"},
    .telltale = MARK,
    .row = omnipath_row,
};

static bool fits_hippie(const sw_sample *sample, G_GNUC_UNUSED const char *file_name)
{
    size_t fitting = 0;
    for (size_t r = 0; r < sample->rows->len; r++) {
        const sw_row *row = sw_sample_row(sample, r);
        const char *evidence = sw_row_get(row, 5);
        fitting += g_ascii_isdigit(*sw_row_get(row, 1)) &&
                   (strstr(evidence, "experiments:") || strstr(evidence, "pmids:") ||
                    strstr(evidence, "sources:"));
    }
    return 2 * fitting > sample->rows->len;
}

/* A gene's UniProt entry names, such as "AL1A1_HUMAN"; there may be none, or several. */
static void add_entry_names(sw_catalog *catalog, uint32_t gene, const char *cell)
{
    sw_catalog_aliases(catalog, gene, cell, ",", SW_RANK_STABLE);
    g_autofree char *first = g_strndup(cell, strcspn(cell, ","));
    set_name(catalog, gene, first);
}

static bool hippie_row(sw_reading *r, sw_plan *plan, const sw_row *row, GError **error)
{
    return described_row(r, plan, row, add_entry_names, error);
}

static const sw_layout hippie = {
    .name = "hippie",
    .label = "HIPPIE",
    .fits = fits_hippie,
    .positions = {2, 4, 5, 1, 3},
    .row = hippie_row,
};

/* NetworkX writes "A B {'weight': 0.5}". */
static bool fits_networkx(const sw_sample *sample, G_GNUC_UNUSED const char *file_name)
{
    const char *brace = strchr(sample->first_line, '{');
    return brace && brace > sample->first_line && strchr("'}", brace[1]) &&
           g_str_has_suffix(brace, "}");
}

static bool prepare_networkx(G_GNUC_UNUSED sw_reading *r, const sw_sample *sample, sw_plan *plan,
                             G_GNUC_UNUSED GError **error)
{
    const char *brace = strchr(sample->first_line, '{');
    bool told = brace && brace > sample->first_line && strchr("\t,;", brace[-1]);
    plan->delimiter = told ? brace[-1] : ' ';
    plan->column[SW_COLUMN_WEIGHT] = strstr(sample->first_line, "'weight':") ? 2 : -1;
    return true;
}

static bool networkx_row(sw_reading *r, sw_plan *plan, const sw_row *row, GError **error)
{
    if (*sw_row_get(row, 2) != '{')
        return sw_reading_fail(r, error,
                               "expected two names and then {...}; a name that holds a "
                               "space needs another delimiter");
    const char *value = NULL;
    for (size_t i = 2; i < row->count && !value; i++)
        if ((value = strstr(row->field[i], "'weight':")))
            value = value[9] ? value + 9 + (value[9] == ' ') : sw_row_get(row, (int)i + 1);
    bool weighted = plan->column[SW_COLUMN_WEIGHT] >= 0;
    if (value && !weighted && !r->options->unweighted)
        return sw_reading_fail(r, error,
                               "this edge has a weight and the first has none; give "
                               "every edge one, or use --unweighted");
    value = value ? value : "";
    if (g_str_has_prefix(value, "np.") && strchr(value, '('))
        value = strchr(value, '(') + 1;
    g_autofree char *score = weighted ? g_strndup(value, strcspn(value, ",})")) : NULL;
    return sw_reading_edge(r, row->field[0], row->field[1], score, error);
}

static const sw_layout networkx = {
    .name = "networkx",
    .label = "NetworkX edge list",
    .fits = fits_networkx,
    .positions = {1, 2},
    .prepare = prepare_networkx,
    .row = networkx_row,
};

static bool is_in_column(const sw_sample *sample, const char *text, int column)
{
    for (size_t r = 0; *text && r < sample->rows->len; r++)
        if (g_str_equal(sw_row_get(sw_sample_row(sample, r), column), text))
            return true;
    return false;
}

/* Without its extension, SIF shows by a second column of relations between two of names. */
static bool fits_sif(const sw_sample *sample, const char *file_name)
{
    size_t full = 0, relations = 0, linked = 0, as_nodes = 0;
    for (size_t r = 0; r < sample->rows->len; r++) {
        const sw_row *row = sw_sample_row(sample, r);
        if (row->count < 3)
            continue;
        full++;
        relations += sw_cell_is(row->field[1], "pp|pd|pr|ppi|interacts|interactswith|binds|"
                                               "activates|inhibits|incomplexwith");
        linked += is_in_column(sample, row->field[2], 0);
        as_nodes += is_in_column(sample, row->field[1], 0);
    }
    if (full == 0 || sw_edge_list_has_header(sample))
        return false;
    const char *extension = file_name ? strcasestr(file_name, ".sif") : NULL;
    if (extension && !g_ascii_isalnum(extension[4]))
        return true;
    bool named_ends = sw_sample_numbers(sample, 0, 0) < 0.5 &&
                      sw_sample_numbers(sample, 0, 2) < 0.5 &&
                      !sw_sample_has_quantities(sample, 0, 3);
    return as_nodes == 0 && (2 * relations > full ||
                             (named_ends && (linked > 0 || sw_sample_numbers(sample, 0, 1) == 1)));
}

static bool prepare_sif(G_GNUC_UNUSED sw_reading *r, const sw_sample *sample, sw_plan *plan,
                        G_GNUC_UNUSED GError **error)
{
    if (sample->has_tabs)
        plan->delimiter = '\t';
    return true;
}

static bool sif_row(sw_reading *r, sw_plan *plan, const sw_row *row, GError **error)
{
    const char *source = row->field[0];
    if (row->count == 2 || (row->count == 1 && strstr(source, " pp ")))
        return sw_reading_fail(r, error,
                               "a SIF line is a source, a relation and its targets, all "
                               "separated by tabs if any line has a tab");
    if (row->count == 1)
        return sw_reading_gene(r, source, error) != SW_NO_NODE &&
               sw_reading_drop(r, SW_DROP_NO_PARTNER);
    int weight = plan->column[SW_COLUMN_WEIGHT];
    for (size_t i = 2; i < row->count; i++) {
        if ((int)i == weight || !*row->field[i])
            continue;
        if (i > 2 && strpbrk(row->field[i], ".,") &&
            sw_cell_is_number(row->field[i], strchr(row->field[i], ',')))
            return sw_reading_fail(
                r, error, "the target %.40s looks like a weight; if it is, use --score %zu",
                row->field[i], i + 1);
        if (!sw_reading_edge(r, source, row->field[i], weight < 0 ? NULL : sw_row_get(row, weight),
                             error))
            return false;
    }
    return true;
}

static const sw_layout sif = {
    .name = "sif",
    .label = "SIF",
    .fits = fits_sif,
    .positions = {1, 3},
    .prepare = prepare_sif,
    .row = sif_row,
};

static bool fits_matrix_market(const sw_sample *sample, G_GNUC_UNUSED const char *file_name)
{
    return sample->comments > 0 &&
           strcasestr(sw_row_get(sw_sample_top(sample, 0), 0), "%MatrixMarket");
}

static bool prepare_matrix_market(sw_reading *r, const sw_sample *sample, sw_plan *plan,
                                  GError **error)
{
    g_autofree char *banner =
        sample->comments ? sw_row_describe(sw_sample_top(sample, 0)) : g_strdup("");
    if (!strcasestr(banner, "coordinate") || strcasestr(banner, "complex") ||
        strcasestr(banner, "skew"))
        return sw_reading_fail(r, error,
                               "a Matrix Market network must begin \"%%%%MatrixMarket "
                               "matrix coordinate\", and be pattern, integer or real");
    if (strcasestr(banner, "pattern"))
        plan->column[SW_COLUMN_WEIGHT] = -1;
    plan->delimiter = ' ';
    return true;
}

static bool read_count(const sw_row *row, int column, uint64_t least, uint64_t most,
                       uint64_t *count)
{
    return g_ascii_string_to_unsigned(sw_row_get(row, column), 10, least, most, count, NULL);
}

static bool matrix_market_row(sw_reading *r, sw_plan *plan, const sw_row *row, GError **error)
{
    uint64_t a, b;
    if (plan->size == 0)
        return (read_count(row, 0, 1, UINT32_MAX, &plan->size) &&
                read_count(row, 1, plan->size, plan->size, &b) &&
                read_count(row, 2, 0, UINT64_MAX, &plan->rows_promised)) ||
               sw_reading_fail(r, error,
                               "expected the size of a square matrix: rows, as many "
                               "columns, and entries");
    if (!read_count(row, 0, 1, plan->size, &a) || !read_count(row, 1, 1, plan->size, &b))
        return sw_reading_fail(r, error, "expected a row and a column from 1 to %" G_GUINT64_FORMAT,
                               plan->size);
    plan->rows_seen++;
    int weight = plan->column[SW_COLUMN_WEIGHT];
    return sw_reading_edge(r, row->field[0] + strspn(row->field[0], "0"),
                           row->field[1] + strspn(row->field[1], "0"),
                           weight < 0 ? NULL : sw_row_get(row, weight), error);
}

static bool finish_matrix_market(sw_reading *r, const sw_plan *plan, GError **error)
{
    return plan->rows_seen == plan->rows_promised ||
           sw_reading_fail(r, error,
                           "%" G_GUINT64_FORMAT
                           " entries where its size line says %" G_GUINT64_FORMAT
                           "; the file is cut off or damaged",
                           plan->rows_seen, plan->rows_promised);
}

static const sw_layout matrix_market = {
    .name = "mtx",
    .label = "Matrix Market",
    .fits = fits_matrix_market,
    .positions = {1, 2, 3},
    .prepare = prepare_matrix_market,
    .row = matrix_market_row,
    .finish = finish_matrix_market,
};

const sw_layout *const sw_layouts[] = {&matrix_market,
                                       &string_download,
                                       &string_export,
                                       &sw_biogrid_layout,
                                       &sw_mitab_layout,
                                       &omnipath,
                                       &hippie,
                                       &networkx,
                                       &sif,
                                       NULL};
