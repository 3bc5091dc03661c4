// Runs gnuplot.
#pragma once

#include "results/report/script.h"

// Draws an array of Chart in one process. Returns a new array of GBytes, a picture for each. Fails with EXIT_MACHINE.
GPtrArray *gnuplot_draw(const GPtrArray *charts, Picture picture, GError **error);
