// The timing of an open, checked problem.
#pragma once

#include "bench/measure/problem.h"

// Samples the rivals in play in shuffled rounds, each until it is precise enough and each pair until the gate has
// decided; in a race, or until it is pruned. The points gain their samples and times, and the run its rounds. A
// rival whose sample is wrong drops out, and all stop if the problem is spoilt.
bool rounds_take(Problem *problem, GError **error);
