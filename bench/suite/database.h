// A compilation database. Errors are bare messages.
#pragma once

#include "bench/suite/nvcc_line.h"

typedef struct Database Database;

// With a `target`, which is as in Project, it holds only that CMake target's entries, and at least one.
// All that it gives belongs to `pool`.
Database *database_read(Pool *pool, const char *path, const char *target, GError **error);
void database_free(Database *database);

// The first nvcc line for the first of `sources` that has one. They are real paths. If none has, that is an error, or
// with a target the target's first line. Sets `*doubt`, which the caller frees, if another of their lines differs.
const NvccLine *database_find(Database *database, const GPtrArray *sources, char **doubt, GError **error);
