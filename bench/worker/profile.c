#include "bench/worker/profile.h"

#include "bench/worker/sample.h"
#include "cupti/trace.h"
#include "results/error.h"

// Ranges in one collection, unless a single point has more.
enum { BATCH_RANGES = 256 };

// Launches some of a request's points, each as a sample would, and notes where their own kernels come.
typedef struct {
    Replay replay;
    const Problem *problem;
    const json_t *points;
    size_t first, count;
    size_t *starts; // For each of them, how many kernels come before its own.
    size_t kernels; // In all.
} Batch;

static Rival *rival_in(const Batch *batch, size_t index)
{
    return problem_rival(batch->problem, json_array_get(batch->points, batch->first + index));
}

static bool launch_batch(Replay *replay, GError **error)
{
    Batch *batch = (Batch *)replay;
    Gpu *gpu = batch->problem->gpu;
    // The profiler fills L2 with dirty lines during a pass's first range, so that must not be a point's own flush.
    gpu_flush(gpu, true, ACTIVITY_OWN, 0);
    batch->kernels = 1;
    for (size_t i = 0; i < batch->count; i++) {
        const Rival *rival = rival_in(batch, i);
        const size_t before = gpu->own_launches;
        if (!sample_prepare(gpu, rival, false, error) || !program_enqueue(rival->program, error))
            return false;
        batch->kernels += gpu->own_launches - before + (rival->cache == CACHE_WARM ? rival->kernel_count : 0);
        batch->starts[i] = batch->kernels;
        batch->kernels += rival->kernel_count;
    }
    return gpu_wait(gpu, error);
}

// The point's own kernels are those after the last of the worker's.
static json_t *kernels_of(const GArray *traced)
{
    json_t *kernels = json_array();
    for (guint i = 0; i < traced->len; i++) {
        const TracedKernel *kernel = &g_array_index(traced, TracedKernel, i);
        if (g_str_has_prefix(kernel->name, OWN_PREFIX "flush"))
            json_array_clear(kernels);
        else
            json_array_append_new(kernels,
                                  json_pack("{so so so* sf sf}", "name", json_text(kernel->name), "symbol",
                                            json_text(kernel->symbol), "time_ns", json_real(kernel->time_ns),
                                            "registers", kernel->registers, "shared_bytes", kernel->shared_bytes));
    }
    return kernels;
}

json_t *profile_trace(Problem *problem, const json_t *request, GError **error)
{
    json_auto_t *answers = json_array();
    size_t start = 0;
    Batch batch = {{launch_batch}, problem, json_object_get(request, "points"), .count = 1, .starts = &start};
    for (; batch.first < json_array_size(batch.points); batch.first++) {
        Rival *rival = rival_in(&batch, 0);
        // The first launch may load code, which is no part of a step.
        gpu_mark(problem->gpu, ACTIVITY_PREPARE, rival->id);
        g_autoptr(GArray) traced = launch_batch(&batch.replay, error) ? trace_kernels(&batch.replay, error) : NULL;
        if (!traced)
            return NULL;
        json_t *kernels = kernels_of(traced);
        if (rival->program->call)
            rival->kernel_count = json_array_size(kernels);
        json_array_append_new(answers, json_pack("{so}", "kernels", kernels));
    }
    return json_pack("{sO}", "points", answers);
}

// An upper bound: a restore for each buffer and a flush, and all of it twice for a warm cache.
static size_t most_ranges(const Rival *rival)
{
    size_t ranges = 1 + rival->kernel_count;
    for (guint i = 0; i < rival->program->buffers->len; i++)
        ranges += buffer_needs_restoring(g_ptr_array_index(rival->program->buffers, i));
    return rival->cache == CACHE_WARM ? 2 * ranges : ranges;
}

static json_t *metrics_of(const GArray *metrics)
{
    json_t *items = json_array();
    for (guint i = 0; metrics && i < metrics->len; i++) {
        const Metric *metric = &g_array_index(metrics, Metric, i);
        json_array_append_new(
            items, json_pack("{ss ss? sf}", "name", metric->name, "unit", metric->unit, "value", metric->value));
    }
    return json_pack("{so}", "metrics", items);
}

static bool count_batch(Batch *batch, Counters *counters, size_t most, json_t *answers, GError **error)
{
    size_t ranges = 0;
    if (!counters_collect(counters, &batch->replay, most, &ranges, error))
        return false;
    if (ranges != batch->kernels)
        return fail_with(error, EXIT_FAILED, "the profiler saw %zu kernels where %zu were launched", ranges,
                         batch->kernels);
    for (size_t i = 0; i < batch->count; i++) {
        const size_t own = rival_in(batch, i)->kernel_count;
        g_autoptr(GArray) metrics = own ? counters_metrics(counters, batch->starts[i], own, error) : NULL;
        if (own && !metrics)
            return false;
        json_array_append_new(answers, metrics_of(metrics));
    }
    return true;
}

json_t *profile_count(Problem *problem, Counters *counters, const json_t *request, GError **error)
{
    const json_t *metrics = json_object_get(request, "metrics");
    g_autofree const char **words = g_new0(const char *, json_array_size(metrics) + 1);
    EACH_ITEM (word, metrics)
        words[word_index] = json_string_value(word);
    if (!counters_open(counters, words, error))
        return NULL;

    json_auto_t *answers = json_array();
    size_t starts[BATCH_RANGES];
    Batch batch = {{launch_batch}, problem, json_object_get(request, "points"), .starts = starts};
    bool counted = json_array_size(batch.points) || count_batch(&batch, counters, 1, answers, error);
    for (; counted && batch.first < json_array_size(batch.points); batch.first += batch.count) {
        size_t most = 1 + most_ranges(rival_in(&batch, 0));
        for (batch.count = 1; batch.first + batch.count < json_array_size(batch.points); batch.count++) {
            const size_t more = most + most_ranges(rival_in(&batch, batch.count));
            if (more > BATCH_RANGES)
                break;
            most = more;
        }
        counted = count_batch(&batch, counters, most, answers, error);
    }
    return counted ? json_pack("{sO}", "points", answers) : NULL;
}
