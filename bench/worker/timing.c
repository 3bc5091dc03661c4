#include "bench/worker/timing.h"

#include "bench/check/damage.h"
#include "bench/check/timed.h"
#include "bench/worker/sample.h"

enum {
    CLOCK_READING_NS = 20000,
    // In a stream, the host gets ahead of the GPU during the flush. A warm sample has this in its place.
    HEAD_START_NS = 40000,
    LEAST_TOTALS_BYTES = 1 << 20,
};

// One graph's, on the notepad.
typedef struct {
    ClockReading clock;
    uint64_t stamps[][2];
} Timings;

typedef struct {
    Work work;
    const Problem *problem;
    const json_t *samples;
    bool in_stream;
    Timings *timings; // On the GPU, as the next is.
    Totals *totals;
} Samples;

static Rival *rival_of(const Problem *problem, const json_t *index)
{
    return json_integer_value(index) == EMPTY_SAMPLE ? NULL : problem_rival(problem, index);
}

static bool enqueue_samples(const Work *work, GError **error)
{
    const Samples *samples = (const Samples *)work;
    Timings *timings = samples->timings;
    Totals *totals = samples->totals;
    gpu_clock(work->gpu, (ClockArguments){&timings->clock, CLOCK_READING_NS});
    EACH_ITEM (index, samples->samples) {
        Rival *rival = rival_of(samples->problem, index);
        if (rival && rival->program->call)
            gpu_mark(work->gpu, ACTIVITY_KERNEL, rival->id);
        const double hold_ns = samples->in_stream && rival && rival->cache == CACHE_WARM ? HEAD_START_NS : 0;
        if (!sample_enqueue(work->gpu, rival, timings->stamps[index_index], hold_ns, error))
            return false;
        if (rival) {
            timed_queue(&rival->candidate, totals);
            totals += timed_totals(&rival->candidate);
        }
        // The deeper a stream's queue, the more its samples jitter.
        if (samples->in_stream && !gpu_wait(work->gpu, error))
            return false;
    }
    return true;
}

static bool has_call(const Samples *samples)
{
    EACH_ITEM (index, samples->samples)
        if (rival_of(samples->problem, index) && rival_of(samples->problem, index)->program->call)
            return true;
    return false;
}

static bool launch_graph(const Samples *samples, GError **error)
{
    cudaGraphExec_t graph = work_capture(&samples->work, error);
    if (!graph)
        return false;
    // What a call has started in a stream of its own must be over before the first poisoning, and so fail the check.
    if (has_call(samples))
        cudaDeviceSynchronize();
    const cudaError_t result = cudaGraphLaunch(graph, samples->work.gpu->stream);
    cudaGraphExecDestroy(graph);
    return cuda_ok(result, error);
}

static size_t timings_bytes(const json_t *samples)
{
    return sizeof(Timings) + json_array_size(samples) * sizeof(uint64_t[2]);
}

