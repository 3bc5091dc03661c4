// The way back from a measured point to a CMake project.
#pragma once

#include "results/record.h"

#include <stdio.h>

// Prints the lines that make CMake compile `target` as the run's points were. Points that were compiled alike share
// their lines, under a comment that names them.
bool cmake_lines_print(const Run *run, const char *target, FILE *out, GError **error);
