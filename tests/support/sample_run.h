// Made-up runs, for the tests of whatever reads a record. All that these return belongs to the run.
#pragma once

#include "results/record.h"

// A run named "sample" with no points, on one GPU with an H100's figures.
Run *sample_run(void);

// Appends a `built` point with 32 registers. `axes` and `tunes` read like "n=1048576 type=float", or are NULL. A bench
// named "total.mine" is of the family "total". Neighbouring points of one bench and variant share a build, whose code
// hash follows from those two names.
Point *sample_point(Run *run, const char *bench, const char *variant, const char *axes, const char *tunes);

// Appends parameters, spelt as above.
void sample_params(Run *run, Point *point, ParamRole role, const char *params);

// Makes the point `ok`, checked against a truth, with `time_ns` give or take `margin_ns`. Its `samples` samples lie
// evenly over that interval, in rounds 0, 1, ..., which the run gains if it lacks them.
void sample_time(Run *run, Point *point, double time_ns, double margin_ns, guint samples);

void sample_errors(Point *point, double max, double mean);
void sample_fail(Run *run, Point *point, Status status, const char *reason);
void sample_metric(Run *run, Point *point, const char *name, const char *unit, double value);

// A timed sweep of `points` points: problems of 32 block sizes each, with throughput and four metrics.
Run *sample_sweep(guint points, guint samples);

// A consistent run with something random in every field, awkward text and unknown values included. Each of its builds
// and blobs is needed by a point, in the order that they have.
Run *sample_random_run(guint32 seed);
