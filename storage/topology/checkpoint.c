#include "storage/topology/checkpoint.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>
#include <xxhash.h>

typedef struct {
    char magic[24];
    uint64_t key;
} header;

static const header BLANK = {"seedwalk checkpoint\n", 0};

/* It stands before each cell's values. */
typedef struct {
    uint64_t cell, hash;
} record;

struct sw_checkpoint {
    char *path;
    FILE *file;
    sw_scan *scan;
    uint64_t key;
    size_t restored;
    bool disposable;
};

uint64_t sw_checkpoint_key(const sw_scan *scan)
{
    const sw_grid *grid = &scan->grid;
    uint64_t key = XXH3_64bits_withSeed(SW_VERSION, sizeof SW_VERSION, scan->layers->node_count);
    key = XXH3_64bits_withSeed(scan->layers->edges,
                               scan->layers->edge_count * sizeof(sw_layer_edge), key);
    key = XXH3_64bits_withSeed(grid->alpha, grid->alpha_count * sizeof(double), key);
    key = XXH3_64bits_withSeed(grid->beta, grid->beta_count * sizeof(double), key);
    return XXH3_64bits_withSeed(scan->pairs, scan->pair_count * sizeof(sw_pair), key);
}

static bool fail(const sw_checkpoint *c, GError **error)
{
    return sw_fail(error, SW_ERROR_IO, "cannot write the checkpoint %s: %s; see --checkpoint",
                   c->path, g_strerror(errno));
}

static uint64_t hash_of(const sw_checkpoint *c, size_t cell)
{
    return XXH3_64bits_withSeed(sw_scan_cell(c->scan, cell), c->scan->cell_size * sizeof(double),
                                c->key + cell);
}

/* Reads cells up to the first that is not sound, and returns where that begins. */
static off_t restore(sw_checkpoint *c)
{
    sw_scan *scan = c->scan;
    for (;; c->restored++) {
        off_t end = ftello(c->file);
        record r;
        if (fread(&r, sizeof r, 1, c->file) != 1 || r.cell >= sw_grid_cells(&scan->grid) ||
            scan->done[r.cell] ||
            fread(sw_scan_cell(scan, r.cell), scan->cell_size * sizeof(double), 1, c->file) != 1 ||
            r.hash != hash_of(c, r.cell))
            return end;
        scan->done[r.cell] = true;
    }
}

static bool take_over(sw_checkpoint *c, GError **error)
{
    if (flock(fileno(c->file), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return sw_fail(error, SW_ERROR_BUSY, "another run is using the checkpoint %s", c->path);
    header found = BLANK, own = BLANK;
    own.key = c->key;
    if (fseeko(c->file, 0, SEEK_SET) != 0)
        return fail(c, error);
    bool whole = fread(&found, 1, sizeof found, c->file) == sizeof found;
    if (memcmp(found.magic, BLANK.magic, sizeof found.magic) != 0 ||
        !g_file_test(c->path, G_FILE_TEST_IS_REGULAR))
        return sw_fail(error, SW_ERROR_INPUT,
                       "%s is not a checkpoint; name another file with --checkpoint", c->path);
    if (whole && found.key != c->key && fgetc(c->file) != EOF)
        return sw_fail(error, SW_ERROR_INPUT,
                       "%s holds an unfinished run with other layers, scales or pairs; repeat that "
                       "run, delete the file, or name another with --checkpoint",
                       c->path);
    off_t end = whole && found.key == c->key ? restore(c) : 0;
    c->disposable = c->restored == 0;
    return (fseeko(c->file, end, SEEK_SET) == 0 && ftruncate(fileno(c->file), end) == 0 &&
            (end > 0 || fwrite(&own, sizeof own, 1, c->file) == 1) && fflush(c->file) == 0) ||
           fail(c, error);
}

sw_checkpoint *sw_checkpoint_open(const char *path, sw_scan *scan, GError **error)
{
    g_autoptr(sw_checkpoint) c = g_new(sw_checkpoint, 1);
    *c = (sw_checkpoint){.path = g_strdup(path), .scan = scan, .key = sw_checkpoint_key(scan)};
    c->file = fopen(path, "a+b");
    return (c->file ? take_over(c, error) : fail(c, error)) ? g_steal_pointer(&c) : NULL;
}

size_t sw_checkpoint_restored(const sw_checkpoint *checkpoint)
{
    return checkpoint->restored;
}

bool sw_checkpoint_keep(void *checkpoint, size_t cell, GError **error)
{
    sw_checkpoint *c = checkpoint;
    record r = {cell, hash_of(c, cell)};
    if (fwrite(&r, sizeof r, 1, c->file) != 1 ||
        fwrite(sw_scan_cell(c->scan, cell), c->scan->cell_size * sizeof(double), 1, c->file) != 1 ||
        fflush(c->file) != 0)
        return fail(c, error);
    c->disposable = false;
    return true;
}

void sw_checkpoint_discard(sw_checkpoint *checkpoint)
{
    checkpoint->disposable = true;
}

void sw_checkpoint_free(sw_checkpoint *checkpoint)
{
    if (!checkpoint)
        return;
    if (checkpoint->disposable)
        g_unlink(checkpoint->path);
    if (checkpoint->file)
        fclose(checkpoint->file);
    g_free(checkpoint->path);
    g_free(checkpoint);
}
