// All that reaches the compiler for one build, as concrete text. Points with equal recipes share a build.
#pragma once

#include "bench/suite/suite.h"

typedef enum {
    RECIPE_LAUNCH,   // Kernels, as a cubin and PTX.
    RECIPE_CALL,     // Host code that launches the work, as a shared object.
    RECIPE_HOST,     // A `reference` that runs on the host, as a shared object.
    RECIPE_FORMULAS, // `each` and `expect`, as a cubin and PTX.
} RecipeKind;

typedef struct {
    int cc;         // 90
    char suffix;    // 'a', 'f' or 0.
    bool real, ptx; // Whether machine code is wanted, and PTX.
} Arch;

// "90", "90a", "80-real" or "80-virtual". The caller frees it.
char *arch_name(Arch arch);

typedef struct {
    const char *name;
    const char *value;  // C++.
    const char *origin; // "suite.cfg:12"
} Definition;

// Where a recipe's settings come from: a line of the suite, or an entry of a compilation database. NULL for neither.
typedef struct {
    const char *host_compiler, *arch, *separable, *lto, *debug;
    GHashTable *words; // By its text, that of each source, include folder and library.
} Origins;

// A name that C++ in the suite mentions. Types, tunes and the lets made of those alone are known to the compiler; axes,
// other lets and buffers are slots, so that sweeping them compiles nothing.
typedef struct {
    const char *name;
    const char *type;  // "long long", "double" or "float *"; NULL if the name stands for a type.
    const char *value; // C++; NULL for a slot.
} Binding;

typedef struct {
    const char *kernel; // With its template arguments evaluated: "ns::reduce<256, float>".
    // A string for each argument: NULL, or for a struct its braces with `$` for each value: "{$, {$, $}}".
    GPtrArray *structs;
    const char *where; // "suite.cfg:14:10"
} Entry;

typedef enum { FORMULA_EACH, FORMULA_EXPECT, FORMULA_EXPECT_SUM } FormulaKind;

typedef struct {
    FormulaKind kind;
    const char *buffer;
    const char *type; // Of an element, in C++.
    bool is_float;
    const char *code; // C++, with Ki, Mi and Gi spelt out.
    const char *where;
} Formula;

// Types are spelt as C++ with <stdint.h>, <cuda_fp16.h> and <cuda_bf16.h> knows them: __half, __nv_bfloat16.
typedef struct {
    RecipeKind kind;
    const char *folder;               // The suite's, absolute. Relative paths in flags start there.
    const char *nvcc, *host_compiler; // NULL unless the suite or its project names them.
    Arch arch;
    bool separable, lto, debug;
    GPtrArray *sources;       // Absolute paths, or "<cub/cub.cuh>". Formulas have them only if they may need them.
    GPtrArray *includes;      // Absolute paths.
    GPtrArray *libraries;     // "cublas"
    GArray *flags;            // Flag: one argument each.
    GArray *defines;          // Definition.
    GArray *constants;        // Definition.
    GPtrArray *symbols;       // The names of the `symbol` lines.
    GArray *entries;          // Entry: the `launch` lines.
    GArray *bindings;         // Binding: for a call, a host reference or formulas.
    const char *setup, *call; // C++ statements, with Ki, Mi and Gi spelt out; `setup` may be NULL.
    const char *setup_where, *call_where;
    GArray *formulas; // Formula.
    Origins origins;
    GStringChunk *texts;
} Recipe;

Recipe *recipe_new(RecipeKind kind);
void recipe_free(Recipe *recipe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recipe, recipe_free)

// The recipes of a point that plan_expand() made. The last two may be NULL. They have none of the variant's settings
// and no flag that loosens arithmetic, and are built for `truth_arch`.
typedef struct {
    Recipe *build, *formulas, *reference;
} Recipes;

Recipes point_recipes(const SuiteFile *suite, const Point *point, Arch truth_arch);
void recipes_release(Recipes *recipes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recipes, recipes_release)

// A target, with PTX, that runs wherever any of the run's points does: the GPU's if `native_cc` is not 0, else the one
// of --arch, else the oldest among the points.
Arch plan_truth_arch(const Run *run, const char *arch, int64_t native_cc);

// The arguments for nvcc that a truth may have, as a new array that owns its strings.
GPtrArray *without_loosening(const GPtrArray *arguments);
