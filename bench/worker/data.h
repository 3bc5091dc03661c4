// The data in a problem's buffers.
#pragma once

#include "bench/worker/problem.h"

// Makes and fills the buffers of the problem's request. One that cannot be made keeps its error.
bool data_make(Problem *problem, GError **error);

// Gives the random fills other values, and evaluates each `each` again. If a truth could not tell the right answer from
// no work, the floats that are not random are moved a little too. All answers to the earlier data are forgotten.
bool data_change(Problem *problem, GError **error);

// Puts data in these buffers that differs from their first contents but is as much like them as it can be. Integers
// change only if `integers_too`, they are random, and no `each` may depend on them. buffer_mend() undoes it.
void data_alter(const Problem *problem, const GPtrArray *buffers, bool integers_too);
