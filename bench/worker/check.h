// Whether points give the right answer.
#pragma once

#include "bench/worker/problem.h"

// Serves `check`. Each of its `points` is launched once by `path`, a Timed, and answered with a failure, or with its
// time and for each output the class of its answer. A point's `classes` may name the class that each must be of. With
// `careful`, inputs and guards are looked at after each point; without, the caller has to `audit` them.
json_t *check_points(Problem *problem, const json_t *request, GError **error);
