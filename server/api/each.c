#include "server/api/each.h"

#include <stdatomic.h>
#include <time.h>

enum { WAVE_GROWTH = 8 };

typedef struct {
    const sw_control *control;
    sw_control alone; /* for one item: it asks for no admission and reports nothing */
    sw_each_task task;
    void *data;
    size_t first, size, count; /* the wave in hand, and all items */
    atomic_llong spent_ns;
} run;

static long long thread_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static bool do_item(void *data, size_t item, G_GNUC_UNUSED int worker, GError **error)
{
    run *r = data;
    long long began_ns = thread_ns();
    bool ok = r->task(r->data, r->first + item, &r->alone, error);
    r->spent_ns += thread_ns() - began_ns;
    return ok;
}

static bool stopped(void *data)
{
    return !sw_control_check(((const run *)data)->control, NULL);
}

static void report(void *data, const char *step, double done)
{
    const run *r = data;
    sw_control_report(r->control, step,
                      ((double)r->first + done * (double)r->size) / (double)r->count);
}

bool sw_each(const sw_control *control, const char *step, size_t count, sw_each_task task,
             void *data, GError **error)
{
    if (count > 0 && !task(data, 0, control, error))
        return false;
    run r = {control, {1, NULL, control->stopped, NULL, control->data}, task, data, 1, 0, count, 0};
    const sw_control waves = {control->threads, NULL, stopped, report, &r};
    double admitted_seconds = 0;
    for (size_t size = (size_t)control->threads; r.first < count; size *= WAVE_GROWTH) {
        r.size = MIN(size, count - r.first);
        if (!sw_control_run(&waves, &(sw_loop){step, r.size, do_item, NULL, &r}, error))
            return false;
        r.first += r.size;
        double seconds = 1e-9 * (double)r.spent_ns * (double)(count - 1) / (double)(r.first - 1);
        if (r.first < count &&
            !sw_control_admit(control, step, MAX(seconds - admitted_seconds, 0), error))
            return false;
        admitted_seconds = MAX(admitted_seconds, seconds);
    }
    return true;
}
