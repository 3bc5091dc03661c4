// The metric sets, as data. Nothing here needs CUDA.
#pragma once

#include "results/error.h"

// A raw counter that adds up over kernels, times a weight.
typedef struct {
    const char *counter; // NULL ends a list.
    double weight;
    const char *alternative; // Its name on chips that lack `counter`, or NULL.
    bool optional;           // A chip that lacks it has no such events.
} CounterTerm;

// The sum of `numerator` over the sum of `denominator`, each added up over all kernels first.
typedef struct {
    const char *name; // NULL ends a list.
    const char *unit; // A ratio in "%" is multiplied by 100.
    const char *explanation;
    const CounterTerm *numerator;   // NULL if it does not come from CUPTI.
    const CounterTerm *denominator; // NULL for a count.
} MetricFormula;

typedef struct {
    const char *name; // NULL ends the list.
    const char *explanation;
    const MetricFormula *metrics;
} MetricSet;

extern const MetricSet metric_sets[];

// NULL if there is none of that name.
const MetricSet *metric_set_find(const char *name);
const MetricFormula *metric_formula_find(const char *name);

// Whether `word` names a set, a set's metric, or has the form of one of CUPTI's metrics. Only the chip can tell whether
// it has that metric. The error suggests the nearest name.
bool metric_word_check(const char *word, GError **error);

// Whether `pattern` occurs in `name`, in any letter case. It may hold the wildcards * and ?, and a roll-up is ignored.
bool metric_name_matches(const char *name, const char *pattern);
