// The files that a result was made from, and whether they are still the same.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    gint64 started_us;   // Real time, from before any of them was read.
    GHashTable *files;   // A set of absolute paths.
    GHashTable *folders; // The same, of those in which a new header could take the place of one of the files.
} Ingredients;

// Starts the clock.
Ingredients ingredients_new(void);
void ingredients_release(Ingredients *inputs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ingredients, ingredients_release)

// Adds the files that a preprocessor's output says it read, but for those under `skipped`. Relative paths start at
// `folder`. Returns whether it named any.
bool ingredients_add_included(Ingredients *inputs, const char *preprocessed, const char *folder, const char *skipped);

// Remembers, for one run, what it has found out, so that each file is hashed once at most.
typedef struct Inspector Inspector;

Inspector *inspector_new(void);
void inspector_free(Inspector *inspector);

// NULL if one of the inputs has changed since they were started, so that the result may be of either state.
GBytes *manifest_new(Inspector *inspector, const Ingredients *inputs);

bool manifest_holds(Inspector *inspector, GBytes *manifest);
