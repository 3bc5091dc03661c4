// How much a search may try, and how it divides that into batches.
#pragma once

#include "results/error.h"

// At most one is not 0. With neither, every point is tried.
typedef struct {
    guint points;   // For each problem.
    double seconds; // For all together.
} Budget;

// The value of --budget, which may be NULL.
bool budget_parse(const char *text, Budget *budget, GError **error);

static inline bool budget_is_set(Budget budget)
{
    return budget.points || budget.seconds > 0;
}

// A batch ends with the first of these to be reached.
typedef struct {
    guint builds, points;
} Room;

// For the next batch of a problem that has `tried` points, with `jobs` compilers. It has no points once they are spent.
Room budget_room(Budget budget, guint tried, guint jobs);

// What a batch came to.
typedef struct {
    guint points;
    double seconds;
} Pace;

// How many points at the `last` pace fit in the time that is left; 0 if too few to be worth a batch.
guint budget_affordable(Budget budget, double spent_s, Pace last, guint jobs);
