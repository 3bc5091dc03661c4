// What keeps a point from going faster.
#pragma once

#include "results/report/survey.h"

typedef struct {
    const char *cause;    // "memory bandwidth"; NULL if the figures do not tell.
    const char *evidence; // Whole sentences: the figures that say so, and whether counters are missing.
} Limiter;

// For an entry that has a time.
Limiter limiter_of(const Entry *entry, Pool *texts);
