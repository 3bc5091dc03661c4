// What a run's comparisons add up to.
#pragma once

#include "results/error.h"
#include "results/record.h"

typedef struct {
    guint counts[VERDICT_COUNT]; // Without the accepted ones.
    guint accepted;
    guint compared; // Pairs that are `slower`, `faster` or `same`, or `changed` only for their error.
    guint timed;    // Pairs that do the same job and have a ratio.
    double ratio;   // Their geometric mean; NAN if there are none.
    ExitCode code;
} Tally;

Tally tally_of(const Run *run);

// "passed", "failed" or "undecided".
const char *tally_outcome(const Tally *tally);

// The exit code that one comparison calls for.
ExitCode comparison_exit_code(const Comparison *comparison);

// Whether it is `same` for its identical code, with no times to show.
bool comparison_is_identical(const Comparison *comparison);

// A new array of the run's comparisons, by verdict and then by the size of the change.
GPtrArray *comparisons_worst_first(const Run *run);
