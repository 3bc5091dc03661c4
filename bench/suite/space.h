// All combinations of a bench's parameters, numbered and never listed: axes change slowest, then variants, then tunes.
#pragma once

#include "bench/suite/env.h"
#include "bench/suite/region.h"
#include "bench/suite/selection.h"

// How many combinations `where` is tried on: few enough to refuse the rest within a second.
enum { MOST_TRIED = 2000000 };

typedef struct {
    const Bench *bench;
    GArray *parts; // One for each of its variants that is selected.
    double size;   // Before `where`. The functions that take an index need a space that is searchable.
    double problems;
    uint64_t per_problem;
} Space;

// With the values of --set. It belongs to the choice's pool.
const Space *space_new(const Bench *bench, const Choice *choice, GError **error);

// Whether it is within the limits of `cubench tune`.
bool space_is_searchable(const Space *space);

// Enters the scope of one combination and gives its parameters their values.
void space_select(const Space *space, uint64_t index, Env *env);

// Appends a Region for each of its variants. Their knobs belong to `pool`.
void space_add_regions(const Space *space, Pool *pool, GArray *regions);

// "n (4) x block (32) x 3 variants". The caller frees it.
char *space_product(const Space *space);

// Complains of a value that a list holds twice, which would make two points of one name. It reads no more
// than MOST_TRIED values of a list.
void space_check_repeats(const Space *space, Diagnostics *diagnostics);
