/* Linear-time ordering of numbers. */
#pragma once

#include "core/error.h"

#include <stdint.h>

typedef struct {
    uint32_t id, key;
} sw_keyed;

/* A stable radix sort by rising key. `scratch` has room for `count` items. */
void sw_sort_keyed(sw_keyed *items, size_t count, sw_keyed *scratch);

/* Settles equal values: negative if id `a` goes first. */
typedef int (*sw_tie_break)(uint32_t a, uint32_t b, const void *data);

/* Puts in ids[0 .. limit) the `limit` ids of least value[id], in rising order; the rest of `ids` is
 * left undefined. No value is NaN. Without `tie_break`, equal values keep their order. */
bool sw_sort_ids(uint32_t *ids, size_t count, size_t limit, const double *value,
                 sw_tie_break tie_break, const void *data, GError **error);
