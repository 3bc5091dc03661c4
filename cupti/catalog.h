// `cubench-worker --list-metrics CHIP_OR_CC [PATTERN]`: CUPTI's metrics for a chip, on standard output.
#pragma once

#include "results/error.h"

// `argv` holds the words after the flag. CHIP_OR_CC is a name such as GH100, or a compute capability such as 90; only
// 0, for the GPU at hand, needs a GPU. A PATTERN that is a metric's whole base name also lists its spellings.
ExitCode catalog_main(int argc, char **argv, GError **error);
