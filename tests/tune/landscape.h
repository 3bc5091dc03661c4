// Scores that are known beforehand, for driving a search with no compiler and no GPU.
#pragma once

#include "bench/tune/search.h"

typedef struct Landscape Landscape;

struct Landscape {
    Sieve sieve;     // Admits the points that are recorded; or all, if there is a formula.
    GArray *regions; // One, of ordered knobs.
    GArray *knobs;
    GStrv names;
    GHashTable *recorded;
    double best;                                 // Of the recorded scores.
    double (*formula)(const uint64_t *settings); // Or NULL.
};

// `sizes` has the knobs' sizes, between spaces.
Landscape *landscape_new(const char *sizes);
void landscape_free(Landscape *landscape);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Landscape, landscape_free)

void landscape_record(Landscape *landscape, uint64_t number, double score);
double landscape_score(const Landscape *landscape, uint64_t number);

// Searches in the batches that `jobs` compilers get, until one holds a score of at most `goal` or `most` points have
// been tried. Returns how many were.
guint landscape_climb(Landscape *landscape, uint32_t seed, guint jobs, double goal, guint most);
