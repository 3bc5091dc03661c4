// Verdicts on points that were timed in separate runs.
#include "results/gate/judge.h"
#include "results/occupancy.h"
#include "results/stats.h"
#include "results/summary.h"

#include <math.h>

// Standard deviations of the difference between two runs of the same code, as seen on H100s.
static const double DRIFT_ON_ONE_GPU = 0.005, DRIFT_BETWEEN_GPUS = 0.012, DRIFT_NS = 50;

// The SM clock wanders this far from run to run under the same nominal frequency.
static const double CLOCK_WANDER = 0.01;

static double relative_drift(bool same_gpu)
{
    return same_gpu ? DRIFT_ON_ONE_GPU : DRIFT_BETWEEN_GPUS;
}

double stored_drift(bool same_gpu, double time_ns)
{
    return hypot(relative_drift(same_gpu), DRIFT_NS / fmax(time_ns, LEAST_CHANGE_NS));
}

bool sides_share_gpu(Side base, Side new)
{
    const Device *before = point_device(base.run, base.point), *after = point_device(new.run, new.point);
    return before && after && before->uuid && g_strcmp0(before->uuid, after->uuid) == 0;
}

static Mean log_time(Side side)
{
    const GArray *samples = side.point->samples;
    g_autofree double *times_ns = samples_times_ns(samples);
    const Mean mean = mean_of(times_ns, samples->len, side_tick_ns(side));
    const double time_ns = fmax(side.point->time_ns.value, LEAST_CHANGE_NS);
    return (Mean){log(time_ns), mean.error / time_ns, mean.freedom};
}

static double clock_hz(Side side)
{
    const GArray *samples = side.point->samples;
    g_autofree double *clocks = g_new(double, samples->len);
    size_t count = 0;
    for (guint i = 0; i < samples->len; i++) {
        clocks[count] = g_array_index(side.run->rounds, Round, g_array_index(samples, Sample, i).round).sm_clock_hz;
        count += clocks[count] > 0;
    }
    return count ? median_of(clocks, count) : NAN;
}

static Judgement judge_times(Side base, Side new, double threshold, double risk)
{
    Mean before = log_time(base);
    const double base_ns = exp(before.value);
    before.value = -before.value;
    const Mean change = mean_sum(log_time(new), before);
    const bool same_gpu = sides_share_gpu(base, new);
    const Mean drift = {0, stored_drift(same_gpu, base_ns), INFINITY};
    const Estimate interval = mean_interval(mean_sum(change, drift), risk / 2);

    // A kernel's time follows the SM clock wholly, or not at all, or anything between.
    const double slowing = log(clock_hz(base) / clock_hz(new));
    const double excuse = fmax(slowing, 0), flattery = fmax(-slowing, 0);
    Judgement judgement = {
        VERDICT_UNDECIDED, {exp(change.value), exp(interval.low - excuse), exp(interval.high + flattery)}, NULL};

    // No interval that holds the drift could rule out 2% for a whole suite, so the drift moves the threshold as well,
    // and `same` asks only that the samples themselves be precise.
    const double allowance = relative_drift(same_gpu) + 2 * DRIFT_NS / base_ns;
    const double margin = least_change(threshold, base_ns) + allowance;
    const double suspected = expm1(change.value + flattery - fmin(excuse + flattery, CLOCK_WANDER));
    const double imprecision = student_quantile(0.025, change.freedom) * change.error;
    if (judgement.ratio.low > 1 && expm1(change.value - excuse) > margin)
        judgement.verdict = VERDICT_SLOWER;
    else if (judgement.ratio.high < 1 && expm1(change.value + flattery) < -margin)
        judgement.verdict = VERDICT_FASTER;
    else if (suspected <= margin && suspected + imprecision <= margin + 2 * allowance)
        judgement.verdict = VERDICT_SAME;
    else if (excuse + flattery > CLOCK_WANDER)
        judgement.why = g_strdup_printf("the SM clock changed by %+.1f%%", 100 * expm1(-slowing));
    else
        judgement.why = g_strdup("within what separate runs differ by; 'cubench run --against' can tell");
    return judgement;
}

