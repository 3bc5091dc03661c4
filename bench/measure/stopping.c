#include "bench/measure/stopping.h"

#include <math.h>

enum {
    FEWEST_SAMPLES = 3, // Whatever `max_time` says: fewer give no useful interval.
    // Six lose their least and their most, which short kernels need. Long ones are steadier, and cost more.
    FIRST_SAMPLES = 6,
    FIRST_LONG_SAMPLES = 4,
    FEWEST_PAIRED_ROUNDS = 6,
};

// A sample jitters by this much or more whatever the kernel, so a short kernel would never reach a share of its own
// time. It is held to that share of the second figure.
#define JITTER_NS 50.0
#define LEAST_SCALE_NS 16e3

#define LONG_SAMPLE_NS 200e3

static guint affordable(const Stopping *stopping, Standing standing, guint fewest, guint wanted)
{
    const double count = stopping->max_time_s * 1e9 / standing.cost_ns;
    return MAX(standing.count, count >= wanted ? wanted : MAX(fewest, (guint)count));
}

guint samples_wanted(const Stopping *stopping, Standing standing)
{
    if (stopping->samples)
        return MAX(standing.count, (guint)stopping->samples);
    const guint first = standing.cost_ns < LONG_SAMPLE_NS ? FIRST_SAMPLES : FIRST_LONG_SAMPLES;
    if (standing.count < first)
        return affordable(stopping, standing, FEWEST_SAMPLES, first);
    const Estimate time = standing.time_ns;
    const double excess = (time.high - time.low) / 2 / (stopping->precision * MAX(time.value, LEAST_SCALE_NS));
    if (excess <= 1)
        return standing.count;
    // The interval narrows with the root of the count or faster, so this seldom overshoots.
    const guint wanted = (guint)(standing.count * fmin(excess, 2));
    return affordable(stopping, standing, FEWEST_SAMPLES, MAX(standing.count + MAX(2, standing.count / 5), wanted));
}

guint pair_rounds_wanted(const Stopping *stopping, Standing standing, guint rounds)
{
    return affordable(stopping, standing, FEWEST_PAIRED_ROUNDS, rounds);
}

// Noise only ever adds much to a sample, so the least speaks for the point, and the more there are the better it does.
bool is_outrun(guint count, double least_ns, double best_ns)
{
    const double margin = count == 1 ? 0.25 : count < 4 ? 0.05 : 0.02;
    return count && least_ns > best_ns * (1 + margin) + 4 * JITTER_NS;
}
