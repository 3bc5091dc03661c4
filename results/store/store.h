// Results files.
#pragma once

#include "results/record.h"

// Reads a whole run. Whatever the file holds, the record that comes back is consistent.
Run *store_load(const char *path, GError **error);

// Replaces `path` with the whole run, or leaves it as it was. Builds and blobs that no point needs are left out.
bool store_save(const Run *run, const char *path, GError **error);

// A name that no other command can take meanwhile. No file has it until the first save.
typedef struct {
    char *path;
    char *marker, *part; // Hidden files beside it, for a signal's handler to remove.
    int lock;
} Claim;

// Takes a name for a run's output: `requested` if given, which must not exist unless `force`; otherwise a new name in
// runs/. It also removes what killed commands left in that folder.
Claim *store_claim(const char *requested, const char *suite_name, bool force, GError **error);
void store_unclaim(Claim *claim);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Claim, store_unclaim)

// The newest results file in runs/. The caller frees the path.
char *store_newest(GError **error);
