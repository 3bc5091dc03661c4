// What a point's outputs are held to: an `expect`, a `reference`, or nothing but each other's.
#pragma once

#include "bench/worker/problem.h"

// Works out the truth that `description` states for the problem's data, unless that has been done. Returns its
// outputs, an array of CheckedOutput that the problem owns.
const GArray *truth_outputs(Problem *problem, json_t *description, GError **error);
void truth_free(Truth *truth);

// Loads formulas or a reference. That this GPU cannot run them is a failure, and does not make a point infeasible.
Program *truth_program(Problem *problem, const json_t *description, Addresses addresses, GError **error);
