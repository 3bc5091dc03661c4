// From a plan to machine code.
#pragma once

#include "bench/monitor.h"
#include "bench/suite/recipe.h"

typedef struct {
    guint jobs;       // Compilers at a time; 0 for as many as there are processors.
    Arch truth_arch;  // For formulas and references.
    Monitor *monitor; // Or NULL.
} CompileOptions;

// Gives each of the run's points its builds, its resources and its status, and the run its notes on them. A build that
// fails costs only its own points: false means that the machine lacks something, or that a setting is wrong.
bool compile_run(const SuiteFile *suite, Run *run, const CompileOptions *options, GError **error);
