/* A table of edges in no fixed form: finds its title rows, its header and its columns. */
#include "storage/formats/layouts/layout.h"

#include <string.h>

enum { MAX_PAIRED_COLUMNS = 64, MANY_ROWS = 10 };

#define FROM_WORDS                                                                                 \
    "source|from|fromnode|fromnodeid|sourcenode|sourcename|sourceid|sourcegene|src|bait|baitgene|" \
    "baitsymbol|tf|regulator|ligand|kinase|query|querygene|head|parent"
#define TO_WORDS                                                                                   \
    "target|to|tonode|tonodeid|targetnode|targetname|targetid|targetgene|dst|dest|destination|"    \
    "prey|preygene|preysymbol|receptor|substrate|array|arraygene|tail|child"
#define NOT_WEIGHT_WORDS "p|pvalue|pval|padj|fdr|qvalue|evalue|distance|dist|cost|rank|length"
#define LABEL_WORDS "id|edgeid|pmid|pubmed|pubmedid|year|taxon|taxid|suid|key"

/* Whether two headings differ only as "gene1" and "gene2", or "Symbol A" and "Symbol B", do. */
static bool are_twins(const char *a, const char *b)
{
    while (*a && *a == *b)
        a++, b++;
    return *a && strchr("1aAi", *a) && *b == *a + 1 && g_str_equal(a + 1, b + 1);
}

static bool speaks_of_nodes(const char *heading)
{
    static const char *const stems[] = {"gene",        "prot",    "node",    "interactor",
                                        "symbol",      "name",    "vertex",  "entrez",
                                        "ensembl",     "partner", "column",  "uniprot",
                                        "participant", "item",    "feature", "accession"};
    for (size_t i = 0; i < G_N_ELEMENTS(stems); i++)
        if (strcasestr(heading, stems[i]))
            return true;
    /* In capitals, ID1 and ORF1 are genes. */
    return g_str_equal(heading, "V1") || g_str_equal(heading, "X1") ||
           (g_ascii_islower(*heading) && sw_cell_is(heading, "id1|ida|orf1|orfa|var1|col1"));
}

/* Finds the first two columns whose headings say that they are an edge's ends. */
static bool find_ends(const sw_row *row, int *a, int *b)
{
    int count = (int)MIN(row->count, MAX_PAIRED_COLUMNS), to = sw_row_find(row, TO_WORDS);
    for (*a = 0; *a < count; ++*a) {
        if (to >= 0 && sw_cell_is(row->field[*a], FROM_WORDS)) {
            *b = to;
            return true;
        }
        for (*b = 0; *b < count && speaks_of_nodes(row->field[*a]); ++*b)
            if (are_twins(row->field[*a], row->field[*b]))
                return true;
    }
    return false;
}

/* Whether a text stands in any row of the sample but row `own`. */
static bool recurs(const sw_sample *sample, size_t own, const char *text)
{
    for (size_t r = 0; *text && r < sample->rows->len; r++) {
        const sw_row *row = sw_sample_row(sample, r);
        if (r == own || (row->count > 1 && row->count == sw_sample_row(sample, own)->count &&
                         g_str_equal(row->field[0], sw_sample_row(sample, own)->field[0]) &&
                         g_str_equal(row->field[1], sw_sample_row(sample, own)->field[1])))
            continue;
        for (size_t i = 0; i < MIN(row->count, 3); i++)
            if (g_str_equal(row->field[i], text))
                return true;
    }
    return false;
}

static bool shares_a_node(const sw_sample *sample, size_t r)
{
    const sw_row *row = sw_sample_row(sample, r);
    return recurs(sample, r, sw_row_get(row, 0)) || recurs(sample, r, sw_row_get(row, 1));
}

/* Whether a row's words alone make it a header. A made-up network may run "node1 node2",
 * "node2 node3", so it must not look like the next row. */
