// The check of what a timed launch wrote. It is queued behind the launch, and reviewed when many have run, by which
// time the outputs hold something else.
#pragma once

#include "bench/check/judge.h"

// How many totals the check of one launch needs.
size_t timed_totals(const Candidate *candidate);

// Queues the check of a candidate that has passed judge_launch(). `totals` are zeros in the processor's memory.
void timed_queue(Candidate *candidate, Totals *totals);

// Reviews a copy of those totals. The words are as for judge_launch(). Sets `*again` if the launch cannot be judged,
// since it needed the sensitivity; the checks that are queued from now on have that.
char *timed_review(Candidate *candidate, const Totals *totals, bool *again);
