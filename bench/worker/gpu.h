// The GPU that a worker holds: its one stream, its own kernels, and the mark.
#pragma once

#include "bench/check/processor.h"
#include "bench/protocol/channel.h"
#include "bench/protocol/mark.h"
#include "bench/worker/device.h"

#include <cuda_runtime_api.h>

// An error of this domain ends the worker, and cubench blames whatever the mark names.
#define FAULT_ERROR fault_error_quark()
GQuark fault_error_quark(void);

// Sets `error` and returns false.
bool fail_fault(GError **error, const char *words);

// Whether a CUDA call went well. If not, it is a fault.
bool cuda_ok(cudaError_t result, GError **error);

// The worker's own kernels. They follow those of the passes, which have their PassKind.
typedef enum { OWN_FLUSH = PASS_COUNT, OWN_STAMP, OWN_CLOCK, OWN_POISON_SHARED, OWN_COUNT } Own;

// The names of the worker's own kernels start so.
#define OWN_PREFIX "cubench_"

enum { GPU_NOTEPAD_BYTES = 1 << 16 };

typedef struct {
    Processor processor; // Runs passes in its stream.
    int index;
    bool replaying; // A tool watches in cubench's place, so there are no guards, and the mark is nobody else's.
    struct cudaDeviceProp properties;
    double sm_clock_hz, tick_ns;
    // Blocking, so that work which a `call` puts in the default stream breaks a capture instead of escaping it.
    cudaStream_t stream;
    cudaKernel_t kernels[OWN_COUNT];
    size_t own_launches;
    unsigned char *flush;
    size_t flush_bytes;
    size_t persisting_bytes; // gpu_persisting_bytes() at the start.
    // Where kernels leave small results, and its copy on the host.
    unsigned char *notepad, *notepad_copy;
    volatile uint64_t *mark, *mark_on_gpu;
    uint32_t serial;
    bool perturbed; // Marks have MARK_PERTURBED.
} Gpu;

// Finds the GPU, without the wait for a context, and returns its facts as the first message.
json_t *gpu_find(Gpu *gpu, int index, GError **error);

// Makes the context and all else, and brings the clocks up.
bool gpu_open(Gpu *gpu, GError **error);

// These only enqueue. Whatever goes wrong shows in gpu_wait().
void gpu_flush(Gpu *gpu, bool cold, Activity activity, uint32_t point); // Sets the mark; if `cold`, empties L2.
void gpu_stamp(Gpu *gpu, StampArguments stamp);
void gpu_clock(Gpu *gpu, ClockArguments clock);
void gpu_poison_shared(Gpu *gpu); // So that what a kernel reads there before it writes is neither 0 nor its own.

// Sets the mark from the host, which only makes sense while the GPU is about to set none.
void gpu_mark(Gpu *gpu, Activity activity, uint32_t point);

// Waits for all work, in any stream, and clears the mark if it went well.
bool gpu_wait(Gpu *gpu, GError **error);

// The same, and brings the first `bytes` of the notepad to its copy.
bool gpu_read_notepad(Gpu *gpu, size_t bytes, GError **error);

// How much of L2 is set aside for data that no flush drives out. A `setup` may change it.
size_t gpu_persisting_bytes(void);
