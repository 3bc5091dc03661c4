// Strings that a pool keeps, so that a sentence can be put together from its parts in one expression.
#pragma once

#include "results/pool.h"

// pool_keep(), with a type that a format can check.
const char *keep(Pool *texts, char *text);

const char *say(Pool *texts, const char *format, ...) G_GNUC_PRINTF(2, 3);

// "1 point", "2 points".
const char *say_count(Pool *texts, size_t count, const char *noun);

// "a", "a and b", "a, b and c"; past `most` strings, "a, b and 3 more".
const char *say_list(Pool *texts, const GPtrArray *strings, guint most);

// Appends to an array of strings that a pool or a run owns.
void add_text(GPtrArray *strings, const char *text);
