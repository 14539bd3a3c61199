/* Checksummed items in one immutable LMDB file, read in place. Safe from any thread. */
#pragma once

#include "core/control.h"

#include <stdint.h>

typedef struct sw_store sw_store;
typedef struct sw_section sw_section;

/* Fails with SW_ERROR_IO or SW_ERROR_CORRUPT. Messages do not name the file. */
sw_store *sw_store_open(const char *path, GError **error);

void sw_store_free(sw_store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_store, sw_store_free)

/* Of the whole file. */
uint64_t sw_store_checksum(const sw_store *store);
uint64_t sw_store_bytes(const sw_store *store);

bool sw_store_verify(const sw_store *store, const sw_control *control, GError **error);

/* Asks for the whole file in the page cache, in huge pages where the file system has them. */
void sw_store_preload(const sw_store *store, const sw_control *control);

/* A handle that lives as long as the store. Call this only before the store is shared. */
sw_section *sw_store_section(sw_store *store, const char *name, size_t item_count,
                             size_t per_record);

/* Lends an item, aligned to a cache line, for as long as the store lives. The first call for it
 * checks its checksum. `bytes` may be NULL. */
const void *sw_section_get(sw_section *section, size_t item, size_t *bytes, GError **error);
