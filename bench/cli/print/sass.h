// What `show --sass` prints.
#pragma once

#include "results/record.h"

// The machine code of each build that the run's points time, once, on standard output.
bool sass_print(const Run *run, GError **error);
