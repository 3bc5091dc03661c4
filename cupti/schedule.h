// From the words of `metrics` to the raw counters that a chip must read, and from their values back to metrics.
// Needs no GPU.
#pragma once

#include "cupti/chip.h"
#include "results/record.h"

typedef struct {
    ChipMetrics *chip;
    GPtrArray *counters; // CUPTI's names, each once: the columns of the values.
    GByteArray *config;  // CUPTI's config image.
    size_t passes;
    GArray *outputs; // Private.
    GStringChunk *texts;
} Schedule;

// A set leaves out the metrics that the chip lacks; any other word that the chip lacks is EXIT_BAD_INPUT.
Schedule *schedule_new(const char *chip, const char *const *words, GError **error);
void schedule_free(Schedule *schedule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Schedule, schedule_free)

// `values` has a row of the counters for each kernel. Returns a new array of Metric for the kernels as one piece of
// work, with strings that belong to the schedule. What cannot be worked out is left out.
GArray *schedule_metrics(const Schedule *schedule, const double *values, size_t kernels);
