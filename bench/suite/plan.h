// From a suite to its points.
#pragma once

#include "bench/suite/suite.h"

// What the command line narrows or replaces. Each may be NULL.
typedef struct {
    GStrv benches;  // --bench: a parent selects its children. Each may be a list with commas.
    GStrv variants; // --variant
    GStrv sets;     // --set NAME=VALUES
} Selection;

// Adds the --bench, --variant and --set that select this point alone, from its suite or from a results file.
void selection_spell(const Point *point, GStrvBuilder *words);

// Adds the suite's name, path, text, seed, data files and points to an empty run, and evaluates all of each point that
// needs neither a GPU nor a compiler, so that every error of the suite shows here. `arch` is the value of --arch or
// NULL; `native_cc` is the GPU's, and is read only if suite_file_needs_native().
bool plan_expand(const SuiteFile *suite, const Selection *selection, const char *arch, int64_t native_cc, Run *run,
                 GError **error);

// Once the points are compiled, checks each launch's arguments against its kernel's signature.
bool plan_check_arguments(const SuiteFile *suite, Run *run, GError **error);

// Removes the points of a stored run that the selection leaves out, and their comparisons. If `strict`, a name or
// value that matches no point is an error.
bool plan_narrow(Run *run, const Selection *selection, bool strict, GError **error);
