/* A network's files, read into what an index stores. */
#pragma once

#include "core/graph.h"

#include <jansson.h>

/* Zeroed options are the defaults. Lists end in NULL, and may be NULL. */
typedef struct {
    char *path;      /* "-" is standard input */
    char *min_score; /* in the file's own units */
    gboolean unweighted;
    char *names;
    char **aliases;
    char **gene_sets;
    char **classes; /* each NAME=FILE */
} sw_network_options;

typedef struct {
    sw_graph *graph;
    GBytes *names;     /* for sw_names_open */
    GBytes *gene_sets; /* for sw_sets_open; may hold no set */
    GBytes *classes;   /* for sw_sets_open; may hold no set */
    json_t *report;    /* the format taken, and the rows read, kept, merged and dropped */
} sw_network;

sw_network *sw_network_load(const sw_network_options *options, GError **error);

void sw_network_free(sw_network *network);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_network, sw_network_free)
