// The `sanitize` key.
#pragma once

#include "bench/suite/plan.h"

// The set of Sanitizer that the key names for a bench, or -1 if it has no such line.
int suite_file_sanitizers(const SuiteFile *suite, const char *bench);

// Whether the key names a check for some bench of the selection.
bool suite_file_sanitizes(const SuiteFile *suite, const Selection *selection);
