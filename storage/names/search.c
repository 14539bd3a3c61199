#include "storage/names/block.h"

#include <string.h>

/* Descriptions are searched by their first words, which name the protein. */
enum { MIN_PHRASE_BYTES = 3, DESCRIPTION_BYTES = 120 };

typedef struct {
    uint32_t node, order;
    uint64_t demerit;
    const char *alias;
} hit;

/* The best hits so far, in order, with one for each node. */
typedef struct {
    const sw_names *names;
    GArray *hits;
    GHashTable *seen;
} search;

static int by_merit(const void *left, const void *right)
{
    const hit *a = left, *b = right;
    if (a->demerit != b->demerit)
        return a->demerit < b->demerit ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static void offer(search *s, uint32_t node, uint64_t demerit, const char *alias)
{
    hit own = {node, s->names->ranks[node], demerit, alias};
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(s->seen, GUINT_TO_POINTER(node)));
    if (place == 0) {
        g_array_append_val(s->hits, own);
        g_hash_table_insert(s->seen, GUINT_TO_POINTER(node), GUINT_TO_POINTER(s->hits->len));
    } else if (demerit < g_array_index(s->hits, hit, place - 1).demerit) {
        g_array_index(s->hits, hit, place - 1) = own;
    }
}

enum { RESOLVED, WHOLE, BEGINNING, DESCRIPTION };

static uint64_t demerit_of(unsigned kind, unsigned rank, size_t length)
{
    return (uint64_t)kind << 40 | (uint64_t)rank << 32 | length;
}

/* The first key that is not before `folded`, or with `past`, the first after all that begin so. */
static uint32_t bound(const sw_names *names, const char *folded, bool past)
{
    size_t length = strlen(folded);
    uint32_t low = 0, high = names->size.key_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (g_ascii_strncasecmp(sw_block_text(names, &names->keys[middle]), folded, length) < past)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void search_keys(search *s, const char *folded, size_t limit)
{
    const sw_names *names = s->names;
    const sw_block_key *first = names->keys + bound(names, folded, false);
    const sw_block_key *end = names->keys + bound(names, folded, true);
    size_t length = strlen(folded);
    /* Weaker aliases far outnumber names, so each rank is read only if the stronger fall short. */
    for (unsigned rank = SW_RANK_NAME; rank <= SW_RANK_OTHER; rank++) {
        bool enough = s->hits->len >= limit;
        for (const sw_block_key *key = first; key < end; key++) {
            if (enough && sw_block_text(names, key)[length])
                break;
            if (key->rank != rank || key->gene >= names->size.node_count)
                continue;
            const char *text = sw_block_text(names, key);
            offer(s, key->gene, demerit_of(text[length] ? BEGINNING : WHOLE, rank, strlen(text)),
                  rank == SW_RANK_NAME ? NULL : text);
        }
    }
}

static void search_descriptions(search *s, const char *folded)
{
    size_t length = strlen(folded);
    for (uint32_t node = 0; node < s->names->size.node_count; node++) {
        const char *text = sw_names_description(s->names, node);
        for (size_t i = 0; i < DESCRIPTION_BYTES && text[i]; i++) {
            if ((text[i] | 0x20) == (*folded | 0x20) && (i == 0 || !g_ascii_isalnum(text[i - 1])) &&
                g_ascii_strncasecmp(text + i, folded, length) == 0) {
                offer(s, node, demerit_of(DESCRIPTION, 0, i), NULL);
                break;
            }
        }
    }
}

GArray *sw_names_search(const sw_names *names, const char *query, size_t limit)
{
    GArray *found = g_array_new(false, false, sizeof(sw_found));
    g_autofree char *text = g_strstrip(g_utf8_make_valid(query, -1));
    sw_name_buffer folded;
    if (!*text || !sw_name_fold(text, folded))
        return found;
    g_autoptr(GArray) hits = g_array_new(false, false, sizeof(hit));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    search s = {names, hits, seen};
    search_keys(&s, folded, limit);
    uint32_t node;
    sw_names_resolve(names, text, &node, NULL);
    if (node != SW_NO_NODE) {
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(seen, GUINT_TO_POINTER(node)));
        offer(&s, node, demerit_of(RESOLVED, 0, 0),
              place ? g_array_index(hits, hit, place - 1).alias : NULL);
    }
    if (hits->len < limit && strlen(folded) >= MIN_PHRASE_BYTES)
        search_descriptions(&s, folded);
    g_array_sort(hits, by_merit);
    for (guint i = 0; i < MIN(hits->len, limit); i++) {
        const hit *best = &g_array_index(hits, hit, i);
        sw_found one = {best->node, best->alias, sw_names_description(names, best->node)};
        g_array_append_val(found, one);
    }
    return found;
}
