// nvcc and its host compiler. Errors are EXIT_MACHINE, and give the remedy.
#pragma once

#include "bench/compile/cache.h"

typedef struct {
    char *nvcc, *host;                 // Paths.
    char *nvcc_version, *host_version; // "13.0.88", "gcc 12.2.0"
    bool host_is_chosen;               // nvcc has to be told of it.
    char *root;                        // The toolkit's folder.
    GStrv library_folders;             // The toolkit's.
    char *targets;                     // "75 80 86"
    char *identity;                    // Changes when any of the programs does.
} Toolchain;

// `nvcc` and `host` are a suite's choices, or NULL for the environment's. With a `cache`, which may be NULL, a
// toolchain that was seen before runs no program.
Toolchain *toolchain_find(const char *nvcc, const char *host, Cache *cache, GError **error);
void toolchain_free(Toolchain *toolchain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Toolchain, toolchain_free)

// The path of another of the toolkit's programs, which the caller frees. `package` is conda-forge's name for it.
char *toolkit_program(const char *name, const char *package, GError **error);

// The environment variable that chooses the host compiler when a suite does not.
const char *toolchain_host_variable(void);

// Asks nvcc whether it accepts the host compiler.
bool toolchain_check_host(const Toolchain *toolchain, GError **error);

// Fails if `log`, which is what nvcc printed, says that it does not.
bool toolchain_check_log(const Toolchain *toolchain, const char *log, GError **error);

// An nvcc that can link with LTO, which the caller frees. If the toolkit's libnvvm is not where nvcc tells the linker
// to look, as when pip laid it out, it is a mirror of the toolkit that this makes in `folder`.
char *toolchain_lto_nvcc(const Toolchain *toolchain, const char *folder);
