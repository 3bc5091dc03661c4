// Each GPU has a thread that takes problems from one queue. A thread holds the lock but while it waits for its worker.
#include "bench/measure/measure.h"

#include "bench/measure/metrics.h"
#include "bench/measure/timing.h"

enum { TURN_INTERVAL_US = 50000 };

typedef enum { STAGE_TIMING, STAGE_COUNTING, STAGE_DONE } Stage;

typedef struct {
    const Measurement *measurement;
    GMutex lock;
    GCond stage_changed;
    Stage stage;
    GPtrArray *problems;
    guint next, finished; // Problems, in this stage.
    size_t done;          // Points, in this stage.
    GError *error;
} Queue;

typedef struct {
    Station station;
    Queue *queue;
    size_t done; // Of its current problem's points.
    GThread *thread;
} Lane;

static void tell(const Queue *queue)
{
    Monitor *monitor = queue->measurement->monitor;
    monitor->progress(monitor, queue->stage == STAGE_TIMING ? "measuring" : "counting", queue->done,
                      queue->measurement->side.run->points->len);
}

static void advance(Station *station, size_t done)
{
    Lane *lane = (Lane *)station;
    lane->queue->done += MAX(done, lane->done) - lane->done;
    lane->done = MAX(done, lane->done);
    tell(lane->queue);
}

static bool wants_timings_only(const Measurement *measurement)
{
    const char *const *metrics = measurement->metrics;
    return metrics && g_strv_equal(metrics, (const char *const[]){"none", NULL}) &&
           !(measurement->gated_metrics && *measurement->gated_metrics);
}

// CUPTI instruments a context, so counting waits until all has been timed.
static void end_stage(Queue *queue)
{
    const bool counting = queue->stage == STAGE_TIMING && !queue->error && !wants_timings_only(queue->measurement);
    queue->stage = counting ? STAGE_COUNTING : STAGE_DONE;
    queue->next = queue->finished = 0;
    queue->done = 0;
    if (counting)
        tell(queue);
    g_cond_broadcast(&queue->stage_changed);
}

static void take_problem(Lane *lane)
{
    Queue *queue = lane->queue;
    const GPtrArray *points = g_ptr_array_index(queue->problems, queue->next++);
    g_autoptr(GError) error = NULL;
    lane->done = 0;
    if (queue->stage == STAGE_TIMING)
        timing_measure(&lane->station, points, &error);
    else
        metrics_measure(&lane->station, points);
    if (!error)
        advance(&lane->station, points->len);
    else if (!queue->error)
        queue->error = g_steal_pointer(&error);
    queue->finished++;
}

static gpointer work(gpointer data)
{
    Lane *lane = data;
    Queue *queue = lane->queue;
    Worker *worker = lane->station.worker;
    g_mutex_lock(&queue->lock);
    worker_set_lock(worker, &queue->lock);
    while (queue->stage != STAGE_DONE) {
        const bool more = !queue->error && !worker_stopped(worker, &queue->error) && queue->next < queue->problems->len;
        if (more && worker_take_turn(worker)) {
            take_problem(lane);
        } else if (!more && queue->finished == queue->next) {
            end_stage(queue);
        } else {
            if (more && !queue->next)
                queue->measurement->monitor->progress(queue->measurement->monitor,
                                                      "waiting for a GPU that another cubench has", 0, 1);
            g_cond_wait_until(&queue->stage_changed, &queue->lock, g_get_monotonic_time() + TURN_INTERVAL_US);
        }
    }
    worker_set_lock(worker, NULL);
    g_mutex_unlock(&queue->lock);
    return NULL;
}

// The index of the worker's GPU among the run's devices, to which it is added if it is new.
static bool find_device(Worker *worker, Run *run, guint *index, GError **error)
{
    Device device = {0};
    if (!worker_device(worker, run, &device, error))
        return false;
    for (*index = 0; *index < run->devices->len; ++*index)
        if (!g_strcmp0(g_array_index(run->devices, Device, *index).uuid, device.uuid))
            return true;
    g_array_append_val(run->devices, device);
    return true;
}

bool measure_run(const Measurement *measurement, Crew *crew, GError **error)
{
    Run *run = measurement->side.run;
    const GPtrArray *workers = crew_workers(crew);
    g_autoptr(GPtrArray) problems = measurement->problems ? g_ptr_array_ref(measurement->problems) : run_problems(run);
    Queue queue = {.measurement = measurement, .problems = problems};
    g_autofree Lane *lanes = g_new(Lane, workers->len);
    for (guint i = 0; i < workers->len; i++) {
        lanes[i] = (Lane){{measurement, g_ptr_array_index(workers, i), .advance = advance}, .queue = &queue};
        if (!find_device(lanes[i].station.worker, run, &lanes[i].station.device, error))
            return false;
    }

    g_mutex_init(&queue.lock);
    g_cond_init(&queue.stage_changed);
    for (guint i = 1; i < workers->len; i++)
        lanes[i].thread = g_thread_new("gpu", work, &lanes[i]);
    work(&lanes[0]);
    for (guint i = 1; i < workers->len; i++)
        g_thread_join(lanes[i].thread);
    g_cond_clear(&queue.stage_changed);
    g_mutex_clear(&queue.lock);

    for (guint i = 0; i < workers->len; i++) {
        if (!queue.error)
            queue.error = g_steal_pointer(&lanes[i].station.refusals.error);
        g_clear_error(&lanes[i].station.refusals.error);
    }
    if (queue.error)
        g_propagate_error(error, queue.error);
    return !queue.error;
}
