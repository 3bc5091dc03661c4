// What a check found, in words. Each returns a string that the caller frees.
#pragma once

#include "bench/check/assess.h"

// "y[7] is 1.5, and SOURCE 2 (3 of 100 values differ); ...", with how far off it is and the tolerance that would accept
// it. `source` is "expect gives" or the like. `got` is NULL if the output has been overwritten since.
char *finding_failure(const CheckedOutput *output, Expected *expected, const Assessment *assessment, unsigned char *got,
                      const char *source);

// That an output is no closer to its truth than one that takes no work.
char *finding_unproven(const CheckedOutput *output);

// "x[7] is 1.5, and was 2 (3 of 100 values differ)".
char *finding_changed(const Buffer *buffer, Finding finding);

// "y[7] was never written (3 of 100 values)", and "y[7] is NaN (3 of 100 values)".
char *finding_unwritten(const Buffer *buffer, Finding finding);
char *finding_nan(const Buffer *buffer, Finding finding);

// "it wrote outside y, at y[100] (1 value)".
char *finding_outside(const Buffer *buffer, Finding finding);
