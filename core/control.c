#include "core/control.h"

#include <omp.h>

bool sw_control_admit(const sw_control *control, const char *step, double cpu_seconds,
                      GError **error)
{
    return !control->admit || control->admit(control->data, step, cpu_seconds, error);
}

bool sw_control_check(const sw_control *control, GError **error)
{
    if (control->stopped && control->stopped(control->data))
        return sw_fail(error, SW_ERROR_CANCELLED, "stopped before the work was done");
    return true;
}

void sw_control_report(const sw_control *control, const char *step, double done)
{
    if (control->progress && step)
        control->progress(control->data, step, done);
}

/* What the workers of one loop share, all under `lock`. Waiting sleeps instead of spinning, so a
 * loop stays cheap on a machine that has other work. */
typedef struct {
    const sw_control *control;
    const sw_loop *loop;
    GMutex lock;
    GCond changed;
    size_t taken, done;
    GError *failure;
} team;

static void serve(team *t, int worker)
{
    const sw_loop *loop = t->loop;
    g_mutex_lock(&t->lock);
    while (!t->failure && t->taken < loop->count) {
        size_t item = t->taken++;
        g_mutex_unlock(&t->lock);
        g_autoptr(GError) error = NULL;
        bool ok =
            sw_control_check(t->control, &error) && loop->work(loop->data, item, worker, &error);
        g_mutex_lock(&t->lock);
        while (ok && loop->finish && !t->failure && t->done != item)
            g_cond_wait(&t->changed, &t->lock);
        if (ok && loop->finish && !t->failure) {
            g_mutex_unlock(&t->lock);
            ok = loop->finish(loop->data, item, worker, &error);
            g_mutex_lock(&t->lock);
        }
        if (ok)
            sw_control_report(t->control, loop->step, (double)++t->done / (double)loop->count);
        else if (!t->failure)
            t->failure = g_steal_pointer(&error);
        if (loop->finish)
            g_cond_broadcast(&t->changed);
    }
    g_mutex_unlock(&t->lock);
}

bool sw_control_run(const sw_control *control, const sw_loop *loop, GError **error)
{
    team t = {.control = control, .loop = loop};
    g_mutex_init(&t.lock);
    g_cond_init(&t.changed);
    int threads = (int)MIN((size_t)control->threads, loop->count);
    sw_control_report(control, loop->step, 0);
    if (threads > 1) {
#pragma omp parallel num_threads(threads)
        serve(&t, omp_get_thread_num());
    } else {
        serve(&t, 0);
    }
    g_cond_clear(&t.changed);
    g_mutex_clear(&t.lock);
    if (t.failure)
        g_propagate_error(error, t.failure);
    return !t.failure;
}
