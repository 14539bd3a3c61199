/* Tells ThreadSanitizer of the synchronisation inside GLib, which is not built with it
 * and uses futexes directly. Each function here takes the place of its namesake, through the
 * linker's --wrap, in builds with -Db_sanitize=thread only. */
#include <glib.h>
#include <pthread.h>

void __tsan_acquire(void *address);
void __tsan_release(void *address);

#define WRAP(type, name, parameters)                                                               \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters

WRAP(void, g_mutex_lock, (GMutex * mutex))
{
    __real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

WRAP(void, g_mutex_unlock, (GMutex * mutex))
{
    __tsan_release(mutex);
    __real_g_mutex_unlock(mutex);
}

WRAP(void, g_cond_wait, (GCond * condition, GMutex *mutex))
{
    __tsan_release(mutex);
    __real_g_cond_wait(condition, mutex);
    __tsan_acquire(mutex);
}

/* Whoever drops the last reference comes after all who dropped the others. */
static pthread_mutex_t references = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

#define WRAP_RELEASE(name, parameters, arguments)                                                  \
    WRAP(void, name, parameters)                                                                   \
    {                                                                                              \
        pthread_mutex_lock(&references);                                                           \
        __real_##name arguments;                                                                   \
        pthread_mutex_unlock(&references);                                                         \
    }

WRAP_RELEASE(g_atomic_rc_box_release_full, (void *box, GDestroyNotify clear), (box, clear))
WRAP_RELEASE(g_bytes_unref, (GBytes * bytes), (bytes))
WRAP_RELEASE(g_ptr_array_unref, (GPtrArray * array), (array))
