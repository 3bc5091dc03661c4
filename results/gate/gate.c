// Matches the points of two runs, and settles what needs no statistics.
#include "results/gate/judge.h"
#include "results/occupancy.h"
#include "results/summary.h"

#include <math.h>

typedef enum { MODE_PAIRED, MODE_STORED, MODE_STATIC } Mode;

typedef struct {
    Run *run;
    const Run *base;
    Mode mode;
    bool measure_all;
} Gate;

static Comparison *add_comparison(Run *run, Point *point, Point *base, Verdict verdict)
{
    Comparison *comparison = run_add_comparison(run);
    g_autofree char *name = point_name(point ? point : base);
    comparison->name = run_text(run, name);
    comparison->point = point;
    comparison->base = base;
    comparison->verdict = verdict;
    if (point)
        point->comparison = comparison;
    return comparison;
}

// Identical pairs are timed only on request, so they have a half of the risk to themselves. That way they do not widen
// the intervals of the few that changed. Shards split the risk evenly.
static void share_risk(const Run *run)
{
    guint counts[2] = {0};
    for (guint i = 0; i < run->comparisons->len; i++) {
        const Comparison *comparison = g_ptr_array_index(run->comparisons, i);
        if (comparison->base)
            counts[gate_identical(comparison->point, comparison->base)]++;
    }
    for (guint i = 0; i < run->comparisons->len; i++) {
        Comparison *comparison = g_ptr_array_index(run->comparisons, i);
        if (comparison->base)
            comparison->risk = SUITE_RISK / 2 / (double)MAX(run->shard.count, 1) /
                               counts[gate_identical(comparison->point, comparison->base)];
    }
}

void gate_begin(Run *run, Run *base, const GateOptions *options)
{
    g_autoptr(GHashTable) by_key = run_points_by_key(base);
    g_ptr_array_set_size(run->comparisons, 0);
    for (guint i = 0; i < run->points->len; i++) {
        Point *point = g_ptr_array_index(run->points, i);
        g_autofree char *key = point_key(point);
        Point *match = g_hash_table_lookup(by_key, key);
        Comparison *comparison = add_comparison(run, point, match, match ? VERDICT_UNDECIDED : VERDICT_NEW);
        comparison->threshold = pair_threshold(match ? match : point, point, options->threshold);
    }
    share_risk(run);
}

static void add_missing(const Gate *gate)
{
    g_autoptr(GHashTable) matched = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < gate->run->comparisons->len; i++)
        g_hash_table_add(matched, ((Comparison *)g_ptr_array_index(gate->run->comparisons, i))->base);
    for (guint i = 0; i < gate->base->points->len; i++) {
        Point *base = g_ptr_array_index(gate->base->points, i);
        if (g_hash_table_contains(matched, base))
            continue;
        Comparison *comparison = add_comparison(gate->run, NULL, base, VERDICT_MISSING);
        comparison->why = run_text(gate->run, "only the baseline has it");
        comparison->base_time_ns = base->time_ns.value;
    }
}

// The static gate may have one side that met a GPU and one that did not, so it heeds only what the compiler refused.
static bool is_infeasible(const Gate *gate, const Point *point)
{
    return point->status == STATUS_INFEASIBLE &&
           (gate->mode != MODE_STATIC || !point->build || point->build->status == STATUS_INFEASIBLE);
}

static void blame_status(Run *run, Comparison *comparison, Verdict verdict, const char *whose, const Point *point)
{
    comparison->verdict = verdict;
    comparison->why = run_printf(run, "%s%s%s%s", whose, status_names[point->status], point->reason ? ": " : "",
                                 point->reason ? point->reason : "");
}

// Marks the points that failed, and drops those that are infeasible on both sides.
static void settle_failures(const Gate *gate)
{
    GPtrArray *comparisons = gate->run->comparisons;
    g_autoptr(GHashTable) feasible = run_feasible_benches(gate->run);
    guint kept = 0;
    for (guint i = 0; i < comparisons->len; i++) {
        Comparison *comparison = g_ptr_array_index(comparisons, i);
        Point *point = comparison->point;
        const Point *base = comparison->base;
        const bool infeasible = point && base && is_infeasible(gate, point);
        const bool failed = point && (point_failed(point) ||
                                      (!gate->run->shard.count && !g_hash_table_contains(feasible, point->bench)));
        if (infeasible && !failed && base->status == STATUS_INFEASIBLE) {
            point->comparison = NULL;
            continue;
        }
        if (failed || infeasible)
            blame_status(gate->run, comparison, VERDICT_FAILED, "", point);
        comparisons->pdata[i] = comparisons->pdata[kept];
        comparisons->pdata[kept++] = comparison;
    }
    g_ptr_array_set_size(comparisons, (gint)kept);
}

