// What the parts of the gate share.
#pragma once

#include "results/gate/gate.h"

// The most that a suite's chance of a false alarm may be.
static const double SUITE_RISK = 0.01;

// A smaller change is within what the placement of code and the clock do to any kernel.
static const double LEAST_CHANGE_NS = 100;

#define WHY_IDENTICAL "identical code"
#define WHY_ERROR_GREW "its error grew"

// A point with the run that holds it.
typedef struct {
    const Run *run;
    const Point *point;
} Side;

// A verdict on two sides. The caller frees `why`, which may be NULL.
typedef struct {
    Verdict verdict;
    Estimate ratio;
    char *why;
} Judgement;

// One with no ratio.
Judgement judgement_of(Verdict verdict, const char *format, ...) G_GNUC_PRINTF(2, 3);

// The threshold for a pair. `requested` is that of the command line, or NAN.
double pair_threshold(const Point *base, const Point *point, double requested);

// The smallest relative change that counts, at a time of `base_ns`.
double least_change(double threshold, double base_ns);

// The tick of the clock that times the point; 0 if unknown.
double side_tick_ns(Side side);

// Whether the two are known to have different buffers.
bool pair_data_differs(const Point *base, const Point *point);

// Why the two do different jobs, or NULL.
const char *pair_mismatch(const Point *base, const Point *point);

// A standard deviation of the logarithm of a time between separate runs, which no number of samples removes.
double stored_drift(bool same_gpu, double time_ns);

// Whether both were timed on the very same GPU.
bool sides_share_gpu(Side base, Side new);

// Judges two points that were timed in separate runs. `risk` is the pair's chance of a false alarm.
Judgement judge_stored(Side base, Side new, double threshold, double risk, bool measure_all);

// Judges two compiled points by their resources.
Judgement judge_static(const Point *base, const Point *point);

// If the point's error grew severalfold, makes it `changed` unless its verdict is worse, and adds the figures to `why`.
// That starts with WHY_ERROR_GREW only if the point would otherwise have passed.
void judge_accuracy(Run *run, Comparison *comparison);

// What differs between two points and may explain a change of time, or NULL. The devices are NULL unless the points
// ran at different times. The caller frees it.
char *why_changed(const Point *base, const Point *point, const Device *base_device, const Device *device);

// Adds to the comparison's `why`. NULL adds nothing.
void comparison_explain(Run *run, Comparison *comparison, const char *why);

// Applies --gate-metric to `comparisons`, an array of those of the run's whose two sides can be compared.
void rules_gate_metrics(Run *run, const GPtrArray *comparisons, const GateOptions *options);

// Applies --accept to the run's comparisons.
void rules_accept(Run *run, const GateOptions *options);
