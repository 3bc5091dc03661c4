#include "bench/measure/measure.h"

#include "bench/measure/metrics.h"
#include "bench/measure/timing.h"

static void tell(const Measurement *measurement, const char *stage, size_t done)
{
    measurement->monitor->progress(measurement->monitor, stage, done, measurement->side.run->points->len);
}

static bool wants_timings_only(const Measurement *measurement)
{
    const char *const *metrics = measurement->metrics;
    return metrics && g_strv_equal(metrics, (const char *const[]){"none", NULL}) &&
           !(measurement->gated_metrics && *measurement->gated_metrics);
}

bool measure_run(const Measurement *measurement, Worker *worker, GError **error)
{
    Run *run = measurement->side.run;
    Device facts = {0};
    if (!worker_device(worker, run, &facts, error))
        return false;
    const guint device = run->devices->len;
    g_array_append_val(run->devices, facts);
    g_autoptr(GPtrArray) problems = run_problems(run);
    g_autoptr(GHashTable) paired = g_hash_table_new(NULL, NULL);

    size_t done = 0;
    tell(measurement, "measuring", done);
    for (guint i = 0; i < problems->len; i++) {
        const GPtrArray *points = g_ptr_array_index(problems, i);
        if (!timing_measure(measurement, worker, device, points, paired, error))
            return false;
        tell(measurement, "measuring", done += points->len);
    }
    if (wants_timings_only(measurement))
        return true;

    // CUPTI instruments the context, so it waits until all has been timed.
    Refusals refusals = {0};
    tell(measurement, "counting", done = 0);
    for (guint i = 0; i < problems->len && !worker_stopped(worker, NULL); i++) {
        const GPtrArray *points = g_ptr_array_index(problems, i);
        metrics_measure(measurement, worker, device, points, paired, &refusals);
        tell(measurement, "counting", done += points->len);
    }
    if (refusals.error)
        g_propagate_error(error, refusals.error);
    return !refusals.error && !worker_stopped(worker, error);
}
