// The results files that `report` and `plot` read, and what those commands may write.
#pragma once

#include "bench/cli/command.h"

typedef struct {
    GStrv paths;
    GPtrArray *runs; // Run, one for each path once they are loaded.
} Inputs;

void input_runs_release(Inputs *inputs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Inputs, input_runs_release)

// The files given, or else the newest in runs/.
bool inputs_find(Inputs *inputs, const Arguments *arguments, GError **error);

// Narrows each to the selection, which of several files need match only one.
bool inputs_load(Inputs *inputs, const Arguments *arguments, GError **error);

// Refuses an input, a folder that does not exist, and without `may_replace` any file that exists.
bool inputs_check_output(const Inputs *inputs, const char *path, bool may_replace, GError **error);
