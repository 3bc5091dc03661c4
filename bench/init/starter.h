// A first suite for a source, guessed from the text of its kernels. It needs no compiler.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Returns the text of a suite that will be saved as `suite_path`, and appends each kernel's signature to `listing`, one
// a line. The caller frees the text.
char *starter_suite(const char *source_path, const char *suite_path, GString *listing, GError **error);
