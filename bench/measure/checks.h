// The checks of an open problem. Rivals that fail them drop out.
#pragma once

#include "bench/measure/problem.h"

// Before timing: each rival against its truth or the majority, and each baseline against the point that it is paired
// with. This also finds what a sample costs, and whether the problem has to be timed in a stream.
bool check_before(Problem *problem, GError **error);

// Each rival against its truth alone, with no vote.
bool check_apart(Problem *problem, GError **error);

// Takes what the answer to a `time` says of the timed launches. The problem is spoilt if a rival damaged the data that
// the others were timed on, or if a call may be right only outside a graph.
bool check_timed(Problem *problem, const json_t *answer, GError **error);

// After timing: as before it, but on other data, so that no result of an earlier launch can pass.
bool check_after(Problem *problem, GError **error);
