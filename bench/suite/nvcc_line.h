// What an nvcc command line says about the code, apart from its inputs and outputs.
#pragma once

#include "bench/suite/recipe.h"
#include "results/pool.h"

typedef enum { NVCC_OPTION, NVCC_MACRO, NVCC_FOLDER, NVCC_FILE } NvccFlagKind;

typedef struct {
    NvccFlagKind kind;
    const char *option;  // With what joins it to its value, in one spelling: "-I", "-std=". Or a whole argument.
    const char *value;   // Empty if there is none. A folder, or a file that exists, is absolute.
    const char *setting; // What nvcc_setting() gives.
} NvccFlag;

typedef struct {
    const char *nvcc, *host_compiler; // A path or a name; NULL if the line has none.
    GArray *arches;                   // Arch. Empty if the line leaves them to nvcc, or asks for `native` or `all`.
    bool separable, lto, debug;
    GArray *flags;      // NvccFlag: the rest, without what makes warnings errors.
    const char *origin; // For the caller to set.
} NvccLine;

// Reads `arguments`, which end with NULL and follow the compiler's name, and the files of options that they name.
// Relative paths start at `folder`. The result belongs to `pool`. Errors are bare messages.
NvccLine *nvcc_line_read(Pool *pool, const char *folder, const char *const *arguments, GError **error);

// What the flag at `arguments` sets, if a later flag may set the same: "-DTILE", "-std"; else NULL. The caller frees
// it.
char *nvcc_setting(const char *const *arguments);

// The first of `arguments` that chooses an arch, or NULL.
const char *nvcc_arch_option(const char *const *arguments);

// The line's arch that the driver would choose for a GPU of compute capability `cc`. If that is 0, or none suits it,
// the newest. The line has at least one.
Arch nvcc_line_arch(const NvccLine *line, int cc);

// A program's name as it is, or its path made absolute. The result belongs to `pool`.
const char *program_from(Pool *pool, const char *folder, const char *program);

// An absolute path, with its links resolved if it exists. The caller frees it.
char *real_path_from(const char *folder, const char *path);
