// Hardware counters through CUPTI's range profiler, for the current CUDA context. Nothing may be timed while they are
// open. Errors name the cause and the remedy.
#pragma once

#include "results/record.h"

// Does the part of the set-up that needs no GPU, on a thread of its own, so that counters_open() is quick later.
typedef struct Counters Counters;
Counters *counters_new(int device);
void counters_free(Counters *counters);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Counters, counters_free)

// Optional: prepares these words on that thread too, and returns at once. counters_new() prepares `overview`. The
// thread leaves the context alone, so timing may go on meanwhile. Errors wait for counters_open().
void counters_prepare(Counters *counters, const char *const *words);

// Chooses what the next collections read: the names of metric sets, of their metrics, or CUPTI's own. Fails with
// EXIT_MACHINE if counters are denied, or EXIT_BAD_INPUT for a name that the chip lacks.
bool counters_open(Counters *counters, const char *const *words, GError **error);

// Takes the profiler off the context, so that timing or tracing may follow. counters_free() does this first, and so
// does counters_open() for other words.
void counters_close(Counters *counters);

// Launches the same kernels each time that it is called, without a graph, and waits for them.
typedef struct Replay Replay;
struct Replay {
    bool (*launch)(Replay *replay, GError **error);
};

// Replays as often as the counters need. Each kernel is a range; there are at most `most_ranges`, and `*ranges` is how
// many there were. More than that is an error. A collection costs a replay a pass, so put many points in one.
bool counters_collect(Counters *counters, Replay *replay, size_t most_ranges, size_t *ranges, GError **error);

// The metrics of the last collection's ranges `first` to `first + count - 1` taken as one piece of work. Returns a new
// array of Metric, whose strings last until the next counters_open(). What cannot be worked out is left out.
GArray *counters_metrics(Counters *counters, size_t first, size_t count, GError **error);
