// What CUPTI knows of a chip's metrics. Only chip_of_device() needs a GPU; the rest need cupti_usable().
#pragma once

#include "cupti/status.h"

#include <cupti_profiler_host.h>

// CUPTI's host object. It also gathers the counters of one configuration, so each configuration needs its own.
typedef CUpti_Profiler_Host_Object ChipMetrics;

// `chip` is a name such as "GH100".
ChipMetrics *chip_metrics_new(const char *chip, GError **error);
void chip_metrics_free(ChipMetrics *metrics);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChipMetrics, chip_metrics_free)

// Its strings belong to CUPTI, and may not outlast the next call.
typedef struct {
    CUpti_MetricType type;
    const char *unit; // "ratio" if it has none.
    const char *description;
} MetricFacts;

// Whether the chip has the metric, given with its roll-up or without.
bool chip_metric_facts(ChipMetrics *metrics, const char *name, MetricFacts *facts);
bool chip_base_facts(ChipMetrics *metrics, const char *base, MetricFacts *facts);

// These return a sorted list that the caller frees.
GStrv chip_base_names(ChipMetrics *metrics);                  // "dram__bytes", ...
GStrv chip_spellings(ChipMetrics *metrics, const char *base); // "dram__bytes.avg", ...; empty for an unknown one.
GStrv chip_names(void);                                       // Those that this CUPTI knows.

// The ending that most users want: ".sum" for a counter.
const char *usual_rollup(CUpti_MetricType type);

// The commonest chip of a compute capability such as 90, or NULL.
const char *chip_of_cc(int cc);

// Starts CUPTI's profiler library and asks the driver. The caller frees the name.
char *chip_of_device(int device, GError **error);
