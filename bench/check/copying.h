// A maximum, a sort or a look-up only copies inputs. Picking the wrong one can be far within any tolerance, and there
// is no rounding to allow for.
#pragma once

#include "bench/check/expected.h"

// Whether each element that `source` gives for this answer's buffer is a copy of an input, but for its sign and
// exponent. An element that follows no input is left out, unless it is another in `got`, which may be NULL. The outputs
// keep what they hold.
bool only_copies(AnswerSource *source, const Expected *expected, unsigned char *got);
