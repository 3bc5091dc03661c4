// Whether the outputs of one launch are right.
#pragma once

#include "bench/check/assess.h"
#include "bench/check/vote.h"

// One output of a point, and what its last check found.
typedef struct {
    CheckedOutput output;
    Expected *expected; // What it was held to; NULL for `tolerance = any`.
    int64_t class;      // Its index among the buffer's classes, or ANY_CLASS.
    Assessment assessment;
    Answer answer; // The digest of what it held, without a name.
    bool zero;     // It held nothing but zeros.
    uint64_t unordered_hash;
    Copies copies;         // Whether the point only copies inputs to it.
    bool unproven;         // On the data before this.
    bool compared_refined; // Its timed launches are being compared with the answer's sensitivity.
} Judged;

// A point's work, as the checks see it.
typedef struct {
    AnswerSource source;
    GArray *outputs; // Judged.
} Candidate;

typedef struct {
    const int64_t *classes; // For each output, the class that it must be of, or ANY_CLASS.
    const char *whose;      // Whose answer such a class is, as in "most rivals give".
    bool other_data;        // The candidate has been checked on the problem's first data.
} JudgeOptions;

// Holds what the buffers hold now against `outputs`, an array of CheckedOutput, and records that in the candidate.
// An output with no stated truth joins the first class that it is close to, or founds one. Returns NULL if all are
// right, and else why not. The caller frees that.
char *judge_launch(Candidate *candidate, const GArray *outputs, JudgeOptions options);

// Forgets the answers that the candidate was held to, before they are freed.
void candidate_forget(Candidate *candidate);

// The largest error, and the largest mean error, among its outputs; NAN if none is known.
void candidate_errors(const Candidate *candidate, double *most, double *mean);

// Whether an assessment that passes has to fail after all, since both the point and the truth only copy their inputs.
// `got` is NULL if the output has been overwritten since.
bool must_be_exact(Candidate *candidate, Judged *judged, const Assessment *assessment, unsigned char *got);

// Judges the digest of an output that has no truth for each element. The words are as for judge_launch().
char *judge_digest(Judged *judged, const Digest *digest, bool reported);
