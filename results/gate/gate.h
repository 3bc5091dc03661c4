// Verdicts on a run against a baseline. They become the run's comparisons.
#pragma once

#include "results/error.h"
#include "results/record.h"

typedef struct {
    double threshold; // As a fraction; NAN leaves each point its own.
    GStrv accepts;    // --accept
    GStrv metrics;    // --gate-metric
} GateOptions;

// Whether the options are well formed. Call it before any work.
bool gate_options_check(const GateOptions *options, GError **error);

// The names of the metrics that the options gate on, which both sides must therefore collect. The caller frees them.
GStrv gate_metric_names(const GateOptions *options);

// The paired gate, in three steps. This one matches the points of both runs, and gives each of `run`'s a comparison
// that is `new` or `undecided`. `base` must outlive the other steps.
void gate_begin(Run *run, Run *base, const GateOptions *options);

// Whether code, launch, data and cache are known to be the same.
bool gate_identical(const Point *point, const Point *base);

// Whoever measures then times `comparison->base` beside `comparison->point`, so that both gain a sample in each of the
// same rounds. It sets the verdict itself only to `same`, for identical code that it does not pair, or to `changed`,
// with `why`. Otherwise it takes look 0, 1, ... when the pair has that look's rounds, or a last one when time is up.
guint gate_rounds_for_look(guint look);

// Judges a pair on its samples so far, which are in the order of their rounds. The verdict stands if no look follows.
// Returns whether more rounds would be wasted.
bool gate_look(const Run *run, Comparison *comparison, guint look);

// Settles what is left: failed and missing points, gated metrics, errors that grew, what was accepted, and why each
// point changed.
void gate_finish(Run *run, const Run *base, const GateOptions *options);

// The gate on two stored runs, in one step, whose comparisons and notes replace those of `run`. If either was only
// built, it is the static gate. With `measure_all`, identical code is judged by its samples too.
void gate_compare(Run *run, Run *base, const GateOptions *options, bool measure_all);

// The exit code that a run's comparisons call for.
ExitCode gate_exit_code(const Run *run);
