// An answer that outputs are held to: a stated truth, or what a rival gave.
#pragma once

#include "bench/check/source.h"
#include "bench/check/tolerance.h"

typedef struct Expected Expected;

// An `out` or `inout` buffer, with what the suite says of it.
typedef struct {
    Buffer *buffer;
    Expect expect;
    Tolerance tolerance;
    bool unordered;
    const Buffer *length; // Holds how many of its elements count; or NULL for all.
    Expected *stated;     // NULL if only rivals can tell. For EXPECT_SUM, one double or int64_t.
} CheckedOutput;

// How the outputs that take no work compare with an answer, under one tolerance.
typedef struct {
    bool known, refined;
    Tolerance tolerance;
    Errors zeros, untouched;
} Trivial;

struct Expected {
    Buffer *buffer;
    AnswerSource *source;
    Array array;
    unsigned char *before; // What its elements change from, or NULL. For a sum it has its own.
    bool unordered;
    Digest digest;
    double mask;
    bool holds_integers; // Its subnormal floats are integers, as in an array of structs.
    Sizes sizes;

    // How far each element moves, for each share that the float inputs move by. It is measured only once an output
    // needs it. Its data stays NULL if the answer does not follow its inputs smoothly.
    bool refined;
    Array sensitivity;
    uint64_t moving; // How many elements move at all.

    Trivial trivial; // The last that was needed.
    bool too_loose;  // An output that takes no work would pass, though the answer follows the inputs.
};

// The type and size of a buffer's sum, and a new array that holds the sum from a digest of the buffer.
Array sum_array(const Buffer *buffer);
Array sum_new(const Buffer *buffer, const Digest *digest);

// Takes `array`, which holds what `source` gave for the output, trimmed and sorted.
Expected *expected_new(const CheckedOutput *output, AnswerSource *source, Array array);
void expected_free(Expected *expected);

// Queues the resetting of an array's elements past the length that is first in `length`, and its sorting, as far as
// the output's `length` and `order` lines ask for them.
void output_trim(const CheckedOutput *output, Array array, Array length);
void output_sort(const CheckedOutput *output, Array array);
