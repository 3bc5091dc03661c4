// What the files that write findings share.
#pragma once

#include "results/report/findings.h"

typedef struct {
    const Survey *survey;
    Pool *texts;
    const char *topic;
    GArray *findings;
} Writer;

void add_finding(const Writer *writer, Tone tone, const char *claim, const char *detail);

// "3.2% slower", "6.9x slower", "1.35x faster".
const char *say_relative(Pool *texts, double ratio);

void find_variants(const Writer *writer);
