// From machine code to checked times and counters.
#pragma once

#include "bench/measure/crew.h"
#include "bench/monitor.h"
#include "bench/suite/suite.h"

// A run with the suite that it came from.
typedef struct {
    Run *run;
    const SuiteFile *suite;
} Side;

typedef struct {
    Side side;
    Side base;        // In a gated run, which gate_begin() has matched; else empty.
    bool measure_all; // Pair a point even if its code, launch and data are the baseline's.
    bool race;        // Stop sampling a point, as `pruned`, once it is surely slower than a rival.
    // The words of --metrics, in place of the suite's, or NULL; and those that the gate needs besides.
    const char *const *metrics, *const *gated_metrics;
    Monitor *monitor; // At each call the run is fit to be saved.
    // Arrays of Point to measure in place of the run's problems, or NULL. Their builds are the run's.
    GPtrArray *problems;
} Measurement;

// The counters that a measurement may read, for crew_start(). The caller frees them.
GStrv measurement_counters(const Measurement *measurement);

// Checks and times every point that is `built`, a problem at a time on each of the crew's GPUs, and then reads the
// metrics of the `ok` points that have none. A point's failure is its status. If this fails, the run still holds what
// was measured, and another call goes on from there.
bool measure_run(const Measurement *measurement, Crew *crew, GError **error);
