#include "server/http/networks/snapshot.h"

#include "server/http/server.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/statvfs.h>
#include <unistd.h>

static bool has_room(int fd, off_t bytes)
{
    struct statvfs disk;
    if (fstatvfs(fd, &disk) != 0)
        return false;
    errno = ENOSPC;
    return (uint64_t)bytes <= (uint64_t)disk.f_bavail * disk.f_frsize / 2;
}

static bool fill(int copy, int fd, off_t bytes)
{
    ssize_t sent = 1;
    for (off_t at = 0; sent > 0 && at < bytes;)
        sent = sendfile(copy, fd, &at, (size_t)(bytes - at));
    return sent >= 0; /* a copy that was cut short fails to open */
}

/* A network is named after its file, so the copy is opened through a link of that name. */
static sw_index *open_as(const char *path, int copy, const char *state, GError **error)
{
    g_autofree char *folder = g_build_filename(state, "opening-XXXXXX", NULL);
    bool made = g_mkdtemp(folder) != NULL;
    g_autofree char *file = g_path_get_basename(path);
    g_autofree char *link = g_build_filename(folder, file, NULL);
    g_autofree char *target = g_strdup_printf("/proc/self/fd/%d", copy);
    sw_index *index = NULL;
    if (made && symlink(target, link) == 0)
        index = sw_index_open(link, error);
    else
        sw_fail(error, SW_ERROR_IO, "%s: %s", link, g_strerror(errno));
    unlink(link);
    rmdir(folder);
    return index;
}

sw_index *sw_snapshot_open(const char *path, int fd, off_t bytes, GError **error)
{
    g_autofree char *state = sw_server_state_folder();
    int copy = g_mkdir_with_parents(state, 0700) == 0
                   ? open(state, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600)
                   : -1;
    sw_index *index = NULL;
    if (copy >= 0 && has_room(copy, bytes) && fill(copy, fd, bytes))
        index = open_as(path, copy, state, error);
    else
        sw_fail(error, SW_ERROR_IO, "cannot keep a copy in %s: %s", state, g_strerror(errno));
    if (copy >= 0)
        close(copy);
    return index;
}
