// Says which checks were wanted and not made.
#pragma once

#include "bench/sanitize/sanitize.h"

// Gives the run notes on the checks that those of `points` which passed still lack. Fails with EXIT_MACHINE if one of
// those checks was asked for.
bool gaps_report(const Sanitizing *sanitizing, Run *run, const GPtrArray *points, GError **error);
