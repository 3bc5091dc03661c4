#include "results/report/limiter.h"

#include "results/format.h"
#include "results/report/quantity.h"

#include <math.h>

// In percent. Nsight Compute also calls a kernel latency-bound when no unit is 60% busy.
static const double BUSY = 60;
static const double FEW_WARPS = 35;
// Starting and draining the GPU takes 1 to 2 us, which is most of so short a kernel.
static const double SHORT_NS = 3000;

typedef struct {
    const Entry *entry;
    Pool *texts;
    double memory, arithmetic, issue; // In percent of the peak: by counters if there are any, else by the stated work.
    GPtrArray *evidence;
} Case;

static double counter(const Case *facts, const char *name)
{
    const Metric *metric = point_metric(facts->entry->point, name);
    return metric ? metric->value : NAN;
}

static void cite(const Case *facts, const char *name)
{
    const Metric *metric = point_metric(facts->entry->point, name);
    if (!metric || !isfinite(metric->value))
        return;
    const Quantity quantity = quantity_of_metric(name, metric->unit);
    add_text(facts->evidence,
             say(facts->texts, "%s is %s", name, quantity_text(&quantity, facts->entry, facts->texts)));
}

// The largest of the counters whose names match, and are not among `except`, which ends with NULL.
static const Metric *largest(const Point *point, const char *pattern, const char *const *except)
{
    const Metric *most = NULL;
    for (guint i = 0; i < point->metrics->len; i++) {
        const Metric *metric = &g_array_index(point->metrics, Metric, i);
        if (g_pattern_match_simple(pattern, metric->name) && !g_strv_contains(except, metric->name) &&
            metric->value > (most ? most->value : 0))
            most = metric;
    }
    return most;
}

static bool by_memory(const Case *facts)
{
    return facts->memory >= BUSY && !(fmax(facts->arithmetic, facts->issue) > facts->memory);
}

static bool by_spills(const Case *facts)
{
    const Point *point = facts->entry->point;
    const Throughput rates = summary_throughput(facts->entry->run, point);
    // Spilling keeps memory and schedulers busy too, so only useful work near its peak clears it.
    if (!(point->resources.spill_bytes > 0) || 100 * fmax(rates.bytes_share, rates.flops_share) >= BUSY ||
        counter(facts, "local_loads") < 0.02 * counter(facts, "instructions"))
        return false;
    add_text(facts->evidence, say(facts->texts, "its code spills %s at %s registers",
                                  keep(facts->texts, format_bytes(point->resources.spill_bytes)),
                                  keep(facts->texts, format_number(point->resources.registers))));
    cite(facts, "local_loads");
    return true;
}

static bool by_arithmetic(const Case *facts)
{
    return facts->arithmetic >= BUSY;
}

static bool by_issue(const Case *facts)
{
    return facts->issue >= BUSY;
}

static bool by_launch(const Case *facts)
{
    const double time_ns = facts->entry->point->time_ns.value;
    if (time_ns >= SHORT_NS)
        return false;
    add_text(facts->evidence, say(facts->texts, "it is over in %s", keep(facts->texts, format_time(time_ns))));
    return true;
}

static bool by_occupancy(const Case *facts)
{
    const Point *point = facts->entry->point;
    if (!(counter(facts, "achieved_occupancy") < FEW_WARPS))
        return false;
    if (isfinite(point->occupancy) && isfinite(point->threads) && isfinite(point->resources.registers))
        add_text(facts->evidence, say(facts->texts, "blocks of %.0f threads with %.0f registers allow %.0f%% occupancy",
                                      point->threads, point->resources.registers, 100 * point->occupancy));
    return true;
}

static bool has_counters(const Case *facts)
{
    return isfinite(counter(facts, "dram_utilization") + facts->issue);
}

// The first that applies. Each may add evidence of its own.
static const struct {
    const char *cause;
    bool (*applies)(const Case *facts);
} rules[] = {
    {"register spills, probably", by_spills},
    {"memory bandwidth", by_memory},
    {"arithmetic", by_arithmetic},
    {"the number of instructions", by_issue},
    {"launch latency", by_launch},
    {"occupancy", by_occupancy},
    {"latency", has_counters},
};

static const char *describe_steps(const Point *point, Pool *texts)
{
    const Step *longest = NULL;
    for (guint i = 0; i < point->steps->len; i++) {
        const Step *step = &g_array_index(point->steps, Step, i);
        longest = !longest || step->share > longest->share ? step : longest;
    }
    if (point->steps->len < 2 || !longest || !longest->kernel)
        return "";
    return say(texts, " Of its %u kernels, %s takes %.0f%% of the time.", point->steps->len, longest->kernel,
               100 * longest->share);
}

Limiter limiter_of(const Entry *entry, Pool *texts)
{
    const Point *point = entry->point;
    const Throughput rates = summary_throughput(entry->run, point);
    const Metric *pipe =
        largest(point, "*_utilization", (const char *const[]){"dram_utilization", "issue_utilization", NULL});
    const Metric *stall = largest(point, "stall_*", (const char *const[]){"stall_not_selected", NULL});
    g_autoptr(GPtrArray) evidence = g_ptr_array_new();
    Case facts = {entry, texts, NAN, fmax(pipe ? pipe->value : NAN, 100 * rates.flops_share), NAN, evidence};
    facts.issue = counter(&facts, "issue_utilization");
    facts.memory = counter(&facts, "dram_utilization");
    if (isnan(facts.memory) && !point->warm)
        facts.memory = 100 * rates.bytes_share;

    Limiter limiter = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(rules) && !limiter.cause; i++)
        limiter.cause = rules[i].applies(&facts) ? rules[i].cause : NULL;

    cite(&facts, "dram_utilization");
    cite(&facts, "issue_utilization");
    if (pipe)
        cite(&facts, pipe->name);
    cite(&facts, "achieved_occupancy");
    if (stall)
        cite(&facts, stall->name);

    const char *rate = throughput_text(entry, texts);
    if (rate)
        add_text(evidence, say(texts, "it reaches %s", rate));
    limiter.evidence = say(
        texts, "%s%s%s", evidence->len ? say(texts, "Evidence: %s.", say_list(texts, evidence, evidence->len)) : "",
        has_counters(&facts) ? ""
                             : " Counters would tell more, but were not collected; '--metrics overview' reads them.",
        describe_steps(point, texts));
    return limiter;
}
