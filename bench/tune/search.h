// Which of a problem's points to try next. It sees only their numbers and scores, and lists none of a large space.
#pragma once

#include "bench/suite/region.h"

// Tells the numbers that are points from those that are not. Its owner embeds it as a first member.
typedef struct Sieve Sieve;

struct Sieve {
    bool (*admits)(Sieve *sieve, uint64_t number);
    bool (*bars_region)(Sieve *sieve, uint64_t number); // Whether none of its region is admitted; or NULL.
};

typedef struct Search Search;

// `regions`, an array of Region, and the sieve must outlive it. One that is not `guided` goes through the points in a
// random order. The same seed, questions and scores give the same points.
Search *search_new(const GArray *regions, Sieve *sieve, uint32_t seed, bool guided);
void search_free(Search *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Search, search_free)

// Gives a point that it has not given before. Ask for a whole batch, and then tell its scores. False if it found none
// in a moment; unless it is exhausted, asking again may find one.
bool search_ask(Search *search, uint64_t *number);
bool search_exhausted(const Search *search);

// The score of the point that it gave after `order` others: lower is better, and NAN is a failure. It may be revised.
void search_tell(Search *search, guint order, double score);
