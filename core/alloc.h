/* Arrays that grow with the network, through allocations that can fail. */
#pragma once

#include "core/error.h"

/* Returns `count` elements, aligned to a cache line, to be freed with g_free (or g_autofree).
 * Fails with SW_ERROR_MEMORY. If `*error` is already set it returns NULL and leaves it, so several
 * arrays may be asked for in a row and checked together. */
void *sw_alloc(size_t count, size_t element_size, bool zeroed, GError **error);

#define sw_new(type, count, error) ((type *)sw_alloc(count, sizeof(type), false, error))
#define sw_new0(type, count, error) ((type *)sw_alloc(count, sizeof(type), true, error))

/* Bytes that this process may take: the least of physical memory, its cgroup's limit and its own
 * resource limits. */
size_t sw_alloc_available_bytes(void);
