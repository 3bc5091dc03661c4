// A set of recipes, each compiled once, from the cache where it can be.
#pragma once

#include "bench/compile/compile.h"
#include "bench/compile/order.h"

typedef struct Batch Batch;

// Its builds go to `run`.
Batch *batch_new(Run *run);
void batch_free(Batch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Batch, batch_free)

// Takes the recipe, and returns the build that batch_compile() will fill. NULL stays NULL.
Build *batch_add(Batch *batch, Recipe *recipe, Purpose purpose);

// Fills the builds that were added since the last call. After a failure the batch can only be freed.
bool batch_compile(Batch *batch, const CompileOptions *options, GError **error);
