// What gives answers, and the ways in which the checks run it.
#pragma once

#include "bench/check/buffer.h"

// Says that the data is not what the suite asked for, so that a fault is not to be blamed.
typedef struct {
    uint64_t key;
    double angle_step; // The share by which a formula is to move the arguments of its sines and cosines.
} Perturbation;

// An `expect`, a `reference` or a point's own work.
typedef struct AnswerSource AnswerSource;
struct AnswerSource {
    // Runs it on the buffers as they are, and waits. A formula leaves its values at `to`, and the others leave theirs
    // in the outputs. `perturbation` may be NULL.
    bool (*run)(AnswerSource *source, unsigned char *to, const Perturbation *perturbation, GError **error);
    const GPtrArray *buffers; // Buffer: those that it may touch.
    bool is_formula;
    bool fragile; // It has faulted on perturbed data, and is not given any again.
};

// Runs a source on the buffers as they are, but for the poison.
void source_launch(Processor *processor, AnswerSource *source, unsigned char *to, const Perturbation *perturbation);

// The same from the buffers' first contents.
void source_run(Processor *processor, AnswerSource *source, unsigned char *to);

// Copies the outputs that a source would overwrite, and puts them back. The second also mends the source's other
// buffers, and frees the copies.
GArray *outputs_save(const AnswerSource *source);
void outputs_put_back(const AnswerSource *source, GArray *saved);

// Finds the scalars of an `out` that a source leaves unwritten, given an answer of it in which some look like poison.
// Any bits are a fair result, so it is run again with another poison. The outputs keep what they hold.
Finding source_unwritten(AnswerSource *source, Buffer *buffer, unsigned char *answer);
