// What the tests that need a GPU share.
#pragma once

#include "tests/support/points.h"

// Ends the program as skipped if this machine has no GPU.
void require_gpu(void);
