#include "cli/progress.h"

#include <stdio.h>
#include <unistd.h>

#define BAR_EVERY_US 200000
#define LINE_EVERY_US 5000000

static char *time_left(double seconds_spent, double done)
{
    if (done <= 0 || done >= 1 || seconds_spent < 0.1)
        return g_strdup("");
    double seconds = seconds_spent * (1 - done) / done;
    if (seconds < 100)
        return g_strdup_printf(", %.0f s left", seconds + 0.5);
    return seconds < 6000 ? g_strdup_printf(", %.0f min left", seconds / 60)
                          : g_strdup_printf(", %.1f h left", seconds / 3600);
}

static void report(void *data, const char *step, double done)
{
    sw_progress *progress = data;
    gint64 now_us = g_get_monotonic_time();
    if (done == 0 || strncmp(step, progress->step, sizeof progress->step - 1) != 0) {
        g_strlcpy(progress->step, step, sizeof progress->step);
        progress->step_began_us = now_us;
    }
    if (now_us < progress->next_us)
        return;
    progress->next_us = now_us + (progress->terminal ? BAR_EVERY_US : LINE_EVERY_US);
    g_autofree char *left = time_left((double)(now_us - progress->step_began_us) / 1e6, done);
    if (progress->terminal)
        fprintf(stderr, "\r[%-20.*s] %3.0f%% %.36s%s\033[K", (int)(done * 20),
                "####################", done * 100, step, left);
    else
        fprintf(stderr, "%s: %.0f%%%s\n", step, done * 100, left);
    progress->drawn = progress->terminal;
}

sw_control sw_progress_begin(sw_progress *progress, int threads)
{
    bool terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    *progress = (sw_progress){
        .terminal = terminal,
        .next_us = g_get_monotonic_time() + (terminal ? BAR_EVERY_US : LINE_EVERY_US),
    };
    return (sw_control){.threads = threads, .progress = report, .data = progress};
}

void sw_progress_end(sw_progress *progress)
{
    if (progress->drawn)
        fputs("\r\033[K", stderr);
    progress->drawn = false;
}
