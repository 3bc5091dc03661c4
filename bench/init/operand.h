// What a kernel's parameter is, and how the kernel uses it, as far as its text shows.
#pragma once

#include "bench/compile/scan.h"
#include "bench/expr/types.h"
#include "bench/protocol/kinds.h"

typedef struct {
    const char *name;     // The source's; NULL if it has none.
    char *type_name;      // Without qualifiers and stars: "unsigned int", "T".
    const Type *type;     // NULL unless the suite knows it, directly or through the source's typedef.
    guint pointers;       // Levels of indirection.
    Role role;            // Of a pointer.
    bool bounds_an_index; // It is on the right of a `<` or a `>=`.
    char *default_value;  // Or NULL.
} Operand;

// Reads a kernel's parameters, or its template's, as a new array of Operand.
GArray *operands_read(const Scan *scan, const ScannedKernel *kernel, Stretch list);

bool stretch_has(const Scan *scan, Stretch stretch, const char *token, const char *next);
