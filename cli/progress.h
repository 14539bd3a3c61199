/* Progress on standard error: a bar on a terminal, and otherwise a plain line now and then. */
#pragma once

#include "core/control.h"

typedef struct {
    bool terminal;
    bool drawn; /* a bar is on the screen */
    char step[64];
    gint64 step_began_us, next_us;
} sw_progress;

/* A control that reports to `progress`. Work that ends within a moment prints nothing. */
sw_control sw_progress_begin(sw_progress *progress, int threads);

/* Takes the bar off the screen. */
void sw_progress_end(sw_progress *progress);
