#include "bench/measure/stopping.h"

enum {
    FEWEST_SAMPLES = 3, // Whatever `max_time` says: fewer give no useful interval.
    FIRST_SAMPLES = 6,
    FEWEST_PAIRED_ROUNDS = 6,
};

// A sample jitters by about this much whatever the kernel, so short kernels would never reach a share of their time.
#define PRECISION_FLOOR_NS 50.0

static guint affordable(const Stopping *stopping, Standing standing, guint fewest, guint wanted)
{
    const double count = stopping->max_time_s * 1e9 / standing.cost_ns;
    return MAX(standing.count, count >= wanted ? wanted : MAX(fewest, (guint)count));
}

guint samples_wanted(const Stopping *stopping, Standing standing)
{
    if (stopping->samples)
        return MAX(standing.count, (guint)stopping->samples);
    if (standing.count < FIRST_SAMPLES)
        return affordable(stopping, standing, FEWEST_SAMPLES, FIRST_SAMPLES);
    const Estimate time = standing.time_ns;
    if ((time.high - time.low) / 2 <= MAX(stopping->precision * time.value, PRECISION_FLOOR_NS))
        return standing.count;
    return affordable(stopping, standing, FEWEST_SAMPLES, standing.count + MAX(2, standing.count / 3));
}

guint pair_rounds_wanted(const Stopping *stopping, Standing standing, guint rounds)
{
    return affordable(stopping, standing, FEWEST_PAIRED_ROUNDS, rounds);
}

// Noise only ever adds much to a sample, so the least speaks for the point, and the more there are the better it does.
bool is_outrun(guint count, double least_ns, double best_ns)
{
    const double margin = count == 1 ? 0.25 : count < 4 ? 0.05 : 0.02;
    return count && least_ns > best_ns * (1 + margin) + 4 * PRECISION_FLOOR_NS;
}
