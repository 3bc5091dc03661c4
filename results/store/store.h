// Results files.
#pragma once

#include "results/record.h"

// Reads a whole run. Whatever the file holds, the record that comes back is consistent.
Run *store_load(const char *path, GError **error);

// Replaces `path` with the whole run, or leaves it as it was. Builds and blobs that no point needs are left out.
bool store_save(const Run *run, const char *path, GError **error);

// Takes a name for a run's output, so that no other run can: `requested` if given, which must not exist unless
// `force`; otherwise a new name in runs/. The caller frees the path.
char *store_claim(const char *requested, const char *suite_name, bool force, GError **error);

// Gives back a claimed name to which nothing was saved.
void store_unclaim(const char *path);

// The newest results file in runs/. The caller frees the path.
char *store_newest(GError **error);
