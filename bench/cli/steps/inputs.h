// The results files that a command reads, and the files other than results that it may write.
#pragma once

#include "bench/cli/command.h"

typedef struct {
    GStrv paths;
    GPtrArray *runs; // Run, one for each path once they are loaded.
} Inputs;

void inputs_release(Inputs *inputs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Inputs, inputs_release)

// The files given, or else the newest in runs/.
bool inputs_find(Inputs *inputs, const Arguments *arguments, GError **error);

// Narrows each to the selection, which of several files need match only one.
bool inputs_load(Inputs *inputs, const Arguments *arguments, GError **error);

// Refuses an input, a folder that does not exist, and without `may_replace` any file that exists.
bool inputs_check_output(const Inputs *inputs, const char *path, bool may_replace, GError **error);

// Loads the results file `path`, or the newest in runs/ if that is NULL, narrowed to the selection.
Run *load_selected(const char *path, const Arguments *arguments, GError **error);

// Appends each file's run to `runs`, narrowed to the selection and without its blobs.
bool load_series(GStrv paths, const Selection *selection, bool must_match, GPtrArray *runs, GError **error);
