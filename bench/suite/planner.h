// The steps from a suite to its points, for those who list them all and those who pick some.
#pragma once

#include "bench/suite/space.h"

typedef struct {
    const Space *space;
    uint64_t index;
} Combination;

typedef struct {
    const SuiteFile *suite;
    Run *run;
    Pool *pool;
    Diagnostics *diagnostics;
    Env env;
    Arch native;              // What `native` stands for; its cc is 0 if nothing does.
    GPtrArray *spaces;        // Space.
    GHashTable *file_scalars; // For Evaluation.
} Planner;

// Takes plan_expand()'s arguments, gives the run the suite's name, path, text and seed, and makes the spaces. The
// caller releases the planner even if this fails.
bool planner_open(Planner *planner, const SuiteFile *suite, const Selection *selection, const char *arch,
                  int64_t native_cc, Run *run, GError **error);
void planner_release(Planner *planner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Planner, planner_release)

// Fails with the verdict, and the product that made the largest space.
bool planner_refuse_size(const Planner *planner, const char *verdict, GError **error);

// Complains of repeated values, and adds the data files to the run.
void planner_read_inputs(const Planner *planner);

// Sets up `env` as far as env_failing_where() needs.
bool planner_select(Planner *planner, Combination combination, GError **error);

// Gives a point the bench, variant, arch and parameters of the selected combination.
void planner_name_point(const Planner *planner, Point *point);

// Adds the selected combination to the run as its last point, and complains of what is wrong with it.
Point *planner_add_point(Planner *planner);
