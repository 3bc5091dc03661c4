// From a plan to machine code.
#pragma once

#include "bench/monitor.h"
#include "bench/suite/recipe.h"

#include <signal.h>

typedef struct {
    guint jobs;                                          // Compilers at a time; 0 for as many as there are processors.
    Arch truth_arch;                                     // For formulas and references.
    Monitor *monitor;                                    // Or NULL.
    const volatile sig_atomic_t *stop;                   // Once it is set, compiling ends with an error. Or NULL.
    void (*amend)(Recipes *recipes, const Point *point); // Changes what the suite says. Or NULL.
} CompileOptions;

// How many compilers run at a time.
guint compile_jobs(const CompileOptions *options);

// Gives each of the run's points its builds, its resources and its status, and the run its notes on them. A build that
// fails costs only its own points: false means that the machine lacks something, or that a setting is wrong.
bool compile_run(const SuiteFile *suite, Run *run, const CompileOptions *options, GError **error);

// The same without the notes, for a run that grows: later points share the builds of earlier ones.
typedef struct Compilation Compilation;

Compilation *compilation_new(const SuiteFile *suite, Run *run, const CompileOptions *options);
void compilation_free(Compilation *compilation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Compilation, compilation_free)

// Gives a point its builds. Those that are new to the run are added to it, empty.
void compilation_add(Compilation *compilation, Point *point);

// Fills the empty builds, and gives the points that were added their resources and status. After a failure the
// compilation can only be freed.
bool compilation_finish(Compilation *compilation, GError **error);
