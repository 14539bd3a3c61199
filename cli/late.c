/* Libraries that take longer to load than a query takes to run, and that a query seldom needs.
 * Each function here loads its library at its first call and passes the call on. The linker then
 * leaves the library out, unless some function of it is called that is not listed here. */
#include "cli/command.h"

#include <archive.h>
#include <archive_entry.h>
#include <cblas.h>
#include <dlfcn.h>
#include <lapacke.h>
#include <microhttpd.h>
#include <stdatomic.h>
#include <suitesparse/cholmod.h>
#include <unistd.h>

/* Ends the process as the system's loader would have, had the library been missing at the start. */
static void *find(const char *library, const char *name, void *_Atomic *found)
{
    if (!*found) {
        void *handle = dlopen(library, RTLD_LAZY);
        *found = handle ? dlsym(handle, name) : NULL;
    }
    if (!*found) {
        sw_command_say("seedwalk: %s", dlerror());
        _exit(127);
    }
    return *found;
}

/* NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name) */
#define LATE(library, result, name, parameters, ...)                                               \
    result name parameters                                                                         \
    {                                                                                              \
        static void *_Atomic found;                                                                \
        return ((__typeof__(&name))find(SW_SONAME_##library, #name, &found))(__VA_ARGS__);         \
    }

/* clang-format off */
LATE(openblas, void, openblas_set_num_threads, (int count), count)
LATE(openblas, void, cblas_sgemm,
     (enum CBLAS_ORDER order, enum CBLAS_TRANSPOSE turn_a, enum CBLAS_TRANSPOSE turn_b, blasint m,
      blasint n, blasint k, float alpha, const float *a, blasint lda, const float *b, blasint ldb,
      float beta, float *c, blasint ldc),
     order, turn_a, turn_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
LATE(openblas, void, cblas_ssyrk,
     (enum CBLAS_ORDER order, enum CBLAS_UPLO half, enum CBLAS_TRANSPOSE turn, blasint n, blasint k,
      float alpha, const float *a, blasint lda, float beta, float *c, blasint ldc),
     order, half, turn, n, k, alpha, a, lda, beta, c, ldc)

LATE(lapacke, lapack_int, LAPACKE_dpotri_work,
     (int order, char half, lapack_int n, double *a, lapack_int lda), order, half, n, a, lda)
LATE(lapacke, lapack_int, LAPACKE_ssyevr,
     (int order, char job, char range, char half, lapack_int n, float *a, lapack_int lda, float vl,
      float vu, lapack_int il, lapack_int iu, float tolerance, lapack_int *m, float *w, float *z,
      lapack_int ldz, lapack_int *support),
     order, job, range, half, n, a, lda, vl, vu, il, iu, tolerance, m, w, z, ldz, support)

LATE(cholmod, int, cholmod_l_start, (cholmod_common *c), c)
LATE(cholmod, int, cholmod_l_finish, (cholmod_common *c), c)
LATE(cholmod, cholmod_sparse *, cholmod_l_allocate_sparse,
     (size_t rows, size_t columns, size_t entries, int sorted, int packed, int half, int type,
      cholmod_common *c),
     rows, columns, entries, sorted, packed, half, type, c)
LATE(cholmod, cholmod_factor *, cholmod_l_analyze, (cholmod_sparse *a, cholmod_common *c), a, c)
LATE(cholmod, int, cholmod_l_factorize, (cholmod_sparse *a, cholmod_factor *f, cholmod_common *c),
     a, f, c)
LATE(cholmod, int, cholmod_l_free_sparse, (cholmod_sparse **a, cholmod_common *c), a, c)
LATE(cholmod, int, cholmod_l_free_factor, (cholmod_factor **f, cholmod_common *c), f, c)

LATE(archive, struct archive *, archive_read_new, (void),)
LATE(archive, int, archive_read_free, (struct archive *a), a)
LATE(archive, int, archive_read_support_format_zip_seekable, (struct archive *a), a)
LATE(archive, int, archive_read_open_fd, (struct archive *a, int fd, size_t block), a, fd, block)
LATE(archive, int, archive_read_next_header, (struct archive *a, struct archive_entry **e), a, e)
LATE(archive, la_ssize_t, archive_read_data, (struct archive *a, void *to, size_t size), a, to, size)
LATE(archive, const char *, archive_entry_pathname, (struct archive_entry *e), e)
LATE(archive, int, archive_entry_is_encrypted, (struct archive_entry *e), e)
LATE(archive, mode_t, archive_entry_filetype, (struct archive_entry *e), e)

typedef struct MHD_Connection connection;
typedef struct MHD_Response response;

LATE(microhttpd, struct MHD_Daemon *, MHD_start_daemon_va,
     (unsigned flags, uint16_t port, MHD_AcceptPolicyCallback accept, void *accept_data,
      MHD_AccessHandlerCallback handle, void *handle_data, va_list options),
     flags, port, accept, accept_data, handle, handle_data, options)
LATE(microhttpd, MHD_socket, MHD_quiesce_daemon, (struct MHD_Daemon *d), d)
LATE(microhttpd, void, MHD_stop_daemon, (struct MHD_Daemon *d), d)
LATE(microhttpd, const union MHD_ConnectionInfo *, MHD_get_connection_info,
     (connection *c, enum MHD_ConnectionInfoType type, ...), c, type)
LATE(microhttpd, int, MHD_get_connection_values,
     (connection *c, enum MHD_ValueKind kind, MHD_KeyValueIterator each, void *data),
     c, kind, each, data)
LATE(microhttpd, int, MHD_get_connection_values_n,
     (connection *c, enum MHD_ValueKind kind, MHD_KeyValueIteratorN each, void *data),
     c, kind, each, data)
LATE(microhttpd, const char *, MHD_lookup_connection_value,
     (connection *c, enum MHD_ValueKind kind, const char *key), c, kind, key)
LATE(microhttpd, response *, MHD_create_response_from_buffer_with_free_callback_cls,
     (size_t size, void *buffer, MHD_ContentReaderFreeCallback release, void *data),
     size, buffer, release, data)
LATE(microhttpd, enum MHD_Result, MHD_add_response_header,
     (response *r, const char *name, const char *value), r, name, value)
LATE(microhttpd, const char *, MHD_get_response_header, (response *r, const char *name), r, name)
LATE(microhttpd, enum MHD_Result, MHD_queue_response, (connection *c, unsigned status, response *r),
     c, status, r)
LATE(microhttpd, void, MHD_destroy_response, (response *r), r)
LATE(microhttpd, const char *, MHD_get_reason_phrase_for, (unsigned status), status)
/* clang-format on */

struct MHD_Daemon *MHD_start_daemon(unsigned flags, uint16_t port, MHD_AcceptPolicyCallback accept,
                                    void *accept_data, MHD_AccessHandlerCallback handle,
                                    void *handle_data, ...)
{
    va_list options;
    va_start(options, handle_data);
    struct MHD_Daemon *daemon =
        MHD_start_daemon_va(flags, port, accept, accept_data, handle, handle_data, options);
    va_end(options);
    return daemon;
}
/* NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name) */
