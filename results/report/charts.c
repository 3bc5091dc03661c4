#include "results/report/charts.h"

const ChartKind chart_kinds[] = {
    {"gate", false, chart_gate},      {"drift", false, chart_drift},        {"history", false, chart_history},
    {"cost", false, chart_cost},      {"roofline", false, chart_roofline},  {"rivals", true, chart_rivals},
    {"error", true, chart_error},     {"tune", true, chart_tune},           {"throughput", true, chart_throughput},
    {"heat", true, chart_heat},       {"scaling", true, chart_scaling},     {"counters", true, chart_counters},
    {"samples", true, chart_samples}, {"resources", true, chart_resources}, {0},
};

GPtrArray *charts_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)chart_free);
}

GPtrArray *charts_of(const Survey *survey, const Family *family)
{
    GPtrArray *charts = charts_new();
    for (const ChartKind *kind = chart_kinds; kind->name; kind++)
        if (kind->of_family == (family != NULL))
            kind->make(survey, family, charts);
    return charts;
}
