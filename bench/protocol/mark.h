// The mark says what a worker is busy with. It lies in a page that cubench, the worker and the GPU all map, so that
// cubench knows whom to blame for a fault, and sees a hang as a mark that does not change.
#pragma once

#include <stdint.h>

typedef enum {
    ACTIVITY_OWN,     // Nothing that a suite can break.
    ACTIVITY_KERNEL,  // One launch of a point.
    ACTIVITY_PREPARE, // Loading a point's code, its `setup`, or its `call` for the first time.
    ACTIVITY_TRUTH,   // An `each`, an `expect` or a `reference`.
    ACTIVITY_CAPTURE, // Trying whether a graph can hold a `call`, whose own error checks may then end the process.
} Activity;

enum { MARK_PAGE_BYTES = 1 << 16 };

// Set in a mark while the data is not what the suite asked for, so that a fault is nobody's.
#define MARK_PERTURBED (UINT64_C(1) << 31)

// `serial` makes each mark differ from the last.
static inline uint64_t mark_of(uint32_t serial, Activity activity, uint32_t point)
{
    return (uint64_t)serial << 32 | (uint64_t)point << 3 | activity;
}

static inline Activity mark_activity(uint64_t mark)
{
    return (Activity)(mark & 7);
}

static inline uint32_t mark_point(uint64_t mark)
{
    return (uint32_t)(mark & ~MARK_PERTURBED) >> 3;
}
