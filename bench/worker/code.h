// The blobs that a worker has been sent, and the code that it has loaded from them.
#pragma once

#include "bench/worker/gpu.h"

typedef struct {
    cudaLibrary_t library; // Or NULL, and then:
    void *shared_object;
    bool from_ptx; // The driver compiled it.
    bool stateful; // It may keep something from one launch to the next.
    bool wanted;
} Module;

typedef struct {
    GHashTable *blobs;   // Hash -> GBytes.
    GHashTable *modules; // Id -> Module.
} Code;

void code_init(Code *code);
void code_add_blob(Code *code, const char *hash, GBytes *bytes);
GBytes *code_blob(const Code *code, const char *hash);

// Forgets the blobs that are not among the members of `keep`, and unloads what was not asked for since the last time.
// Shared objects cannot be unloaded; it returns how many of those are left so.
guint code_keep(Code *code, const json_t *keep);

// Loads a program's code, unless one of the same `module` id is loaded. Code that this GPU cannot run is infeasible.
Module *code_load(Code *code, const Gpu *gpu, const json_t *program, GError **error);

// Finds a kernel and loads it, so that no launch has to wait for that.
bool module_kernel(const Module *module, const char *symbol, cudaKernel_t *kernel,
                   struct cudaFuncAttributes *attributes, GError **error);
