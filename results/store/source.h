// A results file that is open for reading, in a format that this program knows. It may come from anywhere: what it
// holds is refused if it points to another file, needs a filter, or claims more than the file's size. Every error is
// EXIT_BAD_INPUT.
#pragma once

#include "results/store/grid.h"

typedef struct Source Source;

// `path` must outlive the source.
Source *source_open(const char *path, GError **error);
void source_close(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_close)

// The grid leaves out the optional columns that the file lacks. The caller releases it, whatever the result.
bool source_read_grid(const Source *source, const Table *table, Grid *grid, GError **error);

GBytes *source_read_bytes(const Source *source, const char *name, GError **error);

// Says that the file is damaged, and how. Returns false.
bool source_damaged(const Source *source, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);
