// Finds the best points of each problem: ask the search, compile, measure, tell it the scores, and hold the finals.
#pragma once

#include "bench/compile/compile.h"
#include "bench/sanitize/sanitize.h"
#include "bench/suite/catalog.h"
#include "bench/tune/budget.h"
#include "bench/tune/heats.h"

typedef struct {
    Arena arena; // Its monitor hears of the stages "tuning" and "confirming", when the run is fit to be saved.
    Catalog *catalog;
    CompileOptions compile;   // With the flag that stops the search.
    SanitizeOptions sanitize; // For the winners.
    Budget budget;
    guint planned; // Without a budget, about how many points there are.
    uint32_t seed;
} Tuning;

// How one problem came out.
typedef struct {
    const char *problem; // Its name.
    GPtrArray *ranked;   // Point: the winner first. Empty if none works.
    guint tried;
    bool complete;      // Every point was tried.
    bool confirmed;     // The ranked points are the finalists; else they have the figures of the search.
    bool abandoned;     // So many of the best points had findings that the rest were not sanitized, and none is ranked.
    unsigned sanitized; // The set of Sanitizer that ran to their end for the winner, and found nothing.
} Ranking;

// Adds the points that it tries to the run. Returns an array of Ranking, which holds the best so far even if `error`
// is set, as it is for an interruption.
GArray *tuner_run(const Tuning *tuning, GError **error);
