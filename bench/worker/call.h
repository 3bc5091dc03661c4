// A `call` in a shared object, from its `setup` until the point is done.
#pragma once

#include "bench/protocol/wrapper.h"
#include "bench/worker/code.h"

// Runs the `setup`. `device` is negative for code that runs on the host alone. `slots` must outlive the call.
CallHost *call_open(const Module *module, int device, const uint64_t *slots, cudaStream_t stream, GError **error);

bool call_invoke(CallHost *call, GError **error);

// Lets the variables of the `setup` go out of scope.
void call_close(CallHost *call);
