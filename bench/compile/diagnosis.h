// Why a build failed, from what the compilers printed.
#pragma once

#include "bench/compile/order.h"
#include "bench/compile/sources.h"

// Whether ptxas or the linker found that a kernel needs more than the arch has.
bool log_is_resource_error(const char *log);

// Whether the same files would fail in the same way again, as they would not for a full disk or a killed compiler.
bool log_is_lasting_error(const char *log);

// Whether a whole-program build failed for something that separable compilation allows.
bool log_needs_separable(const char *log, const Recipe *recipe);

// The first errors of `log`, with a remedy where one is known. The caller frees it.
char *diagnose(const Order *order, const Sources *sources, const char *log, bool separable);

// Adds a note for each -D that lost to a source's own #define, of which the compiler only warns.
void note_lost_macros(const char *log, Run *run);

// Adds a note for each `define` whose name is nowhere in the suite's C++ or in `files`, the set of all that was read.
void note_unread_defines(const Recipe *recipe, const Sources *sources, GHashTable *files, Run *run);

// Says that the sources have no such kernel, and lists those that they have. The caller frees it.
char *explain_missing_kernel(const Sources *sources, const char *kernel);
