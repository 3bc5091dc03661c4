// One build to be made: a recipe with the toolchain and the flags that it comes to on this machine.
#pragma once

#include "bench/compile/toolchain.h"
#include "bench/suite/recipe.h"

typedef enum { PURPOSE_WORK, PURPOSE_FORMULAS, PURPOSE_REFERENCE, PURPOSE_COUNT } Purpose;

typedef struct {
    Recipe *recipe;
    Purpose purpose;
    GArray *flags;              // Flag: the recipe's, between those of nvcc's environment variables.
    const char *host_compiler;  // What the flags or the recipe choose, or NULL.
    const char *host_origin;    // Where they do.
    const Toolchain *toolchain; // For the caller to set.
} Order;

// Appends a text that is equal for recipes that compile alike, wherever in a suite they were written.
void recipe_spell(const Recipe *recipe, Purpose purpose, GString *out);

// Takes the recipe.
Order order_new(Recipe *recipe, Purpose purpose);
void order_release(Order *order);

// All that decides the result, but for the contents of files. The caller frees it.
char *order_key(const Order *order);

bool order_is_shared_object(const Order *order);

// Sets what the build has from the order alone: its arch, compiler, flags and slots.
void order_describe(const Order *order, Run *run, Build *build);

// If the flag at `*index` is one of `names`, returns its value and leaves `*index` at its last argument. The value may
// follow after `=`, in the next argument, or directly if the name has one letter. `names` ends with NULL.
const char *flag_value(const GArray *flags, guint *index, const char *const *names);

// The values of all such flags, as paths from the suite's folder, in a new array that owns them.
GPtrArray *order_paths(const Order *order, const char *const *names);

extern const char *const include_flags[], *const library_folder_flags[], *const library_flags[];
