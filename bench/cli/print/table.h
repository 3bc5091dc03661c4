// A run as a terminal shows it.
#pragma once

#include "results/record.h"

#include <stdio.h>

// A heading, a table for each problem, what the variants cost, the notes and a count by status; not a gate's verdict.
// `verbose` adds every metric, each point's launch, and each build's flags, command lines and compiler output.
void table_print(const Run *run, bool verbose, FILE *out);
