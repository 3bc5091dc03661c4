// Whether one output is close enough to one answer.
#pragma once

#include "bench/check/expected.h"

typedef struct {
    Tolerance tolerance; // The one in force.
    bool refined;        // It counts the answer's sensitivity.
    Errors errors;
    uint64_t live; // How many elements the means are taken over.
    Excess excess;
    bool tightened; // The stated tolerance would pass an output that takes no work, so the default is in force.
    bool copies;    // No arithmetic lies between its inputs and this output, so it has to be exact.
    bool unproven;  // It passes, but is hardly closer to a stated truth than such an output is.
} Assessment;

// Compares `got` with `expected`, which is the output's stated truth or a class of its buffer. Unless its error
// against a truth is to be `reported`, the sensitivity is measured only if the output fails without it.
Assessment assess(const CheckedOutput *output, Expected *expected, unsigned char *got, bool reported);

// Whether the sensitivity of this answer can matter.
bool is_refinable(const Expected *expected);

// The comparison under the widest bounds that the tolerance gives any output.
ComparePass widest_comparison(const Expected *expected, Tolerance tolerance, bool refined, unsigned char *got);

// Judges errors that a comparison has found.
Assessment assess_errors(const CheckedOutput *output, Expected *expected, Tolerance tolerance, bool refined,
                         const Errors *errors);

// A tolerance that would pass a failed assessment, but no output that takes no work. It is not `stated` if there is
// none.
Tolerance tolerance_for(Expected *expected, const Assessment *assessment);
