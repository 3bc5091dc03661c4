// The values that a launch or a slot is given, from their descriptions.
#pragma once

#include "bench/check/buffer.h"
#include "bench/worker/code.h"

// Where an argument finds a buffer: its array, or a copy on the host.
typedef struct {
    const GPtrArray *buffers;
    unsigned char *const *on_host; // One for each buffer, or NULL.
} Addresses;

// The buffer that an index in a message names.
Buffer *buffer_at(const GPtrArray *buffers, const json_t *index);

// A new array of the buffers that a program's description lists.
GPtrArray *buffers_of(const GPtrArray *buffers, const json_t *description);

// A new array with the 8 bytes of each of the arguments. Those of a struct mean nothing.
uint64_t *argument_slots(const json_t *arguments, Addresses addresses);

// The bytes of a struct, which the module's own kernel for that launch and parameter lays out. The caller frees them.
unsigned char *argument_pack(Gpu *gpu, const Module *module, const json_t *argument, Addresses addresses,
                             unsigned launch, unsigned parameter, GError **error);
