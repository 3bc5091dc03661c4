// CMake projects that use an installed cubench.
#pragma once

#include "tests/support/points.h"

#define RUN(...) run_program((const char *const[]){__VA_ARGS__, NULL})

// Installs cubench in test_folder(), and configures `source` in build/ there with one more option.
Outcome configure_project(const char *source, const char *generator, const char *option);

// Builds the target that cubench_add_suite() made, and loads its results.
Run *build_suite_target(const char *name);

const Build *build_at(const Run *run, guint point);

// The origin of a build's flag, or NULL if it has no such flag.
const char *origin_of(const Build *build, const char *flag);
