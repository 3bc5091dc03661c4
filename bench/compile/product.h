// What compiling an order gave, in the form that the cache keeps.
#pragma once

#include "bench/compile/order.h"

// Takes the build, with its blobs and the notes of `run`, which holds nothing else. Returns a new reference.
GVariant *product_pack(const Run *run, const Build *build);

// Fills an empty build of `run`, and adds the product's notes to the run.
void product_unpack(GVariant *product, const Order *order, Run *run, Build *build);
