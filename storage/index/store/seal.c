#include "storage/index/store/seal.h"

#include "core/alloc.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

/* The last bytes of the file. The extents stand before it. */
typedef struct {
    uint64_t content_bytes, content_hash; /* all that comes before the extents */
    uint64_t extent_count, structure_hash;
    uint64_t seal_hash; /* of the extents and the fields above */
    uint64_t version;
    char magic[8];
} footer;

static const char MAGIC[8] = {'S', 'E', 'E', 'D', 'W', 'A', 'L', 'K'};
enum { CHUNK_BYTES = 256 << 10 };

static bool read_at(int fd, void *buffer, size_t bytes, uint64_t offset, GError **error)
{
    ssize_t got = pread(fd, buffer, bytes, (off_t)offset);
    if (got < 0)
        return sw_fail(error, SW_ERROR_IO, "%s", g_strerror(errno));
    return (size_t)got == bytes || sw_fail(error, SW_ERROR_CORRUPT, "the index is truncated");
}

/* Each chunk's hash seeds the next. */
static bool hash_extents(int fd, const sw_extent *extents, size_t count, const sw_control *control,
                         uint64_t *hash, GError **error)
{
    g_autofree char *buffer = g_malloc(CHUNK_BYTES);
    *hash = 0;
    for (const sw_extent *e = extents; e < extents + count; e++) {
        for (uint64_t done = 0; done < e->bytes;) {
            size_t bytes = MIN(CHUNK_BYTES, e->bytes - done);
            if (!read_at(fd, buffer, bytes, e->offset + done, error) ||
                (control && !sw_control_check(control, error)))
                return false;
            *hash = XXH3_64bits_withSeed(buffer, bytes, *hash);
            done += bytes;
            if (control)
                sw_control_report(control, "checking", (double)done / (double)e->bytes);
        }
    }
    return true;
}

static uint64_t hash_seal(const footer *f, const sw_extent *extents)
{
    return XXH3_64bits_withSeed(extents, f->extent_count * sizeof *extents,
                                XXH3_64bits(f, offsetof(footer, seal_hash)));
}

static bool write_at(int fd, const char *data, size_t bytes, uint64_t offset, GError **error)
{
    for (size_t done = 0; done < bytes;) {
        ssize_t written = pwrite(fd, data + done, bytes - done, (off_t)(offset + done));
        if (written < 0)
            return sw_fail(error, SW_ERROR_IO, "%s", g_strerror(errno));
        done += (size_t)written;
    }
    return true;
}

bool sw_seal_write(int fd, uint64_t file_bytes, const sw_extent *structure, size_t count,
                   GError **error)
{
    footer f = {.content_bytes = file_bytes, .extent_count = count, .version = SW_FORMAT_VERSION};
    memcpy(f.magic, MAGIC, sizeof MAGIC);
    if (!hash_extents(fd, &(sw_extent){0, file_bytes}, 1, NULL, &f.content_hash, error) ||
        !hash_extents(fd, structure, count, NULL, &f.structure_hash, error))
        return false;
    f.seal_hash = hash_seal(&f, structure);
    size_t bytes = count * sizeof *structure;
    return write_at(fd, (const char *)structure, bytes, file_bytes, error) &&
           write_at(fd, (const char *)&f, sizeof f, file_bytes + bytes, error);
}

bool sw_seal_recognises(int fd)
{
    uint32_t start[5]; /* a page header, then LMDB's magic number */
    return read_at(fd, start, sizeof start, 0, NULL) && start[4] == 0xBEEFC0DE;
}

static bool read_footer(int fd, footer *f, GError **error)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) || !sw_seal_recognises(fd))
        return sw_fail(error, SW_ERROR_CORRUPT,
                       "not a Seedwalk index; `seedwalk build` makes one from a network file");
    uint64_t size = (uint64_t)status.st_size;
    if (size >= sizeof *f && !read_at(fd, f, sizeof *f, size - sizeof *f, error))
        return false;
    if (size < sizeof *f || memcmp(f->magic, MAGIC, sizeof MAGIC) != 0)
        return sw_fail(error, SW_ERROR_CORRUPT,
                       "the index is truncated, or is another program's LMDB file; copy or build "
                       "it again");
    if (f->version != SW_FORMAT_VERSION)
        return sw_fail(error, SW_ERROR_CORRUPT,
                       "the index has format %" G_GUINT64_FORMAT " and this Seedwalk reads format "
                       "%d; use a newer Seedwalk, or build it again",
                       f->version, SW_FORMAT_VERSION);
    if (f->extent_count > size / 4096 ||
        f->content_bytes != size - sizeof *f - f->extent_count * sizeof(sw_extent))
        return sw_fail(error, SW_ERROR_CORRUPT,
                       "the index is damaged: its size is wrong; copy or build it again");
    return true;
}

bool sw_seal_check(int fd, uint64_t *checksum, GError **error)
{
    footer f = {0};
    if (!read_footer(fd, &f, error))
        return false;
    g_autofree sw_extent *extents = sw_new(sw_extent, f.extent_count, error);
    if (!extents || !read_at(fd, extents, f.extent_count * sizeof *extents, f.content_bytes, error))
        return false;
    uint64_t hash = 0;
    bool sealed = hash_seal(&f, extents) == f.seal_hash;
    if (sealed && !hash_extents(fd, extents, f.extent_count, NULL, &hash, error))
        return false;
    *checksum = f.content_hash;
    return (sealed && hash == f.structure_hash) ||
           sw_fail(
               error, SW_ERROR_CORRUPT,
               "the index is damaged: its structure fails its checksum; copy or build it again");
}

bool sw_seal_verify(int fd, const sw_control *control, GError **error)
{
    footer f = {0};
    uint64_t hash;
    if (!read_footer(fd, &f, error) ||
        !hash_extents(fd, &(sw_extent){0, f.content_bytes}, 1, control, &hash, error))
        return false;
    return hash == f.content_hash ||
           sw_fail(error, SW_ERROR_CORRUPT,
                   "the index is damaged: its content fails its checksum; copy or build it again");
}
