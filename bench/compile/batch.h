// A set of recipes, each compiled once, from the cache where it can be.
#pragma once

#include "bench/compile/order.h"
#include "bench/monitor.h"

typedef struct Batch Batch;

// Its builds go to `run`.
Batch *batch_new(Run *run);
void batch_free(Batch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Batch, batch_free)

// Takes the recipe, and returns the build that batch_compile() will fill. NULL stays NULL.
Build *batch_add(Batch *batch, Recipe *recipe, Purpose purpose);

// `jobs` is 0 for as many as there are processors; `monitor` may be NULL. False means that the machine lacks something.
bool batch_compile(Batch *batch, guint jobs, Monitor *monitor, GError **error);
