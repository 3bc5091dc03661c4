// Running a suite, and looking at the points that it stored.
#pragma once

#include "results/record.h"
#include "tests/support/support.h"

// Saves the run as `name` in test_folder(). The caller frees the path.
char *save_as(const Run *run, const char *name);

Run *load_or_fail(const char *path);

// Loads a results file of test_folder().
Run *load_results(const char *name);

// Runs `cubench run` on a suite of the source tree, expects that exit code, and loads what it stored.
Run *run_suite(const char *suite, int exit_code);

// The point that point_name() calls so. The test fails if there is none.
const Point *point_named(const Run *run, const char *name);

typedef struct {
    const char *name; // May hold wildcards; the first fate that matches counts.
    Status status;
    const char *reason; // A part of it, or NULL.
} Fate;

// Fails with every point whose fate is another. Those not listed must be `ok`.
void assert_fates(const Run *run, const Fate *fates, size_t count);
#define ASSERT_FATES(run, ...)                                                                                         \
    assert_fates(run, (const Fate[]){__VA_ARGS__}, sizeof((const Fate[]){__VA_ARGS__}) / sizeof(Fate))

bool has_note(const Run *run, const char *part);

// How many points have that status.
guint count_status(const Run *run, Status status);
