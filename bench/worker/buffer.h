// A problem's device buffers, between their guards.
#pragma once

#include "bench/worker/code.h"

typedef struct {
    const json_t *description;
    const char *name;
    Role role;
    Scalar scalar;
    uint64_t lanes, scalars;
    size_t bytes;
    unsigned char guard; // The byte that its guards are made of.
    size_t guard_bytes;  // On each side.

    unsigned char *data;     // What kernels see. A symbol has only its first contents, so the two are one.
    unsigned char *pristine; // Its first contents; NULL if it has no fill.
    GError *trouble;         // Why it could not be made.
    GPtrArray *classes;      // Exemplar: one for each answer that the rivals have given.
} Buffer;

// An array that outputs are compared with.
typedef struct {
    unsigned char *data;
    Digest digest;
} Exemplar;

void exemplar_free(Exemplar *exemplar);

// Allocates and fills it, all but an `each`. `description` must outlive it. If it fails, the buffer keeps the error.
Buffer *buffer_new(Gpu *gpu, const Code *code, const json_t *description, size_t index);
void buffer_free(Buffer *buffer);

// The byte that unwritten outputs are made of: a NaN for floats.
unsigned char buffer_poison(const Buffer *buffer);

// Whether kernels may change it, so that each launch needs it restored.
bool buffer_needs_restoring(const Buffer *buffer);

// Enqueues a copy of its first contents, if it has any.
void buffer_restore(Gpu *gpu, const Buffer *buffer);

// The same, and sets its guards.
void buffer_mend(Gpu *gpu, const Buffer *buffer);

// The buffer that an index in a message names.
Buffer *buffer_at(const GPtrArray *buffers, const json_t *index);
