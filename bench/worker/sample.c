#include "bench/worker/sample.h"

#include "results/stats.h"

// Long enough for the host to make a whole call while the stream waits.
enum { HOLD_NS = 2000000 };

enum { POISONED_START = 1024 }; // Scalars.

// Poisoning data that does not stay in L2 would change what the untimed launch leaves there, and the time by up to 8%
// on an H100. Such a point's outputs are poisoned before that launch, and only their starts after it.
static bool stays_in_cache(const Gpu *gpu, const Program *program)
{
    size_t bytes = 0;
    EACH_BUFFER (buffer, program->buffers)
        bytes += array_bytes(buffer->array);
    return bytes <= (size_t)gpu->properties.l2CacheSize / 2;
}

bool sample_prepare(Gpu *gpu, const Rival *rival, bool poisoned, GError **error)
{
    const bool early = poisoned && rival->cache == CACHE_WARM && !stays_in_cache(gpu, rival->program);
    if (early)
        program_poison(rival->program);
    if (rival->cache == CACHE_WARM) {
        program_restore(gpu, rival->program);
        gpu_flush(gpu, false, ACTIVITY_KERNEL, rival->id);
        if (!program_enqueue(rival->program, error))
            return false;
    }
    if (poisoned)
        EACH_BUFFER (buffer, rival->program->buffers)
            buffer_poison_start(buffer, early ? POISONED_START : buffer->array.count);
    program_restore(gpu, rival->program);
    gpu_flush(gpu, rival->cache == CACHE_COLD, ACTIVITY_KERNEL, rival->id);
    return true;
}

bool sample_enqueue(Gpu *gpu, const Rival *rival, uint64_t stamps[2], double hold_ns, GError **error)
{
    if (!rival)
        gpu_flush(gpu, true, ACTIVITY_OWN, 0);
    else if (!sample_prepare(gpu, rival, true, error))
        return false;
    if (rival && rival->cache == CACHE_ANY)
        gpu_poison_shared(gpu);
    // Starting at a random place within a long tick makes the mean of many samples finer than the tick.
    const double delay_ns = hold_ns + (tick_is_coarse(gpu->tick_ns) ? g_random_double() * gpu->tick_ns : 0);
    gpu_stamp(gpu, (StampArguments){&stamps[0], (int64_t)(delay_ns * gpu->sm_clock_hz / 1e9)});
    if (rival && !program_enqueue(rival->program, error))
        return false;
    gpu_stamp(gpu, (StampArguments){&stamps[1], 0});
    return true;
}

// Returns CUDA's verdict on the capture, and leaves the work's own in `error`.
static cudaError_t capture(const Work *work, cudaGraph_t *graph, GError **error)
{
    cudaError_t result = cudaStreamBeginCapture(work->gpu->stream, cudaStreamCaptureModeGlobal);
    if (result == cudaSuccess) {
        work->enqueue(work, error);
        result = cudaStreamEndCapture(work->gpu->stream, graph);
    }
    return result;
}

cudaGraphExec_t work_capture(const Work *work, GError **error)
{
    cudaGraph_t graph = NULL;
    cudaGraphExec_t ready = NULL;
    g_autoptr(GError) refusal = NULL;
    const cudaError_t result = capture(work, &graph, &refusal);
    if (refusal)
        g_propagate_error(error, g_steal_pointer(&refusal));
    else if (cuda_ok(result, error))
        cuda_ok(cudaGraphInstantiate(&ready, graph, 0), error);
    if (graph)
        cudaGraphDestroy(graph);
    return ready;
}

typedef struct {
    Work work;
    const Program *program;
} BareWork;

static bool enqueue_bare(const Work *work, GError **error)
{
    return program_enqueue(((const BareWork *)work)->program, error);
}

bool sample_try_call(Gpu *gpu, const Rival *rival, bool *capturable, GError **error)
{
    gpu_mark(gpu, ACTIVITY_PREPARE, rival->id);
    program_set_symbols(gpu, rival->program);
    if (!program_enqueue(rival->program, error))
        return false;
    gpu_mark(gpu, ACTIVITY_KERNEL, rival->id);
    if (!gpu_wait(gpu, error))
        return false;
    if (!*capturable)
        return true;

    // Whether its own error checks end the process does not depend on the data.
    gpu->perturbed = false;
    gpu_mark(gpu, ACTIVITY_CAPTURE, rival->id);
    const BareWork bare = {{enqueue_bare, gpu}, rival->program};
    cudaGraph_t graph = NULL;
    size_t nodes = 0;
    g_autoptr(GError) refusal = NULL;
    const cudaError_t result = capture(&bare.work, &graph, &refusal);
    *capturable = result == cudaSuccess && !refusal;
    if (graph) {
        cudaGraphGetNodes(graph, NULL, &nodes);
        cudaGraphDestroy(graph);
    }
    cudaGetLastError();
    if (!gpu_wait(gpu, error))
        return false;
    if (result == cudaErrorStreamCaptureUnjoined)
        return fail_point(error, STATUS_WRONG,
                          "the call leaves work running in another stream, where it cannot be timed; make 'stream' "
                          "wait for it");
    if (*capturable && !nodes)
        return fail_point(error, STATUS_WRONG,
                          "the call puts no work in 'stream', so there is nothing to time; pass 'stream' to it");
    return true;
}

bool sample_for_check(Gpu *gpu, const Rival *rival, bool held, int64_t *span_ns, GError **error)
{
    uint64_t *stamps = (uint64_t *)gpu->notepad;
    const uint64_t *seen = (const uint64_t *)gpu->notepad_copy;
    Rival checked = *rival;
    checked.cache = CACHE_ANY;
    gpu_mark(gpu, ACTIVITY_KERNEL, rival->id);
    // Work that does not follow the stream then runs before the poisoning, and so fails the check.
    if (held && rival->program->call)
        gpu_stamp(gpu, (StampArguments){stamps, (int64_t)(HOLD_NS * gpu->sm_clock_hz / 1e9)});
    if (!sample_enqueue(gpu, &checked, stamps, 0, error) || !gpu_read_notepad(gpu, sizeof(uint64_t[2]), error))
        return false;
    *span_ns = (int64_t)(seen[1] - seen[0]);
    return true;
}
