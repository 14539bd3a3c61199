/* A user's list of nodes, with an account of every input. */
#pragma once

#include "storage/names/names.h"

typedef enum {
    SW_MATCHED,
    SW_ALIAS,
    SW_DUPLICATE,
    SW_AMBIGUOUS,
    SW_NOT_IN_NETWORK,
    SW_UNKNOWN,
} sw_match;

/* "matched", "alias" and so on. */
const char *sw_match_name(sw_match match);

typedef struct {
    const char *input; /* valid UTF-8 */
    sw_match match;
    uint32_t node; /* SW_NO_NODE unless matched, alias or duplicate */
    double weight; /* of a matched or alias entry: the largest in size among its duplicates */
    const char *const *candidates; /* display names when ambiguous, ending in NULL; else NULL */
} sw_entry;

/* The nodes of a list are its SW_MATCHED and SW_ALIAS entries; they are distinct. */
typedef struct {
    GArray *entries;     /* sw_entry, in input order */
    bool weighted;       /* some weight was given */
    GArray *tested;      /* distinct uint32_t nodes of a table's tested rows; NULL if no table */
    GPtrArray *warnings; /* strings */
    struct sw_list_state *state;
} sw_list;

/* How to read a table. Zeroed options are the defaults. */
typedef struct {
    const char *id_column, *weight_column;
    const char *weight_transform; /* NULL, "none" or "neg_log10" */
    const char *const *where;     /* conditions such as "padj<0.05", ending in NULL */
} sw_table_options;

/* An empty list. It borrows `names`. */
sw_list *sw_list_new(const sw_names *names);

/* Resolves and appends one name, which is never split. `weight` is NULL where none was given. */
void sw_list_add(sw_list *list, const char *input, const double *weight);

/* Reads pasted text or a table. Fails with SW_ERROR_INPUT where it is malformed or ambiguous. */
sw_list *sw_list_parse(const sw_names *names, const char *text, size_t length,
                       const sw_table_options *options, GError **error);

void sw_list_free(sw_list *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_list, sw_list_free)
