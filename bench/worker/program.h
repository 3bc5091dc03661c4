// Loaded code with its values: a point's work, its formulas or its reference.
#pragma once

#include "bench/worker/call.h"
#include "bench/worker/launch.h"

typedef struct {
    const Module *module;
    GPtrArray *buffers;  // Buffer: those that it may touch.
    GArray *variables;   // Where its symbols lie.
    GPtrArray *launches; // Launch.
    uint64_t *slots;
    size_t slot_count;
    CallHost *call;        // Or NULL.
    bool setup_reads_data; // Its `setup` has to run again when the data changes.
} Program;

// Loads the code, and runs a call's `setup`. It fails with the trouble of any buffer that it needs.
Program *program_new(Gpu *gpu, Code *code, const json_t *description, Addresses addresses, GError **error);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

// Ends its call, if it has one, and runs the `setup` again. The mark names `point`.
bool program_set_up_again(Gpu *gpu, Program *program, uint32_t point, GError **error);

// Enqueues the copying of its symbols to their variables.
void program_set_symbols(Gpu *gpu, const Program *program);

// Whether program_restore() has anything to do.
bool program_needs_restoring(const Program *program);

// Enqueues what each launch starts from: `inout` and filled `scratch` buffers, and symbols.
void program_restore(Gpu *gpu, const Program *program);

// Enqueues the poisoning of every buffer with no fill.
void program_poison(const Program *program);

// Enqueues its launches, or makes its call.
bool program_enqueue(const Program *program, GError **error);

// Sets its symbols, runs it once on the buffers as they are, and waits. The mark names `activity` and `point`.
bool program_run(Gpu *gpu, const Program *program, Activity activity, uint32_t point, GError **error);

// Runs the formula kernel `prefix` + `buffer` over `count` elements at `out`, and waits for it.
bool program_evaluate(Gpu *gpu, const Program *formulas, const char *prefix, const Buffer *buffer, unsigned char *out,
                      int64_t count, GError **error);