static size_t totals_count(const Problem *problem, const json_t *samples)
{
    size_t count = 0;
    EACH_ITEM (index, samples)
        if (rival_of(problem, index))
            count += timed_totals(&rival_of(problem, index)->candidate);
    return count;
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

// Each graph is built while those before it run.
static json_t *take_samples(Problem *problem, const json_t *request, GError **error)
{
    Gpu *gpu = problem->gpu;
    const json_t *graphs = json_object_get(request, "graphs");
    json_auto_t *answers = json_array();
    Totals *totals = (Totals *)problem->totals.data;
    size_t bytes = 0;
    EACH_ITEM (list, graphs) {
        Samples samples = {{enqueue_samples, gpu}, problem, list, member_flag(request, "in_stream"), .totals = totals};
        // Capturing a call runs its host code, and the mark can name only one point.
        if (bytes && (bytes + timings_bytes(list) > GPU_NOTEPAD_BYTES || has_call(&samples))) {
            if (!read_timings(gpu, graphs, bytes, answers, error))
                return NULL;
            bytes = 0;
        }
        samples.timings = (Timings *)(gpu->notepad + bytes);
        bytes += timings_bytes(list);
        totals += totals_count(problem, list);
        if (!(samples.in_stream ? enqueue_samples(&samples.work, error) : launch_graph(&samples, error)))
            return NULL;
    }
    return read_timings(gpu, graphs, bytes, answers, error) ? json_incref(answers) : NULL;
}

static bool reserve_totals(Problem *problem, size_t count, GError **error)
{
    Processor *processor = &problem->gpu->processor;
    if (problem->totals.data && problem->totals.count >= count * sizeof(Totals))
        return true;
    processor->release(problem->totals.data);
    const Array model = {NULL, MAX(count * sizeof(Totals), LEAST_TOTALS_BYTES), SCALAR_U8};
    problem->totals = processor_new_array(processor, model, "the checks of the timed launches");
    return processor_ok(processor, error);
}

// What the timed launches of one rival came to.
typedef struct {
    char *first_failure;
    bool ever_right;
} Conduct;

static void conduct_free(Conduct *conduct)
{
    g_free(conduct->first_failure);
    g_free(conduct);
}

// `conducts` maps Rival to Conduct. Returns whether some launch could not be judged.
static bool review_samples(Problem *problem, const json_t *graphs, size_t count, GHashTable *conducts)
{
    Processor *processor = &problem->gpu->processor;
    g_autofree Totals *found = g_new(Totals, count);
    const Totals *totals = found;
    bool again = false;
    processor_read(processor, (unsigned char *)found, problem->totals.data, count * sizeof *found);
    EACH_ITEM (samples, graphs) {
        EACH_ITEM (index, samples) {
            Rival *rival = rival_of(problem, index);
            if (!rival || processor->error)
                continue;
            if (!g_hash_table_contains(conducts, rival))
                g_hash_table_insert(conducts, rival, g_new0(Conduct, 1));
            Conduct *conduct = g_hash_table_lookup(conducts, rival);
            g_autofree char *words = timed_review(&rival->candidate, totals, &again);
            totals += timed_totals(&rival->candidate);
            // With no room for the sensitivity, the launch cannot be shown right.
            if (processor->error && processor->error->domain == POINT_ERROR) {
                g_free(words);
                words = g_strdup(processor->error->message);
                g_clear_error(&processor->error);
            }
            conduct->ever_right |= !words;
            if (!conduct->first_failure)
                conduct->first_failure = g_steal_pointer(&words);
        }
    }
    return again;
}

static json_t *wrong_points(GHashTable *conducts)
{
    json_t *wrong = json_array();
    GHashTableIter iterator;
    const Rival *rival = NULL;
    const Conduct *conduct = NULL;
    g_hash_table_iter_init(&iterator, conducts);
    while (g_hash_table_iter_next(&iterator, (gpointer *)&rival, (gpointer *)&conduct))
        if (conduct->first_failure)
            json_array_append_new(wrong, json_pack("{si so sb}", "id", rival->id, "reason",
                                                   json_text(conduct->first_failure), "always", !conduct->ever_right));
    return wrong;
}

json_t *timing_take(Problem *problem, const json_t *request, GError **error)
{
    Processor *processor = &problem->gpu->processor;
    const json_t *graphs = json_object_get(request, "graphs");
    g_autoptr(GHashTable) conducts = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)conduct_free);
    size_t count = 0;
    EACH_ITEM (samples, graphs)
        count += totals_count(problem, samples);
    if (!reserve_totals(problem, count, error))
        return NULL;
    problem_set_guards(problem, GUARD_POSITIVE);
    for (;;) {
        processor_clear(processor, (Totals *)problem->totals.data, count);
        json_auto_t *timings = take_samples(problem, request, error);
        if (!timings)
            return NULL;
        // On damaged inputs, the innocent are wrong too.
        g_autofree char *damage = damage_find(processor, problem->buffers);
        const bool again = !damage && review_samples(problem, graphs, count, conducts);
        if (!processor_ok(processor, error))
            return NULL;
        if (!again)
            return json_pack("{sO so so}", "graphs", timings, "damage", json_text(damage), "wrong",
                             wrong_points(conducts));
    }
}
