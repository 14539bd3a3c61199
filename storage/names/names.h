/* What nodes are called, read in place from one flat block. Safe from any thread. */
#pragma once

#include "core/graph.h"

typedef struct sw_names sw_names;

/* `bytes` must be 8-byte aligned; a reference is taken. O(1). Strings live as long as the handle.
 */
sw_names *sw_names_open(GBytes *bytes, GError **error);

void sw_names_free(sw_names *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_names, sw_names_free)

const char *sw_names_display(const sw_names *names, uint32_t node);

/* The identifier in the network's file. */
const char *sw_names_id(const sw_names *names, uint32_t node);

/* Whether any node's display name differs from its identifier. */
bool sw_names_have_ids(const sw_names *names);

/* Each node's place in the byte order of display names, for breaking ties. */
const uint32_t *sw_names_ranks(const sw_names *names);
