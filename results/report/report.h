// The report: one HTML page that needs no network.
#pragma once

#include "results/record.h"

// Replaces `path` with the report of `count` runs, at least one, or leaves it as it was. `labels` are their files'
// names. Fails with EXIT_MACHINE, and the remedy, if gnuplot is missing or fails.
bool report_write(const Run *const *runs, const char *const *labels, size_t count, const char *path, GError **error);

// The default name of a results file's report: "runs/a.html" for "runs/a.h5". The caller frees it.
char *report_path_beside(const char *results_path);

// Whether the file is a report, which can be made again, and not some other page.
bool report_is_at(const char *path);
