// The checks of an open problem. Rivals that fail them drop out.
#pragma once

#include "bench/measure/problem.h"

// Before timing: each rival against its truth or the majority, and each baseline against the point that it is paired
// with. This also finds what a sample costs, and whether the problem has to be timed in a stream.
bool check_before(Problem *problem, GError **error);

// Each rival against its truth alone, with no vote.
bool check_apart(Problem *problem, GError **error);

// After timing, by the path that timed them. Sets `*spoilt` if they have to be timed again: a rival damaged
// the data that the others were timed on, or a call is right only outside a graph.
bool check_after(Problem *problem, bool *spoilt, GError **error);
