// Finds the best point that compute-sanitizer has nothing against, once the winner has had a finding.
#pragma once

#include "bench/sanitize/sanitize.h"
#include "bench/tune/heats.h"

// When this many of a problem's best points have had a finding, the fault is probably in all of them.
enum { MOST_REJECTED = 24 };

// Sanitizes the lineup's points, the best first, until the best that is left has no finding or none is left. Each that
// was the best and had a finding is counted in `*rejected`, and it stops when those are MOST_REJECTED.
bool successor_find(Sanitizing *sanitizing, const Objective *objective, const Lineup *lineup, guint *rejected,
                    GError **error);
