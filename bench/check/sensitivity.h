// How far an answer moves when its inputs do.
#pragma once

#include "bench/check/expected.h"

// Measures the sensitivity of this answer and of the others from its source, unless that has been done. The outputs
// keep what they hold.
void expected_refine(Expected *expected);
