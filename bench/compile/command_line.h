// nvcc's arguments for each step of a build. All run in the suite's folder.
#pragma once

#include "bench/compile/order.h"

typedef enum {
    STEP_PTX,         // A wrapper to PTX, with its ABOUT variables.
    STEP_CUBIN,       // That PTX, without them, to a whole program.
    STEP_RELOCATABLE, // The same, to be linked.
    STEP_LTO,         // A wrapper to intermediate code, to be linked.
    STEP_LINK,        // Either of those two to a cubin.
    STEP_LINK_PTX,    // Intermediate code to PTX.
    STEP_OBJECT,      // A wrapper to a host object.
    STEP_SHARED,      // Those to a shared object.
} BuildStep;

typedef struct {
    const Order *order;
    bool separable;     // The recipe's choice, unless a truth turned out to need it.
    const char *folder; // For the build's files.
    const char *nvcc;
} Site;

// Writes the files of options that the command lines name. They take paths to the host compiler past nvcc.
bool command_files_write(const Site *site, GError **error);

// Adds a line to a file of options: `option` as it is, and then `path` in quotes.
void options_file_add(GString *file, const char *option, const char *path);

// `inputs` ends with NULL. Intermediate files are kept in the site's folder. The caller frees the result.
GStrv command_line(const Site *site, BuildStep step, const char *const *inputs, const char *output);

// An argument that nvcc's shell would run a part of, or NULL.
const char *command_hazard(const char *const *argv);

// The flag that gives an arch's code. The caller frees it.
char *arch_gencode(Arch arch);
