// With no truth stated, rivals must agree. The answers in each buffer fall into classes, and the largest class has to
// be a majority.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Stands for the class of an output that may give any answer, and that founds a new class if it must.
enum { ANY_CLASS = -1 };

// In rising order of trouble.
typedef enum { VOTE_ALONE, VOTE_AGREES, VOTE_OUTVOTED, VOTE_SPLIT } VoteOutcome;

// One output of one rival.
typedef struct {
    size_t buffer;
    int64_t class;

    VoteOutcome outcome;
    int64_t other; // The majority's class; or in a split vote, some class but its own.
} Ballot;

// Sets each ballot's outcome.
void vote_count(Ballot *ballots, size_t count);
