#include "bench/measure/timing.h"

#include "bench/check/tolerance.h"
#include "bench/measure/checks.h"
#include "bench/measure/describe.h"
#include "bench/measure/rounds.h"
#include "results/gate/gate.h"

#include <math.h>

enum { SCREENED_TOGETHER = 32 };

static void call_changed(Run *run, Comparison *comparison, const char *why)
{
    comparison->verdict = VERDICT_CHANGED;
    comparison->why = run_text(run, why);
}

static bool is_looser(const JobBuffer *before, const JobBuffer *after)
{
    return !before->tolerance.any &&
           (tolerance_is_looser(before->scalar, before->tolerance, after->tolerance) ||
            (after->expect == EXPECT_SUM && before->expect != EXPECT_SUM) || (after->unordered && !before->unordered) ||
            (after->length && g_strcmp0(after->length, before->length) != 0));
}

// The name of an output that the new job would pass with an answer that the baseline's would not, or NULL.
static const char *loosened_output(const Job *base, const Job *now)
{
    for (guint i = 0; i < base->buffers->len; i++) {
        for (guint j = 0; j < now->buffers->len; j++) {
            const JobBuffer *before = &g_array_index(base->buffers, JobBuffer, i);
            const JobBuffer *after = &g_array_index(now->buffers, JobBuffer, j);
            if (is_output(before) && g_str_equal(before->name, after->name) && is_looser(before, after))
                return after->name;
        }
    }
    return NULL;
}

// Gives a point its baseline as a rival, unless there is no need or no way to time them together.
static void pair_up(Problem *problem, Rival *rival)
{
    const Measurement *measurement = problem->station->measurement;
    Comparison *comparison = rival->point->comparison;
    Point *base = comparison ? comparison->base : NULL;
    if (!base || !base->build || base->build->status != STATUS_BUILT)
        return;
    const Status stored = base->status;
    const char *loosened = NULL;
    base->status = STATUS_BUILT;
    g_autoptr(Job) job = job_new(measurement->base.suite, measurement->base.run, base, problem_device(problem));
    if (!job) {
        g_array_set_size(base->samples, 0);
        problem_add_base(problem, rival, NULL);
    } else if (rival->job && g_strcmp0(base->data_key, rival->point->data_key) != 0) {
        base->status = stored;
        call_changed(rival->run, comparison, "its buffers differ from the baseline's in type, count or contents");
    } else if (rival->job && !measurement->measure_all && gate_identical(rival->point, base)) {
        base->status = stored;
        comparison->verdict = VERDICT_SAME;
    } else if (rival->job && (loosened = loosened_output(job, rival->job)) && !gate_identical(rival->point, base)) {
        base->status = stored;
        call_changed(rival->run, comparison,
                     run_printf(rival->run, "'%s' is checked more loosely than in the baseline", loosened));
    } else {
        point_reset(base);
        problem_add_base(problem, rival, g_steal_pointer(&job));
    }
}

static void forget_samples(Point *point)
{
    g_array_set_size(point->samples, 0);
    point->time_ns = (Estimate){NAN, NAN, NAN};
    point->disturbance = NULL;
}

static void fail_all(const Problem *problem, const GPtrArray *rivals, const GError *fault, const char *place)
{
    EACH_RIVAL (rival, rivals)
        if (problem_has_in_play(problem, rival))
            rival_fail(rival, (Status)fault->code, "%s: %s", place, fault->message);
}

// Its code would end one worker after another, so the other points of its build are not tried either.
static void spare_graphs(const Problem *problem, const Rival *culprit)
{
    EACH_RIVAL (rival, problem->rivals)
        rival->in_stream |= rival->point->build == culprit->point->build;
    run_note(problem_run(problem),
             "%s: its own error checks stop the call inside a graph, so it is timed in a stream; what they printed "
             "about stream capture does no harm",
             culprit->point->bench);
}