static bool is_worded_as_header(const sw_sample *sample, size_t r)
{
    const sw_row *row = sw_sample_row(sample, r);
    int a, b;
    if (row->count > 2 && row->count + 1 >= sample->width &&
        sw_row_find(row, SW_WEIGHT_WORDS) >= 2 &&
        (sample->delimiter != ' ' || row->count <= sample->width))
        return sw_sample_numbers(sample, r + 1, sw_row_find(row, SW_WEIGHT_WORDS)) != 0 ||
               row->count < sample->width || find_ends(row, &a, &b);
    if (!find_ends(row, &a, &b) || (sample->delimiter == ' ' && row->count > sample->width))
        return false;
    for (size_t i = 0; i < row->count; i++)
        if (sw_cell_is_number(row->field[i], sample->decimal_comma))
            return false;
    const char *next = r + 1 < sample->rows->len ? sw_row_get(sw_sample_row(sample, r + 1), a) : "";
    return !recurs(sample, r, row->field[a]) && !recurs(sample, r, row->field[b]) &&
           (g_str_equal(next, row->field[a]) || strncmp(next, row->field[a], 4) != 0 ||
            !speaks_of_nodes(next));
}

bool sw_edge_list_has_header(const sw_sample *sample)
{
    for (size_t r = 0; r < MIN(sample->rows->len, SW_MAX_TITLE_ROWS); r++)
        if (is_worded_as_header(sample, r))
            return true;
    return false;
}

static bool is_lower_case_word(const char *text)
{
    return strpbrk(text, "abcdefghijklmnopqrstuvwxyz") && !strpbrk(text, "0123456789");
}

/* Whether a row differs from those below it as a header does: words above numbers, or above names
 * in capitals. */
static bool is_shaped_as_header(const sw_sample *sample, size_t r)
{
    const sw_row *row = sw_sample_row(sample, r);
    if (r + 1 == sample->rows->len)
        return false;
    /* pandas heads unnamed columns 0, 1, 2. */
    int first = !*row->field[0];
    if (g_str_equal(sw_row_get(row, first), "0") && g_str_equal(sw_row_get(row, first + 1), "1") &&
        sw_sample_numbers(sample, r + 1, first) == 0)
        return true;
    if (first)
        return row->count > 2;
    if (shares_a_node(sample, r))
        return false;
    for (int c = 0; c < (int)MIN(row->count, MAX_PAIRED_COLUMNS); c++)
        if (!sw_cell_is_missing(row->field[c]) && g_ascii_isalpha(*row->field[c]) &&
            !sw_cell_is_number(row->field[c], false) && sw_sample_numbers(sample, r + 1, c) == 1 &&
            (c >= 2 || sw_sample_numbers(sample, r + 1, !c) == 1))
            return true;
    for (size_t below = r + 1; below < sample->rows->len; below++)
        for (int c = 0; c < 2; c++)
            if (is_lower_case_word(sw_row_get(sw_sample_row(sample, below), c)))
                return false;
    const char *a = sw_row_get(row, 0), *b = sw_row_get(row, 1);
    bool usual = (speaks_of_nodes(a) && speaks_of_nodes(b)) ||
                 (strlen(a) == 1 && strlen(b) == 1 && *b == *a + 1);
    return (usual || sample->rows->len - r > MANY_ROWS) && is_lower_case_word(a) &&
           is_lower_case_word(b);
}

/* A title is a sentence that does not fill the table's columns. */
static bool is_title(const sw_sample *sample, size_t r)
{
    const sw_row *row = sw_sample_row(sample, r);
    if (r + 1 == sample->rows->len || r == SW_MAX_TITLE_ROWS || shares_a_node(sample, r))
        return false;
    if (sample->delimiter == ' ')
        return row->count > sample->width && !sw_cell_is_number(row->field[2 % row->count], false);
    return row->count < sample->width && (row->count == 1 || strchr(row->field[0], ' '));
}

/* Whether column 1 numbers the rows, as R and pandas do. */
static bool has_row_numbers(const sw_sample *sample, size_t first)
{
    guint64 previous = 0, number;
    for (size_t r = first; r < sample->rows->len; r++, previous = number)
        if (!g_ascii_string_to_unsigned(sw_sample_row(sample, r)->field[0], 10, 0, INT_MAX, &number,
                                        NULL) ||
            (r == first ? number > 1 : number != previous + 1))
            return false;
    return first < sample->rows->len && sample->width > 2;
}

static bool names_columns(const sw_row *row, char **wanted)
{
    bool by_heading = false;
    for (; wanted && *wanted; wanted++) {
        if (sw_row_choose(NULL, SW_MAX_FIELDS, *wanted) >= 0)
            continue;
        if (sw_row_choose(row, row->count, *wanted) < 0)
            return false;
        by_heading = true;
    }
    return by_heading;
}

