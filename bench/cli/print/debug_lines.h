// Command lines that lead from a table to `cubench debug`.
#pragma once

#include "results/record.h"

#include <stdio.h>

// A line for each `crashed` or `wrong` point. Of many, it prints a varied dozen, unless `all`.
void debug_lines_print(const Run *run, bool all, FILE *out);
