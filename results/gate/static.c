// Verdicts on compiled points, by what the compiler says of their kernels.
#include "results/gate/judge.h"
#include "results/occupancy.h"

#include <math.h>

// What a kernel takes of an SM.
typedef struct {
    Resources resources;
    double threads, dynamic_shared_bytes;
} Demand;

// `kernel` is NULL for the largest of the point's. A `call` shows no launch, so its kernels' bounds stand in.
static Demand demand_of(const Point *point, const Kernel *kernel)
{
    return (Demand){kernel ? kernel->resources : point->resources,
                    kernel ? fmin(point->threads, kernel->max_threads) : point->threads,
                    fmax(point->dynamic_shared_bytes, 0)};
}

// What makes `after` fail, or NULL.
static const char *regression(int cc, Demand before, Demand after)
{
    if (after.resources.spill_bytes > before.resources.spill_bytes)
        return "more spills";
    if (after.resources.stack_bytes > before.resources.stack_bytes)
        return "more stack";
    // Another block size alone does not fail, so the old resources are tried at both sizes.
    const double now = occupancy_of(cc, &after.resources, after.threads, after.dynamic_shared_bytes);
    const bool lower = now < occupancy_of(cc, &before.resources, before.threads, before.dynamic_shared_bytes) &&
                       now < occupancy_of(cc, &before.resources, after.threads, before.dynamic_shared_bytes);
    return lower ? "lower occupancy" : NULL;
}

static const Kernel *find_kernel(const GArray *kernels, const char *signature)
{
    for (guint i = 0; i < kernels->len; i++)
        if (g_strcmp0(g_array_index(kernels, Kernel, i).signature, signature) == 0)
            return &g_array_index(kernels, Kernel, i);
    return NULL;
}

Judgement judge_static(const Point *base, const Point *point)
{
    // Sizes that follow `device.*` are numbers only in a point that has run.
    const char *mismatch = base->status == point->status ? pair_mismatch(base, point) : NULL;
    if (mismatch)
        return judgement_of(VERDICT_CHANGED, "%s", mismatch);
    const Judgement same = {VERDICT_SAME, {NAN, NAN, NAN}, NULL};
    if (gate_identical(point, base))
        return same;
    if (!base->build || !point->build || isnan(base->resources.registers + point->resources.registers))
        return judgement_of(VERDICT_UNDECIDED, "its registers and spills are not known without a GPU");

    const int cc = arch_cc(point->arch);
    const char *cause = regression(cc, demand_of(base, NULL), demand_of(point, NULL));
    if (cause)
        return judgement_of(VERDICT_SLOWER, "%s", cause);
    // One of several kernels can get worse and still not be the largest.
    const GArray *kernels = point->build->kernels;
    for (guint i = 0; i < kernels->len; i++) {
        const Kernel *kernel = &g_array_index(kernels, Kernel, i);
        const Kernel *before = find_kernel(base->build->kernels, kernel->signature);
        cause = regression(cc, demand_of(base, before), demand_of(point, kernel));
        if (cause)
            return judgement_of(VERDICT_SLOWER, "%s in %s", cause, kernel->signature ? kernel->signature : "a kernel");
    }
    return same;
}
