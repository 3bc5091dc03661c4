// What runs passes and holds their arrays: the GPU in the worker, or the host.
#pragma once

#include "bench/check/pass.h"
#include "results/record.h"

// An error of this domain costs one point, and its code is that point's Status.
#define POINT_ERROR point_error_quark()
GQuark point_error_quark(void);

// Sets `error` and returns false.
bool fail_point(GError **error, Status status, const char *format, ...) G_GNUC_PRINTF(3, 4);

enum { PROCESSOR_SCRATCH_BYTES = 1 << 15 };

typedef struct Processor Processor;

struct Processor {
    // Queues a pass.
    void (*run)(Processor *processor, const Pass *pass);
    // Waits for all that is queued, and copies up to PROCESSOR_SCRATCH_BYTES to the host.
    bool (*read)(Processor *processor, unsigned char *to, const unsigned char *from, size_t bytes, GError **error);
    // Lack of memory makes a point infeasible; `purpose` completes "no room for".
    unsigned char *(*allocate)(size_t bytes, const char *purpose, GError **error);
    void (*release)(unsigned char *memory); // Waits for the passes that use it.
    unsigned char *scratch; // PROCESSOR_SCRATCH_BYTES of its memory, which no function relies on after it returns.

    // The first thing that went wrong. The functions of this folder go on after it, and what they return then means
    // nothing, so whoever calls them ends with processor_ok().
    GError *error;
};

// One that works on the host's memory.
Processor *host_processor_new(void);
void host_processor_free(Processor *processor);

// Moves the processor's error, if it has one, to `error`.
bool processor_ok(Processor *processor, GError **error);

// Takes an error, which may be NULL, and keeps it if it is the first.
void processor_fail(Processor *processor, GError *error);

// Zeros `to` if it cannot be read.
void processor_read(Processor *processor, unsigned char *to, const unsigned char *from, size_t bytes);

// Queues the zeroing of `count` totals in the processor's memory.
void processor_clear(Processor *processor, Totals *totals, size_t count);

// Runs a pass, and waits for what it finds.
Totals processor_measure(Processor *processor, Pass pass);

// An array like `model` with any contents. Its data is NULL after an error.
Array processor_new_array(Processor *processor, Array model, const char *purpose, ...) G_GNUC_PRINTF(3, 4);

// These queue a pass.
void processor_set(Processor *processor, Array array, uint64_t bits);
void processor_copy(Processor *processor, Array to, unsigned char *from);

// The bits of one scalar.
uint64_t processor_bits(Processor *processor, Array array, uint64_t index);

// The usual sizes of an array's values, from a sample. Zeros, masks and what is not finite are left out.
typedef struct {
    double lower, upper; // Quartiles; 0 if there is no such value.
    double mask;         // Any magnitude above this is a mask: large, and far from all the others. May be infinite.
} Magnitudes;

// If `other` is not NULL, they are those of the distances from its values.
Magnitudes processor_magnitudes(Processor *processor, Array array, unsigned char *other);
