// A recipe's sources with the local headers that they include: how to divide them, and what to copy.
#pragma once

#include "bench/compile/scan.h"
#include "bench/compile/wrapper.h"

typedef struct Source Source;

struct Source {
    char *path;
    char *text;
    Scan *scan;
    GPtrArray *included; // For each directive, the Source that it includes, or NULL.
    char *copy;          // What is compiled in its place, or NULL.
};

typedef struct {
    GPtrArray *all;    // Source, each once.
    GPtrArray *listed; // For each name that was asked for, its Source, or NULL if it is not a local file.
} Sources;

// Reads `names`, which are paths or <names>, and all that they include from beside them or from `folders`. What cannot
// be read is left for the compiler to report.
Sources *sources_read(const GPtrArray *names, const GPtrArray *folders);
void sources_free(Sources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sources, sources_free)

// Writes to `folder` a copy of each source that sets a macro of `defines` (Definition) itself, without that line, and
// of each source that leads to such a one. Adds what the user should know to `notes`, an array that owns its strings.
bool sources_override(Sources *sources, const GArray *defines, const char *folder, GPtrArray *notes, GError **error);

// One unit, or if `separable` one for each source that is not a header. It borrows strings from both arguments.
Layout sources_layout(const Sources *sources, const Recipe *recipe, bool separable);