// Makes a fault cost the points that caused it. One that no point caused is forgiven once, and so is one on data
// that was perturbed for a check.
static void blame(Problem *problem, const GError *fault, bool *forgiven)
{
    const uint64_t mark = worker_fault_mark(problem->station->worker);
    g_autoptr(GPtrArray) at_stake = g_steal_pointer(&problem->at_stake);
    Rival *marked = mark_point(mark) < problem->rivals->len ? problem->rivals->pdata[mark_point(mark)] : NULL;
    const Activity activity = mark_activity(mark);
    bool *fragile = activity == ACTIVITY_TRUTH ? &problem->fragile_truth : marked ? &marked->fragile : NULL;
    if (mark & MARK_PERTURBED && activity != ACTIVITY_OWN && fragile && !*fragile)
        *fragile = true;
    else if (activity == ACTIVITY_TRUTH)
        fail_all(problem, at_stake ? at_stake : problem->rivals, fault,
                 at_stake ? "in its 'expect' or 'reference'" : "in an 'each' fill");
    else if (activity == ACTIVITY_CAPTURE && marked && !marked->in_stream)
        spare_graphs(problem, marked);
    else if (activity != ACTIVITY_OWN && marked && problem_has_in_play(problem, marked))
        rival_fail(marked, (Status)fault->code, "%s", fault->message);
    else if (*forgiven)
        fail_all(problem, problem->rivals, fault, "between launches");
    else
        *forgiven = true;
}

static bool has_rivals_in_play(const Problem *problem)
{
    g_autoptr(GPtrArray) rivals = problem_in_play(problem);
    return rivals->len;
}

// A rival that proves wrong after a race must not have put others out of it.
static bool pruned_by_a_failure(const GPtrArray *starters)
{
    bool pruned = false;
    bool failed = false;
    EACH_RIVAL (rival, starters) {
        pruned |= rival->point->status == STATUS_PRUNED;
        failed |= point_failed(rival->point);
    }
    return pruned && failed;
}

static bool try_rivals(Problem *problem, GError **error)
{
    problem->spoilt = false;
    if (!problem_open(problem, error) || !check_before(problem, error))
        return false;
    g_autoptr(GPtrArray) starters = problem_in_play(problem);
    if (!rounds_take(problem, error) || (!problem->spoilt && !check_after(problem, error)))
        return false;
    problem->spoilt |= pruned_by_a_failure(starters);
    return true;
}

static bool screen_some(Problem *problem, Rival *const *rivals, guint count, GError **error)
{
    Station *station = problem->station;
    g_autoptr(GPtrArray) points = g_ptr_array_new();
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(points, rivals[i]->point);
    g_autoptr(Problem) few = problem_new(station, points, STATUS_BUILT);
    few->fragile_truth = problem->fragile_truth;
    EACH_RIVAL (rival, few->rivals) {
        rival->in_stream = rivals[rival->id]->in_stream;
        rival->fragile = rivals[rival->id]->fragile;
    }
    for (bool forgiven = false; has_rivals_in_play(few);) {
        g_autoptr(GError) trouble = NULL;
        if (problem_open(few, &trouble) && check_apart(few, &trouble))
            break;
        if (trouble->domain != WORKER_FAULT) {
            g_propagate_error(error, g_steal_pointer(&trouble));
            return false;
        }
        blame(few, trouble, &forgiven);
    }
    problem->fragile_truth = few->fragile_truth;
    EACH_RIVAL (rival, few->rivals) {
        rivals[rival->id]->in_stream = rival->in_stream;
        rivals[rival->id]->fragile = rival->fragile;
    }
    station->advance(station, 0);
    return true;
}

// A fault costs the opening and checking of all rivals again. So the faulty of a large problem are sought among a few
// at a time.
static bool screen(Problem *problem, GError **error)
{
    g_autoptr(GPtrArray) rivals = g_ptr_array_new();
    EACH_RIVAL (rival, problem->rivals)
        if (!rival->is_base && problem_has_in_play(problem, rival))
            g_ptr_array_add(rivals, rival);
    for (guint i = 0; rivals->len > SCREENED_TOGETHER && i < rivals->len; i += SCREENED_TOGETHER)
        if (!screen_some(problem, (Rival *const *)rivals->pdata + i, MIN(SCREENED_TOGETHER, rivals->len - i), error))
            return false;
    return true;
}

