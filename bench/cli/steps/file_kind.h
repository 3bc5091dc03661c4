// What a file's extension promises, so that a slip of the hand neither misleads nor destroys.
#pragma once

#include "results/error.h"

typedef enum {
    FILE_OTHER,
    FILE_SOURCE,
    FILE_SUITE,
    FILE_RESULTS,
    FILE_REPORT,
    FILE_CHART,
    FILE_EXPORT,
    FILE_JUNIT
} FileKind;

FileKind file_kind(const char *path);

// Refuses a name for an output of `kind` that promises another kind. `path` may be NULL.
bool file_kind_check(const char *path, FileKind kind, GError **error);
