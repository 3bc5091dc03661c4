// Temporary folders. Each is locked while its process lives, so that a later one can remove those of killed runs.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *path; // Absolute and plain.
    int lock;
} Temporary;

// A new private folder in temporary_root(). Fails with EXIT_MACHINE.
Temporary *temporary_new(GError **error);
// Removes the folder and all in it.
void temporary_free(Temporary *temporary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Temporary, temporary_free)

// Removes the folders that killed runs left.
void temporary_sweep(void);

// $TMPDIR if that is plain, or else /tmp.
const char *temporary_root(void);

// Whether a path survives nvcc, which splits options at commas and passes them through a shell.
bool path_is_plain(const char *path);

void folder_remove(const char *folder);
