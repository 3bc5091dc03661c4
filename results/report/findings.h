// What the runs say, in sentences.
#pragma once

#include "results/report/survey.h"

typedef enum { TONE_PLAIN, TONE_GOOD, TONE_WARNING, TONE_BAD, TONE_COUNT } Tone;

// CSS classes. NULL for plain.
extern const char *const tone_classes[TONE_COUNT];

Tone tone_of_comparison(const Comparison *comparison);

typedef struct {
    const char *topic; // Those of one topic are neighbours, the most telling first.
    Tone tone;
    const char *claim;  // A sentence.
    const char *detail; // More sentences, or empty.
} Finding;

// A new array of Finding.
GArray *findings_of(const Survey *survey);
