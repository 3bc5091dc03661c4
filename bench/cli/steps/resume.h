// --resume: going on with a run that was interrupted, in its own file.
#pragma once

#include "bench/cli/steps/replay.h"

// Loads the file as it was saved. Given a suite too, a file that holds no point yet leaves `earlier` empty, so that
// one command line can both start a run and resume it.
bool resume_load(const Arguments *arguments, Loaded *earlier, GError **error);

// Whether the earlier run can go on with this GPU, and, if `now` is not NULL, has that run's suite, data and code.
bool resume_check(const Run *earlier, const char *path, const Run *now, const Device *device, GError **error);
