// How a stored build was compiled, in the terms of another build system.
#pragma once

#include "bench/suite/nvcc_line.h"

typedef struct {
    Pool *pool;
    const char *folder;   // Where the compiler ran.
    const NvccLine *line; // With the compilers, and with each `define` that survives a command line.
    GString *header;      // C++ to include first: the other `define` lines, and each `const`. It may be empty.
    GPtrArray *libraries;
    GPtrArray *environment; // "PTXAS_FLAGS=-O1"
} BuildSettings;

// The caller releases `settings` even if this fails.
bool build_settings_read(const Build *build, BuildSettings *settings, GError **error);

void build_settings_release(BuildSettings *settings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BuildSettings, build_settings_release)

// Whether a macro's "NAME=VALUE" means the same to CMake, a shell and nvcc.
bool macro_is_plain(const char *macro);
