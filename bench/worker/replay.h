// One launch of each point for a debugger, a sanitizer or a profiler, from a file of requests.
#pragma once

#include "bench/worker/problem.h"
#include "results/error.h"

// Says on standard error how it went. A fault, and a point that cannot be launched, are EXIT_FAILED.
// `problem` has only its `gpu` and its `code`, both empty.
ExitCode replay_main(Problem *problem, const char *path);
