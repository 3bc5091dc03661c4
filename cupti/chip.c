#include "cupti/chip.h"

#include "results/order.h"

#include <cuda_runtime_api.h>
#include <cupti_profiler_target.h>
#include <cupti_target.h>

ChipMetrics *chip_metrics_new(const char *chip, GError **error)
{
    CUpti_Profiler_Host_Initialize_Params host = CUPTI_PARAMS(
        CUpti_Profiler_Host_Initialize_Params, .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER, .pChipName = chip);
    const CUptiResult result = cuptiProfilerHostInitialize(&host);
    if (result == CUPTI_SUCCESS)
        return host.pHostObject;
    fail_with(error, EXIT_MACHINE,
              "CUPTI has no metrics for %s (error %d); check that libnvperf_host.so lies beside libcupti, or build "
              "cubench with a newer CUDA Toolkit",
              chip, result);
    return NULL;
}

void chip_metrics_free(ChipMetrics *metrics)
{
    cuptiProfilerHostDeinitialize(&CUPTI_PARAMS(CUpti_Profiler_Host_Deinitialize_Params, .pHostObject = metrics));
}

bool chip_metric_facts(ChipMetrics *metrics, const char *name, MetricFacts *facts)
{
    CUpti_Profiler_Host_GetMetricProperties_Params found =
        CUPTI_PARAMS(CUpti_Profiler_Host_GetMetricProperties_Params, .pHostObject = metrics, .pMetricName = name);
    const bool known = cuptiProfilerHostGetMetricProperties(&found) == CUPTI_SUCCESS;
    *facts = (MetricFacts){found.metricType, found.pDimUnit && *found.pDimUnit ? found.pDimUnit : "ratio",
                           found.pDescription ? found.pDescription : ""};
    return known;
}

// CUDA 12 describes a metric only with a roll-up.
bool chip_base_facts(ChipMetrics *metrics, const char *base, MetricFacts *facts)
{
    for (CUpti_MetricType type = 0; type < CUPTI_METRIC_TYPE__COUNT; type++) {
        g_autofree char *name = g_strconcat(base, usual_rollup(type), NULL);
        if (chip_metric_facts(metrics, name, facts))
            return true;
    }
    return false;
}

static void add_names(GPtrArray *list, const char *prefix, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(list, g_strconcat(prefix, names[i], NULL));
}

static GStrv end_sorted(GPtrArray *list)
{
    g_ptr_array_sort(list, compare_texts);
    g_ptr_array_add(list, NULL);
    return (GStrv)g_ptr_array_free(list, FALSE);
}

GStrv chip_base_names(ChipMetrics *metrics)
{
    GPtrArray *list = g_ptr_array_new();
    for (CUpti_MetricType type = 0; type < CUPTI_METRIC_TYPE__COUNT; type++) {
        CUpti_Profiler_Host_GetBaseMetrics_Params found =
            CUPTI_PARAMS(CUpti_Profiler_Host_GetBaseMetrics_Params, .pHostObject = metrics, .metricType = type);
        if (cuptiProfilerHostGetBaseMetrics(&found) == CUPTI_SUCCESS)
            add_names(list, "", found.ppMetricNames, found.numMetrics);
    }
    return end_sorted(list);
}

GStrv chip_spellings(ChipMetrics *metrics, const char *base)
{
    GPtrArray *list = g_ptr_array_new();
    MetricFacts facts;
    if (chip_base_facts(metrics, base, &facts)) {
        g_autofree char *name = g_strconcat(base, usual_rollup(facts.type), NULL);
        CUpti_Profiler_Host_GetSubMetrics_Params found =
            CUPTI_PARAMS(CUpti_Profiler_Host_GetSubMetrics_Params, .pHostObject = metrics, .metricType = facts.type,
                         .pMetricName = name);
        if (cuptiProfilerHostGetSubMetrics(&found) == CUPTI_SUCCESS)
            add_names(list, base, found.ppSubMetrics, found.numOfSubmetrics);
    }
    return end_sorted(list);
}

GStrv chip_names(void)
{
    GPtrArray *list = g_ptr_array_new();
    CUpti_Profiler_Host_GetSupportedChips_Params found = CUPTI_PARAMS(CUpti_Profiler_Host_GetSupportedChips_Params);
    if (cuptiProfilerHostGetSupportedChips(&found) == CUPTI_SUCCESS)
        add_names(list, "", found.ppChipNames, found.numChips);
    return end_sorted(list);
}

const char *usual_rollup(CUpti_MetricType type)
{
    static const char *const rollups[CUPTI_METRIC_TYPE__COUNT] = {
        [CUPTI_METRIC_TYPE_COUNTER] = ".sum",
        [CUPTI_METRIC_TYPE_RATIO] = ".ratio",
        [CUPTI_METRIC_TYPE_THROUGHPUT] = ".avg.pct_of_peak_sustained_elapsed",
    };
    return rollups[type];
}

const char *chip_of_cc(int cc)
{
    static const struct {
        int cc;
        const char *chip;
    } chips[] = {
        {70, "GV100"}, {75, "TU104"},  {80, "GA100"},  {86, "GA102"},  {87, "GA10B"},  {89, "AD102"},
        {90, "GH100"}, {100, "GB100"}, {103, "GB110"}, {110, "GB10B"}, {120, "GB202"}, {121, "GB20B"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(chips); i++)
        if (chips[i].cc == cc)
            return chips[i].chip;
    return NULL;
}

char *chip_of_device(int device, GError **error)
{
    // cuptiDeviceGetChipName() crashes without a driver.
    int count = 0;
    if (cudaGetDeviceCount(&count) != cudaSuccess || device >= count) {
        fail_with(error, EXIT_MACHINE, "no GPU was found");
        return NULL;
    }
    CUpti_Device_GetChipName_Params found =
        CUPTI_PARAMS(CUpti_Device_GetChipName_Params, .deviceIndex = (size_t)device);
    if (!CUPTI_CALL(error, cuptiProfilerInitialize, &CUPTI_PARAMS(CUpti_Profiler_Initialize_Params)) ||
        !CUPTI_CALL(error, cuptiDeviceGetChipName, &found))
        return NULL;
    return g_strdup(found.pChipName);
}
