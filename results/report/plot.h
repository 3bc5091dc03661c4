// One chart as a picture of its own.
#pragma once

#include "results/record.h"

// What is not given is NULL, and is chosen from the runs.
typedef struct {
    const char *kind; // One of the report's charts; or else the next three.
    const char *x, *y, *series;
    const char *path;   // Of the picture. Its extension gives the format.
    const char *script; // For a gnuplot script, with its data, that draws the picture in the current folder.
} PlotRequest;

// Replaces the picture, and the script if one is asked for. Returns the chart's caption, which the caller frees.
// Fails with EXIT_BAD_INPUT and the valid names for a name that is not valid, or as report_write() does.
char *plot_write(const Run *const *runs, const char *const *labels, size_t count, const PlotRequest *request,
                 GError **error);
