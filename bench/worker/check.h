// Whether points give the right answer.
#pragma once

#include "bench/worker/problem.h"

// Serves `check`. Each of its `points` is launched once, and answered as answer_of_check() says, with its time and
// whether a graph can hold it. A point's `classes` may name the class that each of its outputs must be of. With `held`,
// a call that works outside its stream fails.
json_t *check_points(Problem *problem, const json_t *request, GError **error);
