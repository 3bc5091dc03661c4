// The CUDA source that cubench generates around a recipe's sources. What it offers is bench/protocol/wrapper.h.
#pragma once

#include "bench/suite/recipe.h"

// While this macro is defined, a wrapper has device variables whose first values name each launch's kernel, its
// parameters, and each symbol. They must not reach ptxas: where device code holds a kernel's address, it gives other
// kernels more registers.
#define ABOUT_MACRO "CUBENCH_ABOUT"
#define ABOUT_PREFIX "cubench_about_"
// Each is followed by the index of the launch or the symbol.
#define ABOUT_KERNEL ABOUT_PREFIX "kernel_"
#define ABOUT_TYPES ABOUT_PREFIX "types_"
#define ABOUT_KINDS ABOUT_PREFIX "kinds_"
#define ABOUT_SYMBOL ABOUT_PREFIX "symbol_"

// A wrapper holds no line number of the suite, so that moving a line compiles nothing. It gives the suite's C++ such
// file names as "cubench-launch-0", which wrapper_locate() turns back.
#define LAUNCH_LABEL "cubench-launch-"

// Which translation unit holds each part of a recipe.
typedef struct {
    GPtrArray *units; // For each, an array of the paths or <names> that it includes.
    GArray *entries;  // guint: the unit of each of the recipe's entries.
    GArray *symbols;  // guint: that of each symbol.
    guint body;       // That of the call or the formulas.
} Layout;

void layout_release(Layout *layout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layout, layout_release)

// The text of one unit. The caller frees it.
char *wrapper_generate(const Recipe *recipe, const Layout *layout, guint unit);

// Whether the unit holds a launch or a symbol.
bool layout_describes(const Layout *layout, guint unit);

// Whether generated code takes the binding's value at run time.
bool binding_is_slot(const Binding *binding);

// A compiler's words, with the suite's name and lines in place of the wrapper's labels. The caller frees it.
char *wrapper_locate(const Recipe *recipe, const char *words);

// What follows #include for a path or a <name>. The caller frees it.
char *include_operand(const char *source);
