// The one error domain. An error's code is the exit code that it leads to.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    EXIT_PASSED = 0,
    EXIT_FAILED = 1,    // A regression, or a point that failed.
    EXIT_BAD_INPUT = 2, // Arguments, suite or results file.
    EXIT_MACHINE = 3,   // The machine lacks something.
    EXIT_UNDECIDED = 4, // The gate could not decide.
} ExitCode;

#define CUBENCH_ERROR cubench_error_quark()
GQuark cubench_error_quark(void);

// Sets `error` and returns false.
bool fail_with(GError **error, ExitCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

// The candidate that `word` is most likely a misspelling of, or NULL. `candidates` ends with NULL. Of many
// thousands, only the first are tried.
const char *nearest_word(const char *word, const char *const *candidates);
