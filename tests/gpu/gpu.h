// What the tests that need a GPU share.
#pragma once

#include "bench/cli/steps/tools.h"
#include "tests/support/points.h"

// Ends the program as skipped if this machine has no GPU.
void require_gpu(void);

// The same if it has no GPU, or not this tool.
void require_gpu_and(Tool tool);

// Runs `cubench debug` on a suite of the source tree. `words` are the further arguments, as a shell would split them.
Outcome debug_suite(const char *suite, const char *words);
