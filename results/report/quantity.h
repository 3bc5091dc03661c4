// The figures of a point that charts and tables show.
#pragma once

#include "results/report/survey.h"

typedef enum {
    QUANTITY_TIME,
    QUANTITY_BANDWIDTH,
    QUANTITY_FLOPS,
    QUANTITY_ITEMS,
    QUANTITY_REGISTERS,
    QUANTITY_SPILLS,
    QUANTITY_STACK,
    QUANTITY_SHARED,
    QUANTITY_OCCUPANCY,
    QUANTITY_ERROR_MAX,
    QUANTITY_ERROR_MEAN,
    QUANTITY_METRIC, // Any metric, by name. It is not in the table.
} QuantityId;

typedef struct Quantity Quantity;
struct Quantity {
    QuantityId id;
    const char *name;                                               // As --y takes it.
    const char *title;                                              // For a heading.
    const char *unit;                                               // Of a chart's axis.
    double scale;                                                   // The record's units in one `unit`.
    Estimate (*read)(const Quantity *quantity, const Entry *entry); // In the record's units; NAN if it is not known.
    char *(*format)(const Quantity *quantity, double value);
};

extern const Quantity quantities[QUANTITY_METRIC];

// A new array of the Quantity that some entry has, those of the table first and then the metrics.
GArray *quantities_of(const GPtrArray *entries);

Quantity quantity_of_metric(const char *name, const char *unit);

bool quantity_is_error(const Quantity *quantity);

// In the quantity's `unit`.
Estimate quantity_value(const Quantity *quantity, const Entry *entry);

// "4.62 us", or "-".
const char *quantity_text(const Quantity *quantity, const Entry *entry, Pool *texts);

// "time (us)".
const char *quantity_axis_title(const Quantity *quantity, Pool *texts);

// The hardware's limit in the quantity's `unit`, or NAN.
double quantity_peak(const Quantity *quantity, const Entry *entry);

// Why a bandwidth may count bytes that never reached memory, or an error may say nothing about accuracy; or NULL.
const char *quantity_caveat(const Quantity *quantity, const Entry *entry);

// The rate that says most about the entry: the one nearest to its peak. NULL if its bench states no work.
const Quantity *quantity_throughput(const Entry *entry);

// "2.81 TB/s (84% of peak)", or NULL.
const char *throughput_text(const Entry *entry, Pool *texts);

// The entry that stands for all of them: the fastest; without times, the one with the largest value; else the one
// that failed worst.
const Entry *entries_pick(const GPtrArray *entries, const Quantity *quantity);
