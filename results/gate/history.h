// Each point's time over a series of runs, and the runs at which it stepped.
#pragma once

#include "results/record.h"

// A point in one run.
typedef struct {
    guint run;          // Index in the history's runs.
    const Point *point; // Timed.
    double level_ns;    // The typical time of the runs between the steps on either side.
} Reading;

// A lasting change of a point's time, larger than runs differ by chance.
typedef struct {
    guint reading; // Index in the trend's readings: the first at the new level.
    double ratio;  // The new level over the one before.
    char *why;     // What changed since the reading before, or NULL.
} Shift;

// One point on one GPU model.
typedef struct {
    char *name;       // As point_name() gives it.
    const char *gpu;  // The model.
    GArray *readings; // Reading, oldest first; at least one.
    GArray *shifts;   // Shift, oldest first.
    double ratio;     // The last time over the first; NAN for a single reading.
    Verdict verdict;  // On the last reading against the first, so that small steps add up; `new` for a single one.
} Trend;

typedef struct {
    GPtrArray *runs;   // Run, by start time; not owned.
    GPtrArray *trends; // Trend, in the order of first appearance.
} History;

// `runs` is an array of Run in any order, which must outlive the history. `threshold` is a fraction, or NAN to leave
// each point its own.
History *history_new(const GPtrArray *runs, double threshold);
void history_free(History *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)
