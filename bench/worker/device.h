// The arguments of the worker's own kernels. Each kernel takes one of these structs by value.
#pragma once

#include "bench/expr/scalar.h"
#include "bench/protocol/kinds.h"

#include <stdint.h>

enum { GUARD_BYTES = 16384, DEVICE_PROJECTIONS = 4 };

// The type of CUDA's 64-bit atomics.
typedef unsigned long long Tally;

// Sets the mark, and then reads `bytes`, which may be 0, to drive all else out of L2.
typedef struct {
    volatile uint64_t *mark;
    uint64_t value;
    unsigned char *data;
    uint64_t bytes;
} FlushArguments;

// Stores %globaltimer, after a delay.
typedef struct {
    uint64_t *time_ns;
    int64_t delay_cycles;
} StampArguments;

typedef struct {
    uint64_t cycles, time_ns, tick_ns;
} ClockReading;

// Counts cycles from one tick of %globaltimer to the first that is `time_ns` later.
typedef struct {
    ClockReading *reading;
    uint64_t time_ns;
} ClockArguments;

// Both addresses are multiples of 16, here and below.
typedef struct {
    unsigned char *to;
    const unsigned char *from;
    uint64_t bytes;
} CopyArguments;

// Each scalar's value follows from `key` and its index alone.
typedef struct {
    unsigned char *data;
    uint64_t count; // Scalars, here and below.
    Scalar scalar;
    FillKind kind;
    uint64_t key;
    double reals[2];
    int64_t integers[2];
} FillArguments;

// The scalars that fail a test. All zeros to begin with.
typedef struct {
    Tally count;
    Tally first_inverted; // ~index, so that the first is the largest.
} Finding;

typedef enum {
    COMPARE_CLOSE,     // Finds scalars further from `other` than `relative` * |other| + `floor`.
    COMPARE_BITS,      // Finds those that differ at all.
    COMPARE_UNWRITTEN, // Finds those that are `poison` here and its complement in `other`.
} CompareKind;

typedef struct {
    const unsigned char *data, *other;
    uint64_t count;
    Scalar scalar;
    CompareKind kind;
    unsigned char poison;
    double relative, floor;
    Finding *finding;
} CompareArguments;

// Finds changed bytes, counted from the start of the guard before the data to the end of the one after it.
typedef struct {
    const unsigned char *data;
    uint64_t bytes;
    unsigned char pattern;
    Finding *finding;
} GuardArguments;

// What is known of an array from one pass. The sums leave out what is not finite. All zeros to begin with.
typedef struct {
    Finding poison, nan;
    Tally nonzero, finite, faint;
    Tally integer_sum, hash;
    double sum, squares;
    double projections[DEVICE_PROJECTIONS];
} Digest;

typedef struct {
    const unsigned char *data;
    uint64_t count;
    Scalar scalar;
    unsigned char poison;
    double faint; // Values nearer to 0 than this are counted, but 0 itself.
    Digest *digest;
} DigestArguments;
