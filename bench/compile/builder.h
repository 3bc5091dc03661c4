// Makes one build, from its sources to its product.
#pragma once

#include "bench/compile/order.h"
#include "bench/compile/workspace.h"

typedef struct {
    GVariant *product; // NULL after an error.
    Ingredients inputs;
    bool lasting; // The same inputs would give the same product, so it may be cached.
} Built;

// Code that does not compile is a product too; an error means that the machine lacks something. Any thread may call it.
Built builder_run(const Order *order, Workspace *workspace, GError **error);

void built_release(Built *built);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Built, built_release)
