// With no truth stated, rivals must agree. Each output's answers fall into classes, and the largest has to be a
// majority.
#pragma once

#include "bench/measure/problem.h"

typedef struct {
    GPtrArray *outvoted; // Rival: their `classes` now name the majority's.
    GPtrArray *split;    // Rival: there is no majority, and their `classes` now name a rival's.
} Vote;

Vote vote_count(const GPtrArray *rivals);
void vote_release(Vote *vote);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Vote, vote_release)

// Lowers what rivals that agree were `checked` against to that of their least checked output.
void vote_label(const GPtrArray *rivals);
