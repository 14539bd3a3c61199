/* The seal after an index's last LMDB page. LMDB trusts its file, and a truncated or damaged one
 * would end the process; so all that LMDB will follow is checked before it sees the file. */
#pragma once

#include "core/control.h"

#include <stdint.h>

#define SW_FORMAT_VERSION 1

typedef struct {
    uint64_t offset, bytes;
} sw_extent;

/* Appends the seal to a file of `file_bytes`. `structure` is every page that holds no record. */
bool sw_seal_write(int fd, uint64_t file_bytes, const sw_extent *structure, size_t count,
                   GError **error);

/* Checks the size, the version and the structure, and gives the checksum of the whole file. */
bool sw_seal_check(int fd, uint64_t *checksum, GError **error);

/* Reads every byte, and checks it against that checksum. */
bool sw_seal_verify(int fd, const sw_control *control, GError **error);

/* Whether the file starts as every index does. */
bool sw_seal_recognises(int fd);
