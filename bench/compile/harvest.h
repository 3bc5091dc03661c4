// Reads what the compilers made into a build: code, kernels, variables and the code hash.
#pragma once

#include "bench/compile/order.h"
#include "bench/compile/sources.h"

// The files in a build's folder.
#define CUBIN_FILE "code.cubin"
#define LINKED_PTX_FILE "linked.ptx"
#define SHARED_FILE "code.so"
#define UNIT_FILE "unit%u.%s"

typedef struct {
    const Order *order;
    const Sources *sources;
    const char *folder;
    bool separable;
    guint units;
    const char *log;
    GHashTable *about;          // As about_take() fills it.
    const GPtrArray *libraries; // The paths of the user's own that were linked.
} Crop;

// Returns NULL, or why the build is of no use. The caller frees that.
char *harvest(const Crop *crop, Run *run, Build *build);
