// Verdicts and histories for programs.
#include "results/gate/print.h"
#include "results/gate/tally.h"
#include "results/json.h"

#include <jansson.h>
#include <math.h>

static json_t *time_us(double time_ns)
{
    return number_or_null(time_ns / 1000);
}

// Prints and releases the value.
static void put(const char *before, json_t *value, FILE *out)
{
    g_autofree char *text = json_dumps(value, JSON_REAL_PRECISION(10));
    fprintf(out, "%s%s", before, text);
    json_decref(value);
}

// Lists are printed an item at a time, since the whole of a long one would take much memory.
static void put_item(guint index, json_t *value, FILE *out)
{
    put(index ? ",\n  " : "\n  ", value, out);
}

static json_t *tally_json(const Run *run)
{
    const Tally tally = tally_of(run);
    json_t *counts = json_object(), *notes = json_array();
    for (size_t i = 0; i < VERDICT_COUNT; i++)
        json_object_set_new(counts, verdict_names[i], json_integer(tally.counts[i]));
    json_object_set_new(counts, "accepted", json_integer(tally.accepted));
    for (guint i = 0; i < run->notes->len; i++)
        json_array_append_new(notes, json_string(g_ptr_array_index(run->notes, i)));
    return json_pack("{s:s?, s:s?, s:s, s:i, s:o, s:o, s:o}", "suite", run->name, "baseline", run->baseline, "outcome",
                     tally_outcome(&tally), "exit_code", tally.code, "counts", counts, "geometric_mean",
                     number_or_null(tally.ratio), "notes", notes);
}

static json_t *comparison_json(const Comparison *comparison)
{
    const Point *known = comparison->point ? comparison->point : comparison->base;
    return json_pack("{s:s?, s:s?, s:s?, s:s, s:b, s:o, s:o, s:o, s:o, s:o, s:o, s:s?}", "name", comparison->name,
                     "bench", known ? known->bench : NULL, "variant", known ? known->variant : NULL, "verdict",
                     verdict_names[comparison->verdict], "accepted", comparison->accepted, "base_time_us",
                     time_us(comparison->base_time_ns), "time_us",
                     time_us(comparison->point ? comparison->point->time_ns.value : NAN), "ratio",
                     number_or_null(comparison->ratio.value), "ratio_low", number_or_null(comparison->ratio.low),
                     "ratio_high", number_or_null(comparison->ratio.high), "threshold",
                     number_or_null(comparison->threshold), "why", comparison->why);
}

void verdict_print_json(const Run *run, FILE *out)
{
    g_autoptr(GPtrArray) sorted = comparisons_worst_first(run);
    put("{\"gate\": ", tally_json(run), out);
    fputs(",\n \"points\": [", out);
    for (guint i = 0; i < sorted->len; i++)
        put_item(i, comparison_json(g_ptr_array_index(sorted, i)), out);
    fputs("]}\n", out);
}

static json_t *trend_json(const History *history, const Trend *trend)
{
    json_t *times = json_array(), *steps = json_array();
    for (guint i = 0; i < trend->readings->len; i++) {
        const Reading *reading = &g_array_index(trend->readings, Reading, i);
        json_array_append_new(times, json_pack("{s:i, s:o}", "run", (int)reading->run, "time_us",
                                               time_us(reading->point->time_ns.value)));
    }
    for (guint i = 0; i < trend->shifts->len; i++) {
        const Shift *shift = &g_array_index(trend->shifts, Shift, i);
        const guint index = g_array_index(trend->readings, Reading, shift->reading).run;
        const Run *run = g_ptr_array_index(history->runs, index);
        json_array_append_new(steps, json_pack("{s:i, s:s?, s:o, s:s?}", "run", (int)index, "commit", run->git_commit,
                                               "ratio", number_or_null(shift->ratio), "why", shift->why));
    }
    return json_pack("{s:s, s:s, s:s, s:o, s:o, s:o}", "name", trend->name, "gpu", trend->gpu, "verdict",
                     verdict_names[trend->verdict], "ratio", number_or_null(trend->ratio), "times", times, "steps",
                     steps);
}

void history_print_json(const History *history, FILE *out)
{
    fputs("{\"runs\": [", out);
    for (guint i = 0; i < history->runs->len; i++) {
        const Run *run = g_ptr_array_index(history->runs, i);
        put_item(i,
                 json_pack("{s:s?, s:s?, s:s?, s:b}", "suite", run->name, "started", run->started, "commit",
                           run->git_commit, "dirty", run->git_dirty),
                 out);
    }
    fputs("],\n \"points\": [", out);
    for (guint i = 0; i < history->trends->len; i++)
        put_item(i, trend_json(history, g_ptr_array_index(history->trends, i)), out);
    fputs("]}\n", out);
}
