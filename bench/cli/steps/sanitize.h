// --sanitize and the `sanitize` key, as `run` and `tune` share them.
#pragma once

#include "bench/cli/command.h"
#include "bench/sanitize/sanitize.h"

// Looks for compute-sanitizer and gives `options` its commands. If it is not `required`, they may stay NULL.
bool sanitize_find_tool(SanitizeOptions *options, bool required, GError **error);

// Lets `options` compile copies of the code with line tables, as `compile` built the run.
void sanitize_allow_compiling(SanitizeOptions *options, CompileOptions compile);

// Whether the suite asks for a check of some point of the run.
bool sanitize_is_in_suite(Side side);

// Whether the command that began a run had --sanitize.
bool sanitize_was_given(const Run *run);
