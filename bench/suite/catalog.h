// The points that a suite could have on one GPU, numbered within each problem and never listed.
#pragma once

#include "bench/suite/plan.h"
#include "bench/suite/region.h"

typedef struct Catalog Catalog;

// Takes plan_expand()'s arguments and does its work, but adds no point. Fails on a bench that is past the limit of
// 10^9 combinations, or in which it finds no point that `where` allows.
Catalog *catalog_new(const SuiteFile *suite, const Selection *selection, const char *arch, const Device *device,
                     Run *run, GError **error);
void catalog_free(Catalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalog, catalog_free)

// Some may have no point that `where` allows.
guint catalog_problem_count(const Catalog *catalog);

// Region. A problem's numbers run through them in order.
const GArray *catalog_regions(const Catalog *catalog, guint problem);

// Whether `where` allows the point, and its threads and dynamic shared memory fit the GPU. The run gets a note on the
// first point of each bench that does not fit.
bool catalog_admits(Catalog *catalog, guint problem, uint64_t number);

// Whether it is plain that `where` allows no point of the region that has this number.
bool catalog_bars_region(Catalog *catalog, guint problem, uint64_t number);

// Whether some point of the problem was found not to fit the GPU.
bool catalog_is_cramped(const Catalog *catalog, guint problem);

// As problem_name() gives it. It belongs to the run.
const char *catalog_problem_name(Catalog *catalog, guint problem);

// Adds a point to the run; or fails with the suite's errors at that point.
Point *catalog_add(Catalog *catalog, guint problem, uint64_t number, GError **error);
