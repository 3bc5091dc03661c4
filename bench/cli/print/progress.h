// Progress on standard error: a bar with the time left on a terminal, and a few plain lines elsewhere.
#pragma once

#include "bench/monitor.h"

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    Monitor monitor; // What the stages are given.
    FILE *stream;    // NULL if quiet.
    bool terminal;
    bool bar_shown;
    const char *stage; // The one under way, or NULL.
    gint64 started_us, shown_us;
    size_t done_at_start;
} Progress;

Progress progress_init(bool quiet);

// Takes an unfinished bar off the terminal, so that something else can be printed. Further progress draws it again.
void progress_clear(Progress *progress);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Progress, progress_clear)

// What the monitor does, at the monotonic time `now_us`.
void progress_update(Progress *progress, const char *stage, size_t done, size_t total, gint64 now_us);