static void take_header(const sw_sample *sample, size_t r, sw_plan *plan)
{
    const sw_row *row = sw_sample_row(sample, r);
    plan->first_row = r + 1;
    /* Under two headings, a third column of numbers may as well be weights. */
    sw_row_set_header(&plan->header, row,
                      row->count == 2
                          ? sample->width == 3 &&
                                (sw_sample_numbers(sample, r + 1, 2) == 0 ||
                                 (has_row_numbers(sample, r + 1) &&
                                  (*sample->first_line == '"' || sample->rows->len > MANY_ROWS ||
                                   sw_sample_numbers(sample, r + 1, 1) == 0)))
                          : sw_sample_is_shifted(sample, row));
}

static void find_header(sw_reading *reading, const sw_sample *sample, char **wanted, sw_plan *plan)
{
    const char *told = reading->options->header;
    if (g_strcmp0(told, "no") == 0 || sample->rows->len == 0)
        return;
    for (size_t r = 0; r < MIN(sample->rows->len, SW_MAX_TITLE_ROWS); r++) {
        if (names_columns(sw_sample_row(sample, r), wanted) || is_worded_as_header(sample, r)) {
            take_header(sample, r, plan);
            return;
        }
        if (sw_sample_row(sample, r)->count == sample->width && shares_a_node(sample, r))
            break;
    }
    for (size_t i = sample->comments; !told && i-- > 0;) {
        int a, b;
        sw_row_set_header(&plan->header, sw_sample_top(sample, i), 0);
        if (plan->header.count == sample->width &&
            (names_columns(&plan->header, wanted) || find_ends(&plan->header, &a, &b)))
            return;
        plan->header.count = plan->header.line = 0;
    }
    while (is_title(sample, plan->first_row))
        plan->first_row++;
    if (!told && !is_shaped_as_header(sample, plan->first_row))
        return;
    take_header(sample, plan->first_row, plan);
    g_autofree char *headings = sw_row_describe(&plan->header);
    if (!told)
        sw_reading_warn(reading,
                        "Line %zu (%s) was taken as a header; if it is an edge, use --header no.",
                        plan->header.line, headings);
}

static bool take_columns(sw_reading *r, const sw_sample *sample, char **wanted, sw_plan *plan,
                         GError **error)
{
    guint count = g_strv_length(wanted);
    if (count < 2 || count > 3)
        return sw_fail(error, SW_ERROR_USAGE,
                       "--columns takes two or three headings or numbers, as in 1,2,5");
    for (guint c = 0; c < count; c++) {
        plan->column[c] = sw_row_choose(&plan->header, plan->width, wanted[c]);
        if (plan->column[c] >= 0)
            continue;
        g_autofree char *first =
            sw_row_describe(plan->header.count ? &plan->header : sw_sample_row(sample, 0));
        return sw_source_fail(r->source, 0, error, SW_ERROR_USAGE,
                              "--columns names \"%s\", which is not among %s", wanted[c], first);
    }
    return true;
}

static bool find_weight(sw_reading *r, const sw_sample *sample, sw_plan *plan, GError **error)
{
    int *weight = &plan->column[SW_COLUMN_WEIGHT], candidates = 0;
    *weight = sw_row_find(&plan->header, SW_WEIGHT_WORDS);
    if (*weight >= 0 && *weight != plan->column[SW_COLUMN_A] &&
        *weight != plan->column[SW_COLUMN_B])
        return true;
    *weight = -1;
    int after = MIN(plan->column[SW_COLUMN_A], plan->column[SW_COLUMN_B]);
    for (int c = after + 1; c < (int)MIN(MAX(plan->width, 3), MAX_PAIRED_COLUMNS); c++) {
        if (c == plan->column[SW_COLUMN_A] || c == plan->column[SW_COLUMN_B] ||
            sw_cell_is(sw_row_get(&plan->header, c), LABEL_WORDS) ||
            !sw_sample_has_quantities(sample, plan->first_row, c))
            continue;
        if (candidates++ == 0)
            *weight = c;
    }
    const char *heading = sw_row_get(&plan->header, *weight);
    if (candidates < 2 && !sw_cell_is(heading, NOT_WEIGHT_WORDS))
        return true;
    *weight = -1;
    if (r->options->unweighted && !r->options->min_score)
        return true;
    const char *remedy = "choose one with --score, or use --unweighted";
    if (candidates > 1)
        return sw_reading_fail(r, error, "%d columns could be the weight; %s", candidates, remedy);
    return sw_reading_fail(r, error, "a larger \"%s\" does not mean a stronger edge; %s", heading,
                           remedy);
}

