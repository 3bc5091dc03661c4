// One problem on its way through a worker.
#pragma once

#include "bench/measure/station.h"
#include "bench/suite/job.h"

typedef struct Rival Rival;

struct Rival {
    guint id; // Its index, which the worker knows it by.
    Run *run;
    Point *point;
    Job *job;       // NULL if the point cannot run.
    Rival *partner; // A paired point and its baseline have each other.
    bool is_base;
    bool in_stream; // Its call went wrong in a graph.
    bool fragile;   // It has faulted on data that was perturbed for a check.

    json_t *buffers; // For each of its job's buffers, the index among the problem's.
    json_t *truth;   // What it is checked against.
    json_t *classes; // For each of the truth's outputs, the class of its answer, or ANY_CLASS.
    double cost_ns;  // Of a sample.
};

typedef struct {
    Station *station;
    Status waiting;    // The status of the points that are still in play: `built` for timing, `ok` for counting.
    GPtrArray *rivals; // Rival; the baseline's come last.
    GArray *timeouts_s;
    bool in_stream;
    bool fragile_truth;  // As a rival's `fragile`.
    bool spoilt;         // The samples that are being taken cannot stand.
    GPtrArray *at_stake; // Rival: those that a fault in a truth would cost, or NULL for all.
} Problem;

// Evaluates the jobs of those `points` whose status is `waiting`. It has no baseline's points yet.
Problem *problem_new(Station *station, const GPtrArray *points, Status waiting);
void problem_free(Problem *problem);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Problem, problem_free)

// Adds the baseline of one of its points, with the job that it takes, which may be NULL.
void problem_add_base(Problem *problem, Rival *partner, Job *job);

Run *problem_run(const Problem *problem);
Device *problem_device(const Problem *problem);

// Whether the rival is still to be worked on.
bool problem_has_in_play(const Problem *problem, const Rival *rival);

// A new array of the rivals in play.
GPtrArray *problem_in_play(const Problem *problem);

// Has the worker make the buffers and load the rivals in play. While timing, those that cannot run drop out.
bool problem_open(Problem *problem, GError **error);

// Sends a request of that kind, and takes `members`, the rest of it.
json_t *problem_ask(Problem *problem, const char *kind, json_t *members, GError **error);

void rival_fail(Rival *rival, Status status, const char *format, ...) G_GNUC_PRINTF(3, 4);

// If a worker's answer for one point is a failure, makes it the rival's and returns true.
bool rival_take_failure(Rival *rival, const json_t *answer);

// Loops over an array of Rival, which must not change meanwhile.
#define EACH_RIVAL(rival, array)                                                                                       \
    for (Rival **rival##_at = (Rival **)(array)->pdata, *(rival) = NULL;                                               \
         (array)->len && rival##_at < (Rival **)(array)->pdata + (array)->len && ((rival) = *rival##_at);              \
         rival##_at++)
