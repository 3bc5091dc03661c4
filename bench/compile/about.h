// Reads what a wrapper's ABOUT variables say, from its PTX.
#pragma once

#include <glib.h>

// Returns the PTX without those variables, and adds each one's name to `about` with the symbol that it points at. The
// table owns both, and the caller frees the text.
char *about_take(const char *ptx, GHashTable *about);

// These take such a symbol, and return a string that the caller frees.
char *about_parameters(const char *kinds);                    // "p8 p8 i4"
char *about_signature(const char *kernel, const char *types); // "triad(float *, const float *, int)"

// The same for a kernel's own symbol. One that is not mangled stays as it is.
char *symbol_signature(const char *symbol);
