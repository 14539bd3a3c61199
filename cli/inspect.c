/* seedwalk info and seedwalk verify. */
#include "cli/command.h"
#include "cli/progress.h"

#define STYLE (JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15))
#define KEY_WIDTH 24
#define HUB_COUNT 5

static bool is_flat(json_t *value)
{
    json_t *first = json_array_get(value, 0);
    return json_object_size(value) == 0 && !json_is_object(first) && !json_is_array(first);
}

static void append_flat(GString *text, json_t *value)
{
    if (json_is_string(value)) {
        g_string_append(text, json_string_value(value));
    } else if (json_is_boolean(value)) {
        g_string_append(text, json_is_true(value) ? "yes" : "no");
    } else if (json_is_number(value)) {
        g_string_append_printf(text, json_is_integer(value) ? "%.0f" : "%g",
                               json_number_value(value));
    } else if (json_array_size(value) == 0) {
        g_string_append(text, "none");
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        g_string_append(text, i ? ", " : "");
        append_flat(text, json_array_get(value, i));
    }
}

static void append_members(GString *text, json_t *container, int indent);

static void append_member(GString *text, const char *key, json_t *value, int indent)
{
    g_autofree char *words = g_strdelimit(g_strdup(key), "_", ' ');
    bool flat = is_flat(value);
    g_string_append_printf(text, "%*s%-*s", indent, "", flat ? MAX(KEY_WIDTH - indent, 0) : 0,
                           words);
    if (flat)
        append_flat(g_string_append_c(text, ' '), value);
    g_string_append_c(text, '\n');
    if (!flat)
        append_members(text, value, indent + 2);
}

static void append_members(GString *text, json_t *container, int indent)
{
    for (void *at = json_object_iter(container); at; at = json_object_iter_next(container, at))
        append_member(text, json_object_iter_key(at), json_object_iter_value(at), indent);
    for (size_t i = 0; i < json_array_size(container); i++) {
        g_autofree char *number = g_strdup_printf("%zu", i + 1);
        append_member(text, number, json_array_get(container, i), indent);
    }
}

/* The nodes of highest degree, which show what names in this network look like. */
static json_t *hubs(const sw_index *index)
{
    json_t *names = json_array();
    uint32_t count = sw_index_graph(index)->node_count;
    for (uint32_t i = 1; i <= MIN(count, HUB_COUNT); i++)
        json_array_append_new(names,
                              json_string(sw_names_display(sw_index_names(index), count - i)));
    return names;
}

static char *as_json(json_t *description)
{
    g_autofree char *json = json_dumps(description, STYLE);
    return g_strconcat(json, "\n", NULL);
}

static char *as_lines(const sw_index *index, json_t *description)
{
    g_autoptr(GString) text = g_string_new(NULL);
    json_object_set_new(description, "hubs", hubs(index));
    append_members(text, description, 0);
    return sw_command_printable(text->str, -1);
}

bool sw_command_info(sw_command *command, GError **error)
{
    g_autofree char *format = NULL;
    const GOptionEntry flags[] = {
        SW_FLAG("format", FILENAME, &format, "How to print it (default: table)", "table|json"),
        {0},
    };
    if (!sw_command_parse(command, &(sw_syntax){"INDEX", 1, 1, flags, NULL}, error))
        return false;
    bool json = g_strcmp0(format, "json") == 0;
    if (format && !json && !g_str_equal(format, "table"))
        return sw_fail(error, SW_ERROR_USAGE, "--format must be table or json, not '%s'", format);
    g_autoptr(sw_index) index = sw_index_open(command->arguments[0], error);
    if (!index)
        return false;
    json_t *description = sw_index_describe(index);
    g_autofree char *text = json ? as_json(description) : as_lines(index, description);
    json_decref(description);
    return sw_command_write(text, strlen(text), error);
}

bool sw_command_verify(sw_command *command, GError **error)
{
    if (!sw_command_parse(command, &(sw_syntax){"INDEX", 1, 1, NULL, NULL}, error))
        return false;
    g_autoptr(sw_index) index = sw_index_open(command->arguments[0], error);
    if (!index)
        return false;
    sw_progress progress;
    sw_control control = sw_progress_begin(&progress, command->threads);
    bool ok = sw_index_verify(index, &control, error);
    sw_progress_end(&progress);
    g_autofree char *line = g_strconcat(command->arguments[0], ": ok\n", NULL);
    return ok && sw_command_write(line, strlen(line), error);
}