// Rivals are timed together, so when one spoils the rounds, the rest start again.
static bool measure_rivals(Problem *problem, GError **error)
{
    guint faults = 0;
    for (bool forgiven = false; has_rivals_in_play(problem);) {
        g_autoptr(GError) trouble = NULL;
        if (try_rivals(problem, &trouble) && !problem->spoilt)
            return true;
        if (trouble && trouble->domain != WORKER_FAULT) {
            g_propagate_error(error, g_steal_pointer(&trouble));
            return false;
        }
        EACH_RIVAL (rival, problem->rivals) {
            forget_samples(rival->point);
            if (rival->point->status == STATUS_PRUNED)
                rival->point->status = STATUS_BUILT;
            if (rival->is_base)
                rival->partner->point->comparison->verdict = VERDICT_UNDECIDED;
        }
        if (trouble)
            blame(problem, trouble, &forgiven);
        if (trouble && ++faults == 2 && !screen(problem, error))
            return false;
    }
    return true;
}

// The peak that applies is that of the widest floats among the outputs. Narrower ones may use tensor cores.
static double peak_flops_of(const Job *job, const Device *device)
{
    Scalar widest = SCALAR_BOOL;
    Scalar narrowest = SCALAR_DOUBLE;
    for (guint i = 0; i < job->buffers->len; i++) {
        const JobBuffer *buffer = &g_array_index(job->buffers, JobBuffer, i);
        if (is_output(buffer))
            widest = MAX(widest, buffer->scalar);
        if (scalar_is_float(buffer->scalar))
            narrowest = MIN(narrowest, buffer->scalar);
    }
    if (narrowest < SCALAR_FLOAT || widest < SCALAR_FLOAT)
        return NAN;
    return widest == SCALAR_DOUBLE ? device->peak_fp64_flops : device->peak_fp32_flops;
}

static void conclude_point(const Problem *problem, Rival *rival)
{
    Point *point = rival->point;
    if ((point->status != STATUS_BUILT && point->status != STATUS_PRUNED) || !point->samples->len) {
        forget_samples(point);
        g_array_set_size(point->answers, 0);
        if (point->status != STATUS_WRONG)
            point->error_max = point->error_mean = NAN;
        return;
    }
    if (point->status == STATUS_BUILT)
        point->status = STATUS_OK;
    point->timed = problem->in_stream ? TIMED_STREAM : TIMED_GRAPH;
    point->peak_flops = peak_flops_of(rival->job, problem_device(problem));
}

static void conclude_baseline(const Rival *base)
{
    const Point *point = base->partner->point;
    if (point->status != STATUS_OK || base->point->status == STATUS_OK)
        return;
    g_autofree char *why =
        g_strdup_printf("the baseline is %s here: %s", status_names[base->point->status], base->point->reason);
    call_changed(base->partner->run, point->comparison, why);
}

bool timing_measure(Station *station, const GPtrArray *points, GError **error)
{
    g_autoptr(Problem) problem = problem_new(station, points, STATUS_BUILT);
    for (guint i = 0, count = problem->rivals->len; i < count; i++) {
        Rival *rival = g_ptr_array_index(problem->rivals, i);
        // An interrupted run's samples are added to, but only on the GPU that they came from.
        if (rival->point->device != station->device)
            forget_samples(rival->point);
        rival->point->device = station->device;
        pair_up(problem, rival);
    }
    if (!measure_rivals(problem, error))
        return false;
    EACH_RIVAL (rival, problem->rivals)
        conclude_point(problem, rival);
    EACH_RIVAL (rival, problem->rivals) {
        const Comparison *comparison = rival->is_base ? NULL : rival->point->comparison;
        // What identical code cannot do here, a baseline that has never run could not either.
        if (comparison && !rival->partner && comparison->verdict == VERDICT_SAME &&
            rival->point->status == STATUS_INFEASIBLE && comparison->base->status == STATUS_BUILT)
            comparison->base->status = STATUS_INFEASIBLE;
        if (rival->is_base)
            conclude_baseline(rival);
    }
    return true;
}
