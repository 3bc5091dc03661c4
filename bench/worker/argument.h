// The values that a launch or a slot is given, from their descriptions.
#pragma once

#include "bench/worker/buffer.h"

// Where an argument finds a buffer: its data, its first contents, or a copy on the host.
typedef struct {
    const GPtrArray *buffers;
    bool pristine;
    unsigned char *const *on_host; // One for each buffer, or NULL.
} Addresses;

// A new array with the 8 bytes of each of the arguments. Those of a struct mean nothing.
uint64_t *argument_slots(const json_t *arguments, Addresses addresses);

// The bytes of a struct, which the module's own kernel for that launch and parameter lays out. The caller frees them.
unsigned char *argument_pack(Gpu *gpu, const Module *module, const json_t *argument, Addresses addresses,
                             unsigned launch, unsigned parameter, GError **error);
