// The report: one HTML page that needs no network.
#pragma once

#include "results/record.h"

// Replaces `path` with the report of `count` runs, at least one, or leaves it as it was. `labels` are their files'
// names. Fails with EXIT_MACHINE, and the remedy, if gnuplot is missing or fails.
bool report_write(const Run *const *runs, const char *const *labels, size_t count, const char *path, GError **error);
