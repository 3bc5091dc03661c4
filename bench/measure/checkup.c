#include "bench/measure/checkup.h"

static const volatile sig_atomic_t never;

typedef struct {
    Worker *worker;
    Checkup *checkup;
    json_t *sighting; // What NVML sees.
    GThread *thread;
} Trial;

static void checkup_release(Checkup *checkup)
{
    g_clear_error(&checkup->unusable);
    g_clear_error(&checkup->no_counters);
}

// With no points, each request touches the GPU through the worker's own kernels alone.
static gpointer try_gpu(gpointer data)
{
    Trial *trial = data;
    Checkup *checkup = trial->checkup;
    trial->sighting = worker_ask(trial->worker, json_pack("{ss}", "request", "time"), NULL, &checkup->unusable);
    if (trial->sighting)
        json_decref(worker_ask(trial->worker, json_pack("{ss s[s]}", "request", "count", "metrics", "overview"), NULL,
                               &checkup->no_counters));
    return NULL;
}

static void start_trial(Trial *trial, Run *run)
{
    Checkup *checkup = trial->checkup;
    if (!trial->worker || !worker_device(trial->worker, run, &checkup->device, &checkup->unusable))
        return;
    checkup->busy = !worker_take_turn(trial->worker);
    if (!checkup->busy)
        trial->thread = g_thread_new("gpu", try_gpu, trial);
}

static void finish_trial(Trial *trial, Run *run)
{
    if (trial->thread)
        g_thread_join(trial->thread);
    trial->checkup->device.driver = run_text(run, member_text(trial->sighting, "driver"));
    trial->checkup->other_processes = member_integer(trial->sighting, "other_processes");
    json_decref(trial->sighting);
    g_clear_pointer(&trial->worker, worker_free);
}

GArray *checkup_gpus(Run *run, GError **error)
{
    g_autoptr(Worker) first = worker_start(0, NULL, &never, error);
    Device device = {0};
    if (!first || !worker_device(first, run, &device, error))
        return NULL;
    const int count = worker_device_count(first);
    GArray *checkups = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Checkup)), (guint)count);
    g_array_set_clear_func(checkups, (GDestroyNotify)checkup_release);
    g_autofree Trial *trials = g_new0(Trial, checkups->len);
    for (int i = 0; i < count; i++) {
        trials[i].checkup = &g_array_index(checkups, Checkup, i);
        trials[i].worker = i ? worker_start(i, NULL, &never, &trials[i].checkup->unusable) : g_steal_pointer(&first);
    }
    for (int i = 0; i < count; i++)
        start_trial(&trials[i], run);
    for (int i = 0; i < count; i++)
        finish_trial(&trials[i], run);
    return checkups;
}
