#include "core/alloc.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { LINE_BYTES = 64, HUGE_PAGE_BYTES = 2 << 20 };

void *sw_alloc(size_t count, size_t element_size, bool zeroed, GError **error)
{
    if (error && *error)
        return NULL;
    size_t bytes = 0;
    void *memory = NULL;
    bool fits = g_size_checked_mul(&bytes, MAX(count, 1), element_size);
    /* Huge pages spare a large array most of its page faults and TLB misses. */
    bool huge = bytes >= HUGE_PAGE_BYTES;
    if (!fits || posix_memalign(&memory, huge ? HUGE_PAGE_BYTES : LINE_BYTES, bytes) != 0) {
        sw_fail(error, SW_ERROR_MEMORY, "out of memory: %.0f MB more were needed",
                (double)count * (double)element_size / 1e6);
        return NULL;
    }
    if (huge)
        madvise(memory, bytes, MADV_HUGEPAGE);
    return zeroed ? memset(memory, 0, bytes) : memory;
}

size_t sw_alloc_available_bytes(void)
{
    size_t bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    const int resources[] = {RLIMIT_DATA, RLIMIT_AS};
    for (size_t i = 0; i < G_N_ELEMENTS(resources); i++) {
        struct rlimit limit;
        if (getrlimit(resources[i], &limit) == 0)
            bytes = MIN(bytes, limit.rlim_cur);
    }
    g_autofree char *text = NULL;
    if (g_file_get_contents("/sys/fs/cgroup/memory.max", &text, NULL, NULL) &&
        g_ascii_isdigit(*text))
        bytes = MIN(bytes, g_ascii_strtoull(text, NULL, 10));
    return bytes;
}