// The baseline's tolerance decides, so that a change cannot loosen its own check.
static bool answers_agree(const Answer *a, const Answer *b)
{
    const double slack = a->slack;
    bool close = slack > 0;
    for (size_t i = 0; i < ANSWER_PROJECTIONS; i++)
        close = close && fabs(a->projections[i] - b->projections[i]) <= slack;
    return close || a->hash == b->hash;
}

// Why the new answer cannot be taken for the baseline's, or NULL.
static char *answer_mismatch(Side base, Side new)
{
    const GArray *before = base.point->answers, *after = new.point->answers;
    if (base.run->seed != new.run->seed)
        return after->len && new.point->checked != CHECKED_TRUTH
                   ? g_strdup("the runs have different seeds, so their answers cannot be compared")
                   : NULL;
    for (guint i = 0; i < before->len; i++) {
        const Answer *answer = &g_array_index(before, Answer, i);
        guint j = 0;
        while (j < after->len && !g_str_equal(answer->buffer, g_array_index(after, Answer, j).buffer))
            j++;
        if (j == after->len)
            return g_strdup_printf("'%s' is no longer checked", answer->buffer);
        if (!answers_agree(answer, &g_array_index(after, Answer, j)))
            return g_strdup_printf("its answer in '%s' differs from the baseline's", answer->buffer);
    }
    return NULL;
}

// A driver that compiles the PTX itself makes other machine code than another driver.
static bool runs_same_code(const Point *base, const Point *point, const Device *before, const Device *after)
{
    if (!gate_identical(point, base))
        return false;
    const bool precompiled = point->build->cubin && arch_cc(point->arch) / 10 == after->cc / 10;
    return precompiled || g_strcmp0(before->driver, after->driver) == 0;
}

static Judgement with_ratio(Judgement judgement, Estimate ratio)
{
    judgement.ratio = ratio;
    return judgement;
}

Judgement judge_stored(Side base, Side new, double threshold, double risk, bool measure_all)
{
    const char *mismatch = pair_mismatch(base.point, new.point);
    if (mismatch)
        return judgement_of(VERDICT_CHANGED, "%s", mismatch);
    const Device *before = point_device(base.run, base.point), *after = point_device(new.run, new.point);
    if (!before || !after)
        return judgement_of(VERDICT_UNDECIDED, "%s was not timed", after ? "the baseline" : "it");

    const Judgement timing = judge_times(base, new, threshold, risk);
    g_autofree char *doubt = timing.why;
    if (g_strcmp0(before->name, after->name) != 0)
        return with_ratio(judgement_of(VERDICT_UNDECIDED, "another GPU model"),
                          (Estimate){timing.ratio.value, NAN, NAN});
    const bool same_code = runs_same_code(base.point, new.point, before, after);
    if (same_code && !measure_all)
        return (Judgement){VERDICT_SAME, timing.ratio, NULL};
    char *other_answer = same_code ? NULL : answer_mismatch(base, new);
    if (other_answer)
        return (Judgement){VERDICT_CHANGED, timing.ratio, other_answer};
    if (base.point->timed != new.point->timed)
        return judgement_of(VERDICT_CHANGED, "it was timed in a %s, and the baseline in a %s",
                            timed_names[new.point->timed], timed_names[base.point->timed]);
    // A disturbance only slows: it can fake a slowdown in the new run, and hide one in the baseline.
    const bool slower = timing.verdict == VERDICT_SLOWER;
    const char *disturbance = (slower ? new.point : base.point)->disturbance;
    if (disturbance)
        return with_ratio(
            judgement_of(VERDICT_UNDECIDED, "%s was disturbed: %s", slower ? "it" : "the baseline", disturbance),
            timing.ratio);
    return (Judgement){timing.verdict, timing.ratio, g_steal_pointer(&doubt)};
}
