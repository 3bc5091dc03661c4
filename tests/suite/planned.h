// A suite's text taken as far as its plan.
#pragma once

#include "bench/suite/job.h"
#include "bench/suite/plan.h"
#include "bench/suite/recipe.h"
#include "results/error.h"
#include "tests/support/support.h"

// The first two lines of a bench, and the smallest work that one can have.
#define BENCH "[bench b]\nsource = k.cu\n"
#define LAUNCH "launch = k<<<1, 32>>>()\n"

#define WORDS(...) ((char *[]){__VA_ARGS__, NULL})

typedef struct {
    SuiteFile *suite;
    Run *run;
    GError *error;
} Planned;

void planned_release(Planned *planned);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Planned, planned_release)

// As /suites/suite.cfg, for --arch 90. The first keeps any error, and the second fails the test on one.
Planned try_plan(const char *text, const Selection *selection);
Planned plan(const char *text);

// Loads the file first.
Planned try_plan_file(const char *path);

Point *point_at(const Planned *planned, guint index);

// `names` is every point's, with " | " between them.
void assert_points(const Run *run, const char *names);

Recipes recipes_at(const Planned *planned, guint index);

// For an H100.
Job *job_at(const Planned *planned, guint index);
