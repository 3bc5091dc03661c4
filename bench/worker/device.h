// The arguments of the worker's own kernels. Each takes one of these structs by value, or a Pass.
#pragma once

#include "bench/check/pass.h"

enum { OWN_THREADS = 256 };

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

// Poisons a block's dynamic shared memory, which is `bytes` long.
typedef struct {
    uint64_t bytes;
} SharedArguments;
