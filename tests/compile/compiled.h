// Compiling suites that a test writes.
#pragma once

#include "bench/compile/compile.h"
#include "tests/support/points.h"

// Each compiles for sm_90 unless the suite says otherwise. `name` is a file in the test's folder.
Run *compile_file(const char *path, GError **error);
Run *compile_as(const char *name, const char *suite_text);
Run *compile_text(const char *suite_text);

void write_file(const char *name, const char *text);

// The first point of a bench in a variant; NULL stands for any.
const Point *point_of(const Run *run, const char *bench, const char *variant);
const Kernel *kernel_of(const Point *point, guint index);

// Whether the run's builds came from the cache as `earlier` left it. Commands name their run's temporary folder.
bool was_cached(const Run *run, const Run *earlier);

#define assert_built(point)                                                                                            \
    ck_assert_msg((point)->status == STATUS_BUILT, "%s %s: %.3000s", (point)->bench, (point)->variant, (point)->reason)
