// Results files for the store's tests.
#pragma once

#include "results/error.h"
#include "results/store/store.h"
#include "tests/support/points.h"
#include "tests/support/sample_run.h"

// Every stored field of a run, as text. It is written apart from the store's layout, so as to check that.
char *dump_run(const Run *run);

// The first group of a pattern in docs/results.md. The caller frees it.
char *manual_passage(const char *pattern);

#define assert_error(error, exit_code, part)                                                                           \
    do {                                                                                                               \
        ck_assert_ptr_nonnull(error);                                                                                  \
        assert_contains((error)->message, part);                                                                       \
        ck_assert(g_error_matches(error, CUBENCH_ERROR, exit_code));                                                   \
    } while (0)
