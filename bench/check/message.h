// The checks as a worker's messages have them.
#pragma once

#include "bench/check/judge.h"
#include "bench/protocol/channel.h"

// Judges a launch of one `point` of a `check` request. The answer has its `error_max` and `error_mean` where they are
// known, and either a `status` and a `reason`, or `outputs`. Each of those is `stated` or has a `class`, unless it may
// be anything, and on the first data has its digest as `answer`.
json_t *answer_of_check(Candidate *candidate, const GArray *outputs, const json_t *request, const json_t *point);

// The tolerance of one output of a truth's description, and the same the other way.
Tolerance tolerance_from(const json_t *output);
void tolerance_describe(Tolerance tolerance, json_t *output);
