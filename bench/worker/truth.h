// What a point's outputs are held to: an `expect`, a `reference`, or nothing but each other's.
#pragma once

#include "bench/worker/problem.h"

typedef struct {
    Buffer *buffer;
    Expect expect;
    bool any;
    double relative, absolute;
    Exemplar *stated; // NULL if only rivals can tell. For EXPECT_SUM, one double or int64_t.
} Output;

struct Truth {
    json_t *description;
    GArray *outputs; // Output.
};

// Works out the truth that `description` states, unless it is the problem's last.
Truth *truth_for(Problem *problem, json_t *description, GError **error);
void truth_free(Truth *truth);

// Loads formulas or a reference. That this GPU cannot run them is a failure, and does not make a point infeasible.
Program *truth_program(Problem *problem, const json_t *description, Addresses addresses, GError **error);

// A copy of what a buffer holds now.
Exemplar *exemplar_of(Gpu *gpu, const Buffer *buffer, GError **error);

// How far from an exemplar's element an output's may be, beyond its share of that element.
double output_floor(const Output *output, const Exemplar *exemplar);

// Whether a few huge values, such as masks, have raised that floor above a good part of the others.
bool exemplar_is_faint(Gpu *gpu, const Output *output, const Exemplar *exemplar, bool *faint, GError **error);
