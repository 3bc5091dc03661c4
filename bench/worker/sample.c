#include "bench/worker/sample.h"

#include "results/stats.h"

enum {
    CLOCK_READING_NS = 20000,
    // Long enough for the host to make a whole call while the stream waits.
    HOLD_NS = 2000000,
    // In a stream, the host gets ahead of the GPU during the flush. A warm sample has this in its place.
    HEAD_START_NS = 40000,
};

// One graph's, on the notepad.
typedef struct {
    ClockReading clock;
    uint64_t stamps[][2];
} Timings;

bool sample_prepare(Gpu *gpu, const Rival *rival, GError **error)
{
    if (rival->cache == CACHE_WARM) {
        program_restore(gpu, rival->program);
        gpu_flush(gpu, false, ACTIVITY_KERNEL, rival->id);
        if (!program_enqueue(rival->program, error))
            return false;
    }
    program_restore(gpu, rival->program);
    gpu_flush(gpu, rival->cache == CACHE_COLD, ACTIVITY_KERNEL, rival->id);
    return true;
}

// A sample of no rival has nothing between its stamps. The first stamp waits `hold_ns` before it reads the clock.
static bool enqueue_sample(Gpu *gpu, const Rival *rival, uint64_t stamps[2], double hold_ns, GError **error)
{
    if (!rival)
        gpu_flush(gpu, true, ACTIVITY_OWN, 0);
    else if (!sample_prepare(gpu, rival, error))
        return false;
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

// Takes the graph, which may be NULL after an error.
static bool launch_once(Gpu *gpu, cudaGraphExec_t graph, GError **error)
{
    if (!graph)
        return false;
    const cudaError_t result = cudaGraphLaunch(graph, gpu->stream);
    cudaGraphExecDestroy(graph);
    return cuda_ok(result, error);
}

typedef struct {
    Work work;
    const Rival *rival;
    uint64_t *stamps; // NULL for the bare work.
} OneSample;

static bool enqueue_one(const Work *work, GError **error)
{
    const OneSample *one = (const OneSample *)work;
    return one->stamps ? enqueue_sample(work->gpu, one->rival, one->stamps, 0, error)
                       : program_enqueue(one->rival->program, error);
}

bool sample_try_call(Gpu *gpu, const Rival *rival, bool *capturable, GError **error)
{
    gpu_mark(gpu, ACTIVITY_PREPARE, rival->id);
    program_restore(gpu, rival->program);
    if (!program_enqueue(rival->program, error))
        return false;
    gpu_mark(gpu, ACTIVITY_KERNEL, rival->id);
    if (!gpu_wait(gpu, error))
        return false;
    if (!*capturable)
        return true;

    gpu_mark(gpu, ACTIVITY_CAPTURE, rival->id);
    const OneSample bare = {{enqueue_one, gpu}, rival, NULL};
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

bool sample_for_check(Gpu *gpu, const Rival *rival, Timed path, bool inverted, uint64_t stamps[2], GError **error)
{
    Rival checked = *rival;
    if (path == TIMED_NONE)
        checked.cache = CACHE_ANY;
    const OneSample one = {{enqueue_one, gpu}, &checked, stamps};
    gpu_mark(gpu, ACTIVITY_KERNEL, rival->id);
    // Either way, work that does not follow the stream runs before the poisoning, and so fails the check.
    if (path != TIMED_GRAPH) {
        if (path == TIMED_STREAM && rival->program->call)
            gpu_stamp(gpu, (StampArguments){stamps, (int64_t)(HOLD_NS * gpu->sm_clock_hz / 1e9)});
        program_poison(gpu, rival->program, inverted);
        return enqueue_one(&one.work, error);
    }
    cudaGraphExec_t graph = work_capture(&one.work, error);
    if (!graph)
        return false;
    if (rival->program->call)
        cudaDeviceSynchronize();
    program_poison(gpu, rival->program, inverted);
    return launch_once(gpu, graph, error);
}

typedef struct {
    Work work;
    const Problem *problem;
    const json_t *samples;
    bool in_stream;
    Timings *timings; // On the GPU.
} Samples;

static const Rival *rival_of(const Samples *samples, const json_t *index)
{
    return json_integer_value(index) == EMPTY_SAMPLE ? NULL : problem_rival(samples->problem, index);
}

static bool enqueue_samples(const Work *work, GError **error)
{
    const Samples *samples = (const Samples *)work;
    Timings *timings = samples->timings;
    gpu_clock(work->gpu, (ClockArguments){&timings->clock, CLOCK_READING_NS});
    EACH_ITEM (index, samples->samples) {
        const Rival *rival = rival_of(samples, index);
        if (rival && rival->program->call)
            gpu_mark(work->gpu, ACTIVITY_KERNEL, rival->id);
        const double hold_ns = samples->in_stream && rival && rival->cache == CACHE_WARM ? HEAD_START_NS : 0;
        // The deeper a stream's queue, the more its samples jitter.
        if (!enqueue_sample(work->gpu, rival, timings->stamps[index_index], hold_ns, error) ||
            (samples->in_stream && !gpu_wait(work->gpu, error)))
            return false;
    }
    return true;
}

static size_t timings_bytes(const json_t *samples)
{
    return sizeof(Timings) + json_array_size(samples) * sizeof(uint64_t[2]);
}

// Waits for the graphs that have no answer yet, whose timings fill `bytes` of the notepad, and answers them.
static bool read_timings(Gpu *gpu, const json_t *graphs, size_t bytes, json_t *answers, GError **error)
{
    if (!gpu_read_notepad(gpu, bytes, error))
        return false;
    for (size_t offset = 0; offset < bytes;) {
        const json_t *samples = json_array_get(graphs, json_array_size(answers));
        const Timings *timings = (const Timings *)(gpu->notepad_copy + offset);
        json_t *spans = json_array();
        for (size_t i = 0; i < json_array_size(samples); i++)
            json_array_append_new(spans, json_integer((json_int_t)(timings->stamps[i][1] - timings->stamps[i][0])));
        json_array_append_new(
            answers, json_pack("{so so*}", "spans_ns", spans, "sm_clock_hz",
                               json_real(1e9 * (double)timings->clock.cycles / (double)timings->clock.time_ns)));
        offset += timings_bytes(samples);
    }
    return true;
}

static bool has_call(const Samples *samples)
{
    EACH_ITEM (index, samples->samples)
        if (rival_of(samples, index) && rival_of(samples, index)->program->call)
            return true;
    return false;
}

// Each graph is built while those before it run.
json_t *sample_time(Problem *problem, const json_t *request, GError **error)
{
    Gpu *gpu = problem->gpu;
    const json_t *graphs = json_object_get(request, "graphs");
    json_auto_t *answers = json_array();
    size_t bytes = 0;
    EACH_ITEM (list, graphs) {
        Samples samples = {{enqueue_samples, gpu}, problem, list, member_flag(request, "in_stream"), NULL};
        // Capturing a call runs its host code, and the mark can name only one point.
        if (bytes && (bytes + timings_bytes(list) > GPU_NOTEPAD_BYTES || has_call(&samples))) {
            if (!read_timings(gpu, graphs, bytes, answers, error))
                return NULL;
            bytes = 0;
        }
        samples.timings = (Timings *)(gpu->notepad + bytes);
        bytes += timings_bytes(list);
        if (samples.in_stream ? !enqueue_samples(&samples.work, error)
                              : !launch_once(gpu, work_capture(&samples.work, error), error))
            return NULL;
    }
    return read_timings(gpu, graphs, bytes, answers, error) ? json_pack("{sO}", "graphs", answers) : NULL;
}
