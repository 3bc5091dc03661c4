// A problem's buffers, each between its guards.
#pragma once

#include "bench/check/processor.h"

// What lies in the guards of floats. A sum shows a NaN, but a maximum, a minimum or a comparison shows only a huge
// number of the right sign. So the last two have alternating signs, starting with the one named. Integers are always
// large.
typedef enum { GUARD_NAN, GUARD_POSITIVE, GUARD_NEGATIVE } Guard;

typedef enum { COPIES_UNKNOWN, COPIES_NO, COPIES_YES } Copies;

typedef struct {
    const char *name;
    Role role;
    uint64_t lanes;
    Array array;    // What kernels see. A symbol's variable is copied from it.
    FillPass fill;  // Without its `to`.
    unsigned index; // Among the problem's.
    bool guarded;

    Processor *processor;
    unsigned char *first; // Its first contents; NULL if it has no fill.
    unsigned char poison; // The byte that it is made of before a launch if it has no fill: a NaN for floats.
    Guard guard;
    Copies copies;      // Whether the right answer in it only copies inputs.
    GError *trouble;    // Why it could not be made.
    GPtrArray *stated;  // Expected: the distinct answers that truths have given.
    GPtrArray *classes; // Expected: the distinct answers that rivals have given.
} Buffer;

// Allocates a buffer with the first seven members of `model`, and no contents. If that fails, it keeps the error.
Buffer *buffer_new(Processor *processor, Buffer model);
void buffer_free(Buffer *buffer);

// Whether its fill depends on the seed.
bool buffer_is_random(const Buffer *buffer);

// Whether it holds a point's answer.
bool buffer_is_output(const Buffer *buffer);

// Whether kernels may change it, so that each launch needs it restored.
bool buffer_needs_restoring(const Buffer *buffer);

// The functions below queue passes, and do nothing to a buffer that has trouble.

// Writes its fill to `to`, unless that is a file or a formula. Each `variation` gives other random values.
void buffer_fill(const Buffer *buffer, unsigned char *to, uint64_t variation);

// Copies its first contents to its array, if it has any.
void buffer_restore(const Buffer *buffer);

// Poisons its array, or up to `count` scalars of it, if it has no first contents.
void buffer_poison(const Buffer *buffer);
void buffer_poison_start(const Buffer *buffer, uint64_t count);

// Sets its guards, and restores it.
void buffer_mend(Buffer *buffer);

// Changes what its guards hold.
void buffer_set_guard(Buffer *buffer, Guard guard);

// The range that changes to its floats have to keep, since code may rely on it, as on a box around its particles.
ValueRange buffer_range(const Buffer *buffer);

// Writes its first contents to `to`, with floats moved as PerturbPass says.
// With `exact_too`, whole numbers move even if they are not random.
void buffer_perturb(const Buffer *buffer, unsigned char *to, uint64_t key, double step, bool exact_too);

// The pass that finds what has changed in its guards.
Pass buffer_guard_search(const Buffer *buffer);

// Whether an error is so large that a value from a guard is its likely cause.
bool is_like_guard(Scalar scalar, double value);

// Loops over an array of Buffer. The body cannot `break`.
#define EACH_BUFFER(buffer, buffers)                                                                                   \
    for (guint buffer##_index = 0; buffer##_index < (buffers)->len; buffer##_index++)                                  \
        for (Buffer * (buffer) = g_ptr_array_index(buffers, buffer##_index); (buffer); (buffer) = NULL)
