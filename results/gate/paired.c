// Verdicts on two versions of a point that were timed in the same rounds.
#include "results/gate/judge.h"
#include "results/stats.h"

#include <math.h>

enum {
    FIRST_ROUNDS = 20,
    LAST_DOUBLING = 24,
    // Until this look, a verdict whose interval still straddles the threshold is given more rounds.
    PATIENT_LOOKS = 3,
};

// Far in its tails, Yuen's interval misses up to 2.4 times as often as Student's t says (simulated, 6 to 40 values).
static const double YUEN_TAIL_EXCESS = 3;

// The chance, at one look, of calling a point `same` that is slower by just the threshold. That is no false alarm, so
// it does not shrink with the suite; at twice the threshold it is next to nothing.
static const double MISS_RISK = 0.002;

guint gate_rounds_for_look(guint look)
{
    return (guint)FIRST_ROUNDS << MIN(look, LAST_DOUBLING);
}

// The times of the rounds that hold a sample of both sides.
typedef struct {
    double *base_ns, *new_ns;
    size_t count;
    double least_ns;
} Pairs;

static void pairs_release(Pairs *pairs)
{
    g_free(pairs->base_ns);
    g_free(pairs->new_ns);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pairs, pairs_release)

static Pairs pair_by_round(const GArray *base, const GArray *new)
{
    Pairs pairs = {g_new(double, base->len), g_new(double, base->len), 0, INFINITY};
    for (guint i = 0, j = 0; i < base->len && j < new->len;) {
        const Sample before = g_array_index(base, Sample, i), after = g_array_index(new, Sample, j);
        i += before.round <= after.round;
        j += after.round <= before.round;
        if (before.round != after.round || !isfinite(before.time_ns + after.time_ns))
            continue;
        pairs.base_ns[pairs.count] = before.time_ns;
        pairs.new_ns[pairs.count++] = after.time_ns;
        pairs.least_ns = fmin(pairs.least_ns, fmin(before.time_ns, after.time_ns));
    }
    return pairs;
}

static Estimate ratio_of_pairs(const Pairs *pairs, double base_ns, double tick_ns, double tail)
{
    // A single time makes no denominator if it is a few coarse ticks or next to nothing, so differences are averaged.
    const bool by_difference = tick_is_coarse(tick_ns) || pairs->least_ns < LEAST_CHANGE_NS;
    const double scale_ns = fmax(base_ns, LEAST_CHANGE_NS);
    g_autofree double *changes = g_new(double, pairs->count);
    for (size_t i = 0; i < pairs->count; i++)
        changes[i] = by_difference ? pairs->new_ns[i] - pairs->base_ns[i] : log(pairs->new_ns[i] / pairs->base_ns[i]);
    // A change holds the rounding of two samples.
    const double tick = G_SQRT2 * tick_ns / (by_difference ? 1 : scale_ns);
    const Estimate change = mean_interval(mean_of(changes, pairs->count, tick), tail);
    if (!by_difference)
        return (Estimate){exp(change.value), exp(change.low), exp(change.high)};
    const double value = fmax(scale_ns + change.value, LEAST_CHANGE_NS) / scale_ns;
    const double reach = (change.high - change.value) / scale_ns;
    return (Estimate){value, reach > value ? 0 : value - reach, value + reach};
}

bool gate_look(const Run *run, Comparison *comparison, guint look)
{
    const GArray *base_samples = comparison->base->samples;
    g_array_set_size(comparison->base_samples, 0);
    g_array_append_vals(comparison->base_samples, base_samples->data, base_samples->len);
    g_auto(Pairs) pairs = pair_by_round(base_samples, comparison->point->samples);
    comparison->verdict = VERDICT_UNDECIDED;
    if (!pairs.count)
        return false;

    // Each look spends half of the risk that is left.
    const double tail = ldexp(comparison->risk / YUEN_TAIL_EXCESS, -1 - (int)MIN(look, LAST_DOUBLING));
    const double tick_ns = side_tick_ns((Side){run, comparison->point});
    comparison->base_time_ns = mean_of(pairs.base_ns, pairs.count, tick_ns).value;
    const Estimate ratio = comparison->ratio = ratio_of_pairs(&pairs, comparison->base_time_ns, tick_ns, tail);
    const double margin = least_change(comparison->threshold, comparison->base_time_ns);
    const bool impatient = look >= PATIENT_LOOKS;
    if (ratio.low > 1 && ratio.value > 1 + margin) {
        comparison->verdict = VERDICT_SLOWER;
        return ratio.low > 1 + margin || impatient;
    }
    if (ratio.high < 1 && ratio.value < 1 - margin) {
        comparison->verdict = VERDICT_FASTER;
        return true;
    }
    const Estimate bound =
        ratio_of_pairs(&pairs, comparison->base_time_ns, tick_ns, fmax(tail, MISS_RISK / YUEN_TAIL_EXCESS));
    if (bound.high < 1 + margin) {
        comparison->verdict = VERDICT_SAME;
        comparison->ratio = bound;
        return ratio.value >= 1 - margin || impatient;
    }
    return false;
}
