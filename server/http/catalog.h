/* The networks in service. A reload swaps the list; requests keep what they hold. */
#pragma once

#include "storage/index/index.h"

#include <sys/stat.h>

typedef struct {
    sw_index *index;
    char *path;
    int fd;
    struct stat opened; /* the file as it was then */
    struct stat seen;   /* and at the last sw_catalog_overwritten */
} sw_served;

void sw_served_unref(sw_served *served);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_served, sw_served_unref)

/* Fails with SW_ERROR_BUSY if the file has been written over where it lies, as by cp. Whatever was
 * computed from it since the last successful check must then be thrown away. */
bool sw_served_check(const sw_served *served, GError **error);

typedef struct sw_catalog sw_catalog;

/* Opens index files, and the *.swx of folders; `paths` is borrowed. A bad file in a folder is
 * logged and left out. Fails on a bad file that was named, or if nothing is left to serve. */
sw_catalog *sw_catalog_new(char **paths, GError **error);

void sw_catalog_free(sw_catalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_catalog, sw_catalog_free)

/* Reads the paths again. A new or changed file is verified in full before it enters service; if
 * it is bad, the old one stays. Returns how many were bad. One call at a time. */
size_t sw_catalog_reload(sw_catalog *catalog, const sw_control *control);

/* Whether a file in service was written over since the last call. Main thread only. */
bool sw_catalog_overwritten(sw_catalog *catalog);

/* A reference to the current list of sw_served, which never changes. Safe from any thread. */
GPtrArray *sw_catalog_list(sw_catalog *catalog);

/* A reference to one network, or SW_ERROR_NOT_FOUND. Safe from any thread. */
sw_served *sw_catalog_find(sw_catalog *catalog, const char *name, GError **error);
