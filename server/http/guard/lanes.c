#include "server/http/guard/lanes.h"

#include <sys/resource.h>
#include <unistd.h>

#define FAST_PLACES_PER_THREAD 2
#define SHORT_SECONDS 0.1 /* of work, estimated or done, in the fast lane */
#define LONG_SECONDS 1.0  /* of estimated work, from which a slow place is needed */
#define POLL_US 20000     /* between looks at the client and the file */
#define NICENESS 10       /* a tenth of a short request's share of a processor */

void sw_lanes_init(sw_lanes *lanes, const sw_server_options *options)
{
    lanes->options = options;
    sem_init(&lanes->fast_places, 0, FAST_PLACES_PER_THREAD * (unsigned)options->threads);
}

void sw_lanes_clear(sw_lanes *lanes)
{
    sem_destroy(&lanes->fast_places);
}

static void leave_fast_lane(sw_job *job)
{
    if (job->lowered)
        return;
    job->lowered = true;
    id_t thread = (id_t)gettid();
    setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + NICENESS);
    sem_post(&job->lanes->fast_places);
}

static bool admit(void *data, const char *step, double cpu_seconds, GError **error)
{
    sw_job *job = data;
    const sw_server_options *options = job->lanes->options;
    job->work_seconds += cpu_seconds;
    if (job->work_seconds > options->max_work_seconds)
        return sw_fail(error, SW_ERROR_LIMIT,
                       "this request needs about %.3g s of processor time (%s) and the server "
                       "allows %g s; ask for less, use the command line, or raise "
                       "--max-work-seconds",
                       job->work_seconds, step, options->max_work_seconds);
    if (job->work_seconds >= LONG_SECONDS && !job->slow) {
        if (atomic_fetch_add(&job->lanes->slow, 1) >= options->max_slow) {
            job->lanes->slow--;
            return sw_fail(error, SW_ERROR_BUSY,
                           "the server is running %d long requests, its limit (--max-slow); "
                           "try again shortly",
                           options->max_slow);
        }
        job->slow = true;
    }
    if (job->work_seconds >= SHORT_SECONDS)
        leave_fast_lane(job);
    return true;
}

static bool is_overdue(const sw_job *job)
{
    return (double)(g_get_monotonic_time() - job->connection->since_us) >
           job->lanes->options->max_seconds * G_USEC_PER_SEC;
}

static bool stopped(void *data)
{
    sw_job *job = data;
    gint64 spent_us = g_get_monotonic_time() - job->began_us;
    if (spent_us > (gint64)(SHORT_SECONDS * G_USEC_PER_SEC) && g_thread_self() == job->thread)
        leave_fast_lane(job);
    if (spent_us - job->polled_us < POLL_US)
        return false;
    if (job->lanes->abandoned || is_overdue(job) || sw_connection_gone(job->connection) ||
        !sw_served_check(job->network, NULL))
        return true;
    job->polled_us = spent_us;
    return false;
}

void sw_job_begin(sw_job *job, sw_lanes *lanes, const sw_connection *connection,
                  const sw_served *network)
{
    while (sem_wait(&lanes->fast_places) != 0)
        continue; /* interrupted by a signal */
    bool alone = atomic_fetch_add(&lanes->running, 1) == 0;
    *job = (sw_job){
        .control = {.threads = alone ? lanes->options->threads : 1,
                    .admit = admit,
                    .stopped = stopped,
                    .data = job},
        .lanes = lanes,
        .connection = connection,
        .network = network,
        .thread = g_thread_self(),
        .began_us = g_get_monotonic_time(),
    };
}

void sw_job_explain(const sw_job *job, GError **error)
{
    if (!g_error_matches(*error, SW_ERROR, SW_ERROR_CANCELLED))
        return;
    if (job->lanes->abandoned) {
        g_clear_error(error);
        sw_fail(error, SW_ERROR_BUSY, "the server is stopping; try again shortly");
    } else if (is_overdue(job)) {
        g_clear_error(error);
        sw_fail(error, SW_ERROR_BUSY,
                "the request was stopped after %g s, the server's limit (--max-seconds); ask for "
                "less, or try again when the server is less busy",
                job->lanes->options->max_seconds);
    }
}

void sw_job_end(sw_job *job)
{
    job->lanes->slow -= job->slow;
    job->lanes->running--;
    if (!job->lowered)
        sem_post(&job->lanes->fast_places);
}
