// The measuring of one problem's points: a batch at a time, and then the finalists.
//
// A point that has figures is measured again as a copy, which replaces it only once it is complete. So the run holds
// the best so far at every moment, whenever it is saved or stopped.
#pragma once

#include "bench/measure/measure.h"
#include "bench/tune/objective.h"

typedef struct {
    Measurement measurement; // With the metrics that finalists get.
    Crew *crew;
    const Objective *objective;
} Arena;

// One problem's points so far.
typedef struct {
    GPtrArray *points; // Point, in the order in which they were tried.
    guint judged;      // The first so many have been measured.
    // Among those: the best that has a time, and the best whose answer rests on the vote. Each may be NULL.
    Point *leader, *delegate;
    guint agreed, outvoted; // The votes for the delegate's answer, and against it.
} Lineup;

// Measures the points past `judged` beside the leader. `*revised` tells whether earlier points changed too. After a
// failure the new points have no figures.
bool heat_run(const Arena *arena, Lineup *lineup, bool *revised, GError **error);

// Measures the best points anew and together. They are then the only `ok` ones.
bool heat_run_final(const Arena *arena, const Lineup *lineup, GError **error);