static bool check_shape(sw_reading *r, const sw_sample *sample, const sw_plan *plan, GError **error)
{
    if (plan->first_row >= sample->rows->len)
        return true;
    const sw_row *top = sw_sample_row(sample, 0), *row = sw_sample_row(sample, plan->first_row);
    if (top->count > 3 && sample->rows->len > 2 &&
        g_str_equal(top->field[top->count == sample->width], sw_sample_row(sample, 1)->field[0]) &&
        sw_sample_numbers(sample, 1, 1) == 1 && sw_sample_numbers(sample, 1, 0) == 0)
        return sw_reading_fail(r, error, "this is a matrix; save it with one edge a line");
    for (int end = 0; end < 2; end++) {
        int own = plan->column[end], other = plan->column[!end];
        const char *name = sw_row_get(row, own);
        if ((strpbrk(name, ".,") || sw_cell_is(sw_row_get(&plan->header, own), SW_WEIGHT_WORDS)) &&
            sw_sample_numbers(sample, plan->first_row, own) == 1 &&
            sw_sample_numbers(sample, plan->first_row, other) < 1)
            return sw_source_fail(r->source, row->line, error, SW_ERROR_INPUT,
                                  "the node %.40s looks like a weight; use one kind of separator, "
                                  "or choose the nodes with --columns",
                                  name);
    }
    return true;
}

static bool prepare(sw_reading *r, const sw_sample *sample, sw_plan *plan, GError **error)
{
    g_auto(GStrv) wanted = r->options->columns ? g_strsplit(r->options->columns, ",", -1) : NULL;
    for (char **each = wanted; each && *each; each++)
        g_strstrip(*each);
    find_header(r, sample, wanted, plan);
    plan->width = plan->header.count > 2 ? plan->header.count : MAX(sample->width, 2);
    int *a = &plan->column[SW_COLUMN_A], *b = &plan->column[SW_COLUMN_B];
    plan->column[SW_COLUMN_WEIGHT] = -1;
    if (wanted && sample->rows->len > 0)
        return take_columns(r, sample, wanted, plan, error);
    if (!find_ends(&plan->header, a, b)) {
        *a = plan->header.count ? plan->header.count > 2 &&
                                      (!*plan->header.field[0] ||
                                       sw_cell_is(plan->header.field[0], "unnamed0|index|row"))
                                : has_row_numbers(sample, plan->first_row) &&
                                      sw_sample_numbers(sample, plan->first_row, 2) == 0 &&
                                      sw_sample_numbers(sample, plan->first_row, 1) == 0;
        *b = *a + 1;
    }
    return check_shape(r, sample, plan, error) &&
           (r->options->score || find_weight(r, sample, plan, error));
}

bool sw_edge_list_row(sw_reading *r, sw_plan *plan, const sw_row *row, GError **error)
{
    const char *a = sw_row_get(row, plan->column[SW_COLUMN_A]);
    const char *b = sw_row_get(row, plan->column[SW_COLUMN_B]);
    int weight = plan->column[SW_COLUMN_WEIGHT];
    /* Extra fields mean a name or number was split, except for a note after a tab. */
    bool too_wide =
        row->count > MAX(plan->width, (size_t)(weight + 1)) &&
        (plan->delimiter != '\t' || sw_cell_is_number(row->field[plan->width], false)) &&
        *row->field[MAX(plan->width, (size_t)(weight + 1))] != '#';
    if (!*a || !*b || too_wide) {
        g_autofree char *fields = sw_row_describe(row);
        return too_wide ? sw_reading_fail(r, error,
                                          "%zu fields where %zu are expected: %s; put "
                                          "quotes round a name that holds the separator",
                                          row->count, plan->width, fields)
                        : sw_reading_fail(r, error, "an edge needs two names, but the row is %s",
                                          fields);
    }
    /* R, pandas and spreadsheets leave NA or #N/A where a name could not be mapped. */
    if (sw_cell_is_nameless(a) || sw_cell_is_nameless(b))
        return sw_reading_drop(r, SW_DROP_NO_PARTNER);
    return sw_reading_edge(r, a, b, weight < 0 ? NULL : sw_row_get(row, weight), error);
}

const sw_layout sw_edge_list_layout = {
    .name = "edges",
    .label = "edge list",
    .prepare = prepare,
    .row = sw_edge_list_row,
};
