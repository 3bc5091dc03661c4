// The kinds of chart, and which of them some runs call for.
#pragma once

#include "results/report/chart.h"
#include "results/report/survey.h"

// Appends the charts of one kind that have something to say, if any, to an array of Chart. Charts about the whole
// survey take NULL for `family`.
typedef void ChartMaker(const Survey *survey, const Family *family, GPtrArray *charts);

typedef struct {
    const char *name; // As --chart takes it.
    bool of_family;
    ChartMaker *make;
} ChartKind;

// In the order of the report, which is that of their worth. Ends with a NULL name.
extern const ChartKind chart_kinds[];

ChartMaker chart_gate, chart_drift, chart_history, chart_cost, chart_roofline;
ChartMaker chart_rivals, chart_error, chart_tune, chart_throughput, chart_heat, chart_scaling, chart_counters,
    chart_samples, chart_resources;

// A new, empty array that frees its charts.
GPtrArray *charts_new(void);

// A new array of every chart of the family, or of the whole survey if that is NULL.
GPtrArray *charts_of(const Survey *survey, const Family *family);
