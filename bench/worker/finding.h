// What a check found, in words. Each returns a string that the caller frees.
#pragma once

#include "bench/worker/buffer.h"

// "y[7] is 1.5, and SOURCE 2 (3 of 100 values differ)", where `source` is "expect gives" or the like.
char *finding_difference(const Buffer *buffer, Finding finding, const unsigned char *other, const char *source);

// "y[7] was never written (3 of 100 values)", and "y[7] is NaN (3 of 100 values)".
char *finding_unwritten(const Buffer *buffer, Finding finding);
char *finding_nan(const Buffer *buffer, Finding finding);

// "it wrote outside y, at y[100] (4 bytes)".
char *finding_outside(const Buffer *buffer, Finding finding);
