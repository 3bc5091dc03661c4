// Runs gnuplot.
#pragma once

#include "results/report/script.h"

// "5.4", which the caller frees. Fails with EXIT_MACHINE if there is no gnuplot, or one that is too old.
char *gnuplot_version(GError **error);

// Draws an array of Chart in one process. Returns a new array of GBytes, a picture for each. Fails with EXIT_MACHINE.
GPtrArray *gnuplot_draw(const GPtrArray *charts, Picture picture, GError **error);
