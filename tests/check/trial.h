// A problem on the host, whose truth and kernel are C functions, under the checks that the worker uses.
#pragma once

#include "bench/check/judge.h"
#include "tests/support/support.h"

typedef struct Trial Trial;

// Writes `y` from the trial's buffers. `how` is TRUTH for the exact answer, and else picks a kernel.
typedef void (*Compute)(const Trial *trial, Array y, int how);
enum { TRUTH = -1 };

typedef struct {
    Compute compute;
    Scalar scalar;
    uint64_t inputs, outputs; // How many scalars `x` and `w` each have, and how many `y` has.
    FillPass fill;            // Of `x` and `w`. If its kind is FILL_EACH, `each` gives the values.
    double (*each)(uint64_t index, uint64_t count);
    bool inout; // `y` is filled with uniform(1, 2).
    bool unstated;
    Tolerance tolerance;
    bool unordered;
} Setting;

#define UNIFORM(low, high) .fill = {.kind = FILL_UNIFORM, .reals = {low, high}}
#define NORMAL(mean, deviation) .fill = {.kind = FILL_NORMAL, .reals = {mean, deviation}}

typedef struct {
    Candidate candidate;
    const Trial *trial;
    int how;
} Entrant;

struct Trial {
    Setting setting;
    Processor *processor;
    GPtrArray *buffers;
    Buffer *x, *w, *y;
    GArray *outputs;     // CheckedOutput: the one for `y`.
    GPtrArray *entrants; // Entrant; the first is the truth.
};

Trial *trial_new(Setting setting, uint64_t seed);
void trial_free(Trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)

// Adds a kernel, which the trial owns.
Entrant *trial_enter(Trial *trial, int how);

// Launches an entrant and judges it. Returns why it is wrong, or NULL.
char *trial_check(Trial *trial, Entrant *entrant);

// The same as a timed launch of the kernel `how`, after trial_check() has passed the entrant.
char *trial_time(Trial *trial, Entrant *entrant, int how, bool *again);

const Judged *judged_of(const Entrant *entrant);

static inline double x_at(const Trial *trial, uint64_t index)
{
    return array_real(trial->x->array, index);
}

static inline double w_at(const Trial *trial, uint64_t index)
{
    return array_real(trial->w->array, index);
}

// An `inout` as it was before the launch.
static inline double y_at(const Trial *trial, uint64_t index)
{
    return array_real(trial->y->array, index);
}

static inline double rounded(Scalar scalar, double value)
{
    return real_of_bits(scalar, bits_of_real(scalar, value));
}
