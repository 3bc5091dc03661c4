// One point as a file of requests, for `cubench-worker --replay`.
#pragma once

#include "bench/measure/measure.h"

// The file's contents, for a compiled point on `device`, which CUDA counts as `index`. A point that cannot run is
// EXIT_FAILED, with its reason.
GString *transcript_new(Side side, Point *point, const Device *device, int index, GError **error);
