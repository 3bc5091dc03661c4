// Copying between runs, by the columns of the store's layout.
#pragma once

#include "results/store/layout.h"

typedef struct {
    Run *to;
    const Run *from;
    GHashTable *objects;  // A Build or Point of `from` -> its like in `to`.
    const guint *devices; // For each of `from`'s, its index in `to`.
    guint first_round;    // Where `from`'s start in `to`.
} Copier;

// Appends to `to` a copy of an item of one of the run's tables, with all that hangs from it, and returns that. The
// objects that it points at must be in `objects`, which it joins if it is one.
gpointer copy_item(const Copier *copier, TableId id, gconstpointer item);

// Copies the fields of an item alone.
void copy_fields(const Copier *copier, TableId id, gpointer to, gconstpointer from);
