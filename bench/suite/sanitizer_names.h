// The names of compute-sanitizer's checks.
#pragma once

#include "bench/protocol/kinds.h"

enum { ALL_SANITIZERS = (1 << SANITIZER_COUNT) - 1 };

typedef struct {
    const char *word; // In a suite.
    const char *tool; // For compute-sanitizer's --tool.
} SanitizerName;

extern const SanitizerName sanitizer_names[SANITIZER_COUNT];

// The check whose finding a point's reason is, or SANITIZER_COUNT. `reason` may be NULL.
Sanitizer sanitizer_of_reason(const char *reason);

// A set of checks in words, with `last` before the last: "memcheck, racecheck and initcheck". The caller frees them.
char *sanitizer_tools(unsigned checks, const char *last);
