// What a run's figures amount to. The terminal table, the exports and the report all draw on these.
#pragma once

#include "results/record.h"

// Whether the point has a time that can be believed: it is `ok` or `pruned`.
bool point_has_time(const Point *point);

// The GPU that timed the point, or NULL.
const Device *point_device(const Run *run, const Point *point);

// The variant with the point's variant parameters: "older arch=80". The caller frees it.
char *point_variant_name(const Point *point);

// The fastest `ok` point among `rivals`, an array of Point as run_problems() gives it. NULL if none is `ok`.
const Point *summary_best(const GPtrArray *rivals);

// Whether `point` is `ok` and cannot be told from `best`, which may be NULL: their intervals overlap, or their times
// are within what the clock resolves. The best is tied with itself.
bool summary_tied(const Point *point, const Point *best);

// What is not known is NAN.
typedef struct {
    double bytes, flops, items;      // A second.
    double bytes_share, flops_share; // Of the device's peak, as fractions.
    bool fits_l2;                    // Its outputs do, and are over 1% of its bytes: they may not reach memory in time.
    bool above_peak;                 // With a cold cache, it moves more bytes a second than the memory can.
} Throughput;

Throughput summary_throughput(const Run *run, const Point *point);

// A variant against the first of its bench that has an `ok` or `built` point, over the points that match in all else.
typedef struct {
    const char *bench;
    char *variant, *base_variant;     // As point_variant_name() gives them.
    guint pairs;                      // Of points that were both timed; 0 in a built file.
    double ratio;                     // The geometric mean of its times over the first's; NAN with no pairs.
    double least_ratio, most_ratio;   // Among the pairs.
    bool tied;                        // There are pairs, and the points of each are tied.
    bool same_code;                   // Every point has the machine code of its match.
    double registers, base_registers; // The most among the matching points.
} VariantCost;

// An array of VariantCost, in the order of first appearance. A variant with no matching `ok` or `built` point is left
// out. The array owns the names.
GArray *summary_variant_costs(const Run *run);
