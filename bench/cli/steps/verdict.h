// How a command that gates ends.
#pragma once

#include "bench/cli/command.h"

// Whether --format, --junit and the gate's options are usable. Call it before any work.
bool verdict_options_check(const Arguments *arguments, GError **error);

// Prints the run's comparisons to standard output in --format, writes --junit, and returns the gate's exit code.
ExitCode verdict_report(const Run *run, const Arguments *arguments, GError **error);

// Refuses the gate's options for a run that is not `gated`.
bool verdict_check_wanted(const Arguments *arguments, bool gated, GError **error);
