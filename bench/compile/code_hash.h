// A digest of what code does. It leaves out names that hold a path, line numbers, and kernels that nothing launches.
#pragma once

#include "bench/compile/object.h"

// The kernels of `modules` (PTX texts) that are not in `wanted`, are not cubench's own, and that no code refers to.
// Returns a new set that owns their names.
GHashTable *ptx_idle_kernels(const GPtrArray *modules, const GPtrArray *wanted);

// `idle` may be NULL.
void hash_ptx(GChecksum *hash, const GPtrArray *modules, GHashTable *idle);

// A cubin, or a host object without the device code that it embeds.
void hash_object(GChecksum *hash, const Object *object, GHashTable *idle);