// What the looks left open.
static Judgement conclude_paired(const Comparison *comparison)
{
    const char *mismatch = pair_mismatch(comparison->base, comparison->point);
    if (mismatch)
        return judgement_of(VERDICT_CHANGED, "%s", mismatch);
    if (!point_has_time(comparison->point))
        return judgement_of(VERDICT_UNDECIDED, "it was not timed");
    Judgement judgement = {comparison->verdict, comparison->ratio, NULL};
    if (comparison->verdict == VERDICT_UNDECIDED)
        judgement.why = g_strdup_printf("no verdict after %u rounds; raise 'max_time' or the threshold",
                                        comparison->base_samples->len);
    return judgement;
}

static Judgement judge(const Gate *gate, const Comparison *comparison)
{
    if (gate->mode == MODE_PAIRED)
        return conclude_paired(comparison);
    if (gate->mode == MODE_STATIC)
        return judge_static(comparison->base, comparison->point);
    return judge_stored((Side){gate->base, comparison->base}, (Side){gate->run, comparison->point},
                        comparison->threshold, comparison->risk, gate->measure_all);
}

// Settles a pair whose new side did not fail. Returns whether the two sides' figures can be compared.
static bool settle_pair(const Gate *gate, Comparison *comparison)
{
    const Point *base = comparison->base, *point = comparison->point;
    // Identical code that was not paired passed its check today, whatever the baseline's file says of it.
    const bool unpaired = comparison->verdict == VERDICT_SAME && isnan(comparison->ratio.value);
    if (!unpaired && (point_failed(base) || is_infeasible(gate, base))) {
        blame_status(gate->run, comparison, VERDICT_CHANGED, "in the baseline, ", base);
        return false;
    }
    const Judgement judgement = judge(gate, comparison);
    g_autofree char *why = judgement.why;
    comparison->verdict = judgement.verdict;
    comparison->ratio = judgement.ratio;
    comparison_explain(gate->run, comparison, why);

    const bool stored = gate->mode == MODE_STORED;
    const Device *before = stored ? point_device(gate->base, base) : NULL;
    const Device *after = stored ? point_device(gate->run, point) : NULL;
    if (stored)
        comparison->base_time_ns = base->time_ns.value;
    if (before && after && g_strcmp0(before->name, after->name) != 0) {
        run_note(gate->run, "the GPU models differ (%s, then %s), so the ratios decide nothing",
                 before->name ? before->name : "unknown", after->name ? after->name : "unknown");
        return false;
    }
    if (comparison->verdict == VERDICT_SAME && (unpaired || gate_identical(point, base))) {
        comparison->why = run_text(gate->run, WHY_IDENTICAL);
        return false;
    }
    g_autofree char *changes = why_changed(base, point, before, after);
    comparison_explain(gate->run, comparison, changes);
    return comparison->verdict != VERDICT_CHANGED;
}

static void settle(const Gate *gate, const GateOptions *options)
{
    add_missing(gate);
    settle_failures(gate);
    g_autoptr(GPtrArray) comparable = g_ptr_array_new();
    for (guint i = 0; i < gate->run->comparisons->len; i++) {
        Comparison *comparison = g_ptr_array_index(gate->run->comparisons, i);
        const bool open = comparison->verdict != VERDICT_FAILED && comparison->verdict != VERDICT_CHANGED;
        if (open && comparison->point && comparison->base && settle_pair(gate, comparison))
            g_ptr_array_add(comparable, comparison);
    }
    rules_gate_metrics(gate->run, comparable, options);
    for (guint i = 0; i < gate->run->comparisons->len; i++)
        judge_accuracy(gate->run, g_ptr_array_index(gate->run->comparisons, i));
    rules_accept(gate->run, options);
}

void gate_finish(Run *run, const Run *base, const GateOptions *options)
{
    settle(&(Gate){run, base, MODE_PAIRED, false}, options);
}

static bool was_measured(const Run *run)
{
    for (guint i = 0; i < run->points->len; i++) {
        const Status status = ((const Point *)g_ptr_array_index(run->points, i))->status;
        if (status != STATUS_BUILT && status != STATUS_BUILD_FAILED && status != STATUS_INFEASIBLE)
            return true;
    }
    // One that was interrupted before its first time has met a GPU all the same.
    return run->devices->len;
}

void gate_compare(Run *run, Run *base, const GateOptions *options, bool measure_all)
{
    const Mode mode = was_measured(run) && was_measured(base) ? MODE_STORED : MODE_STATIC;
    g_ptr_array_set_size(run->notes, 0);
    if (mode == MODE_STATIC)
        run_note(run, "the static gate judged spills, stack and occupancy, since %s no times",
                 was_measured(run)    ? "the baseline has"
                 : was_measured(base) ? "the new file has"
                                      : "the files have");
    run_set_occupancy(run);
    run_set_occupancy(base);
    gate_begin(run, base, options);
    settle(&(Gate){run, base, mode, measure_all}, options);
}
