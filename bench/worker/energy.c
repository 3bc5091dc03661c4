#include "bench/worker/energy.h"

#include "bench/worker/sample.h"
#include "results/error.h"

// The host has a batch's time to read the counter and enqueue the next, so the GPU never idles.
enum { BATCH_NS = 50000000, MOST_LAUNCHES = 1000, LOOP_US = 1000000, PATIENCE_US = 5000000 };

typedef struct {
    Work work;
    const Rival *rival;
    size_t launches, repeats; // A batch is `repeats` graphs of `launches`.
    bool restore_only, in_stream;
} Batch;

// The counter, at a moment when it has just moved.
typedef struct {
    double energy_j;
    gint64 time_us;
} Edge;

typedef struct {
    double power_w, launch_s;
} Cost;

static bool enqueue_batch(const Work *work, GError **error)
{
    const Batch *batch = (const Batch *)work;
    for (size_t i = 0; i < batch->launches; i++) {
        program_restore(work->gpu, batch->rival->program);
        if (!batch->restore_only && !program_enqueue(batch->rival->program, error))
            return false;
    }
    return true;
}

static bool launch_batch(const Batch *batch, cudaGraphExec_t graph, GError **error)
{
    gpu_flush(batch->work.gpu, false, ACTIVITY_KERNEL, batch->rival->id);
    for (size_t i = 0; i < batch->repeats; i++)
        if (graph ? !cuda_ok(cudaGraphLaunch(graph, batch->work.gpu->stream), error)
                  : !enqueue_batch(&batch->work, error))
            return false;
    return true;
}

// Keeps two batches in the stream until the counter has moved twice, the first time to settle, and then for a second.
static bool loop(const Batch *batch, cudaGraphExec_t graph, cudaEvent_t done[2], Nvml *nvml, Cost *cost, GError **error)
{
    Gpu *gpu = batch->work.gpu;
    const gint64 start_us = g_get_monotonic_time();
    Edge first = {0};
    Edge last = {0};
    size_t batches = 0;
    if (!nvml_energy_j(nvml, &last.energy_j, error))
        return false;
    for (int edges = 0; edges < 3 || last.time_us - first.time_us < LOOP_US;) {
        if (cudaEventQuery(done[batches % 2]) != cudaErrorNotReady) {
            if (!launch_batch(batch, graph, error))
                return false;
            cudaEventRecord(done[batches++ % 2], gpu->stream);
        }
        Edge now = {0};
        if (!nvml_energy_j(nvml, &now.energy_j, error))
            return false;
        now.time_us = g_get_monotonic_time();
        if (now.energy_j == last.energy_j && now.time_us - MAX(last.time_us, start_us) > PATIENCE_US)
            return fail_with(error, EXIT_MACHINE, "this GPU's energy counter does not move");
        if (now.energy_j == last.energy_j)
            continue;
        last = now;
        if (++edges <= 2)
            first = now;
    }
    cudaGetLastError(); // "Not ready" may linger.
    if (!gpu_wait(gpu, error))
        return false;
    cost->power_w = 1e6 * (last.energy_j - first.energy_j) / (double)(last.time_us - first.time_us);
    cost->launch_s =
        (double)(g_get_monotonic_time() - start_us) / 1e6 / (double)(batches * batch->repeats * batch->launches);
    return true;
}

static bool measure_cost(const Batch *batch, Nvml *nvml, Cost *cost, GError **error)
{
    cudaGraphExec_t graph = batch->in_stream ? NULL : work_capture(&batch->work, error);
    if (!graph && !batch->in_stream)
        return false;
    cudaEvent_t done[2] = {NULL, NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(done); i++)
        cudaEventCreateWithFlags(&done[i], cudaEventDisableTiming);
    const bool measured = loop(batch, graph, done, nvml, cost, error);
    for (size_t i = 0; i < G_N_ELEMENTS(done); i++)
        cudaEventDestroy(done[i]);
    g_clear_pointer(&graph, cudaGraphExecDestroy);
    return measured;
}

json_t *energy_measure(Problem *problem, Nvml *nvml, const json_t *request, GError **error)
{
    const double launches = BATCH_NS / MAX(member_real(request, "time_ns"), 1);
    Batch batch = {{enqueue_batch, problem->gpu},
                   problem_rival(problem, json_object_get(request, "point")),
                   (size_t)CLAMP(launches, 1, MOST_LAUNCHES),
                   (size_t)(launches / MOST_LAUNCHES) + 1,
                   .in_stream = member_flag(request, "in_stream")};
    Cost whole = {0};
    Cost restoring = {0};
    if (!measure_cost(&batch, nvml, &whole, error))
        return NULL;
    batch.restore_only = true;
    if (program_needs_restoring(batch.rival->program) && !measure_cost(&batch, nvml, &restoring, error))
        return NULL;
    const double energy_j = whole.power_w * whole.launch_s - restoring.power_w * restoring.launch_s;
    return json_pack("{s[{ss ss sf} {ss ss sf}]}", "metrics", "name", "energy", "unit", "J", "value", energy_j, "name",
                     "power", "unit", "W", "value", whole.power_w);
}
