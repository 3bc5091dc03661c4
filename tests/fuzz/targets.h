// The readers that are fuzzed. scripts/fuzz runs them under libFuzzer, and the tests replay their seeds.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *name;
    // Returns whether the reader took the input as sound. A broken promise aborts.
    bool (*read)(GBytes *input);
    void (*add_seeds)(GPtrArray *seeds); // Those that are not files of tests/fuzz/seeds/NAME; or NULL.
} Target;

enum { TARGET_COUNT = 5 };
extern const Target targets[TARGET_COUNT];

// A new array of GBytes. The current folder is the root of the source tree.
GPtrArray *target_seeds(const Target *target);

// Measures a small suite against a worker whose answers are the input's lines; see answers.c.
bool read_answers(GBytes *input);

bool read_cubin(GBytes *input);
