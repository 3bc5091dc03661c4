// Guesses a bench for one kernel.
#pragma once

#include "bench/compile/scan.h"

// Appends the bench's lines, from after its `source`.
void draft_bench(GString *out, const Scan *scan, const ScannedKernel *kernel);
