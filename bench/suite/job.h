// One point on one GPU, with every expression evaluated.
#pragma once

#include "bench/expr/scalar.h"
#include "bench/protocol/kinds.h"
#include "bench/suite/suite.h"

typedef struct {
    FillKind kind;
    // LO and HI, MEAN and SD, or X. A buffer of integers has the bounds of `uniform` and its `constant` in `integers`.
    double reals[2];
    int64_t integers[2];
    const char *blob; // FILL_FILE: the run's blob of exactly the buffer's bytes.
} Fill;

typedef struct {
    const char *name;
    Role role;
    Scalar scalar;
    int64_t lanes; // Scalars in an element: 4 for float4.
    int64_t count; // Elements. The size in bytes fits an int64_t.
    Fill fill;     // With the default for floats applied.
    // Equal for buffers of one problem, in any suite, that have the same name, role, type, count and contents.
    const char *key;
    Expect expect;
    Tolerance tolerance;
    bool unordered;     // `order = any`.
    const char *length; // The name of the output that its `length` line gives, or NULL.
} JobBuffer;

typedef struct {
    ArgumentKind kind;
    // ARGUMENT_BITS: the value as its kernel parameter holds it, in the low bytes; 0 for nullptr.
    // ARGUMENT_INTEGER and ARGUMENT_DOUBLE, for slots and the fields of structs: an int64_t's or a double's bits.
    // ARGUMENT_BUFFER: the offset in bytes, as an int64_t.
    uint64_t bits;
    guint buffer;   // ARGUMENT_BUFFER: index in the job's buffers.
    GArray *fields; // ARGUMENT_STRUCT: Argument, nested ones in reading order. A nullptr there is ARGUMENT_BITS.
} Argument;

typedef struct {
    int64_t grid[3], block[3]; // At least 1 each; they may be past what a GPU allows.
    int64_t cluster[3];        // All 0 without a cluster.
    int64_t shared_bytes;
    bool cooperative;
    GArray *arguments; // Argument.
    const char *where; // "suite.cfg:14:10"
} Launch;

// A build with the values that it runs on.
typedef struct {
    const Build *build;    // NULL if the point has no such program.
    GArray *launches;      // Launch: one for each of the build's kernels; none for a shared object or formulas.
    GArray *slots;         // Argument: one for each of the build's slots.
    bool on_host;          // A `host` reference.
    bool setup_reads_data; // A `setup` names a buffer that has a fill.
} Program;

// When to stop sampling, and when to give up on a launch.
typedef struct {
    double precision; // As a fraction.
    int64_t samples;  // 0 unless the suite fixes the number.
    double max_time_s, timeout_s;
} Stopping;

typedef struct {
    GArray *buffers; // JobBuffer, symbols included, in the suite's order.
    Program work, formulas, reference;
    Stopping stopping;
    GPtrArray *metrics; // The words of the `metrics` key; empty if the suite gives none.
    GStringChunk *texts;
} Job;

// Evaluates a compiled point of `run` for a GPU, and completes the point's figures from the plan. The point may come
// from a stored file, whose suite text was parsed into `suite`. If it cannot run (a `where` that fails on this GPU, an
// expression or an argument that fails on its values), returns NULL and sets the point's status and reason.
Job *job_new(const SuiteFile *suite, Run *run, Point *point, const Device *device);
void job_free(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)

// Every word of the suite's `metrics` keys, once. Returns a new array of Flag, whose origins are `file:line:column`
// and whose strings belong to the suite.
GArray *suite_file_metrics(const SuiteFile *suite);
