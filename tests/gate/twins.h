// A baseline and a new run with the same points, and noise to time them with.
#pragma once

#include "results/gate/gate.h"
#include "tests/support/sample_run.h"
#include "tests/support/support.h"

#include <math.h>

typedef struct {
    Run *base, *run;
    GateOptions options;
} Twins;

// A run of `count` built points, "b0 release n=1" and on, each a bench of its own. Its code is named `code`.
Run *run_of(guint count, const char *code);

// The new run has other code than the baseline.
Twins twins_built(guint count);

// All points take 100 us.
Twins twins_timed(guint count);

void twins_release(Twins *twins);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Twins, twins_release)

Point *point_at(const Run *run, guint index);

// Gives the point 20 samples within 0.2% of `time_ns`.
void set_time(Run *run, guint index, double time_ns);

// Makes it a run that `build` wrote.
void forget_gpu(Run *run);

// Gives a new point the baseline's code.
void share_code(const Twins *twins, guint index);

// Runs the stored or static gate.
ExitCode twins_compare(Twins *twins);

double normal(GRand *rand);

#define WORDS(...) ((char *[]){__VA_ARGS__, NULL})

#define assert_verdict(run, index, expected)                                                                           \
    ck_assert_str_eq(verdict_names[point_at(run, index)->comparison->verdict], expected)

#define assert_why(run, index, part) assert_contains(point_at(run, index)->comparison->why, part)
