#include "bench/measure/rounds.h"

#include "bench/measure/checks.h"
#include "bench/measure/stopping.h"
#include "results/gate/gate.h"
#include "results/stats.h"

#include <math.h>

enum {
    // A graph ends with the round that gives it the first of these, or in a round at the second.
    ENOUGH_GRAPH_SAMPLES = 24,
    MOST_GRAPH_SAMPLES = 96,
    // The GPU idles while a request's first graph is built, so that one is short.
    MOST_FIRST_SAMPLES = 12,
    // Each round has three empty samples until the problem has this many, and then one for so many others.
    ENOUGH_EMPTIES = 16,
    SAMPLES_AN_EMPTY = 32,
    SLOWDOWNS = 0xec, // NVML's reasons: the power cap, and the hardware's, thermal and power brake slowdowns.
};

// About what a graph, and a request, may take, so that progress and Ctrl-C stay prompt.
#define GRAPH_NS 100e6
#define REQUEST_NS 200e6

// A point, or a pair, that is being sampled.
typedef struct {
    Rival *rival, *base;
    guint planned, wanted;
    guint look;
} Entry;

typedef struct {
    Problem *problem;
    Run *run;
    GRand *random;
    GArray *entries;        // Entry: those that still want samples.
    GArray *empties_ns;     // Doubles.
    GArray *rounds;         // guint: its own among the run's, in order.
    guint samples, empties; // Scheduled so far.
    double best_ns;         // The least time among the entries that are done.
    double overhead_ns;     // What the points' samples have been reduced by.
} Sampling;

static Estimate estimate_of(const Sampling *sampling, const GArray *samples)
{
    g_autofree double *times_ns = samples_times_ns(samples);
    return estimate_time(times_ns, samples->len, problem_device(sampling->problem)->tick_ns);
}

static Standing standing_of(const Sampling *sampling, const Rival *rival)
{
    return (Standing){rival->point->samples->len, estimate_of(sampling, rival->point->samples), rival->cost_ns};
}

// The rounds that a pair needs for its next look, if the gate cannot decide on those that it has.
static guint judge_pair(const Sampling *sampling, Entry *entry, Standing standing)
{
    const Stopping *stopping = &entry->rival->job->stopping;
    standing.cost_ns = MAX(standing.cost_ns, entry->base->cost_ns);
    if (standing.count && gate_look(sampling->run, entry->rival->point->comparison, entry->look++))
        return standing.count;
    return pair_rounds_wanted(stopping, standing, gate_rounds_for_look(entry->look));
}

// In a race, an entry that has its samples gets a few more, or is pruned. `best_ns` is the least time of any so far.
static guint judge_racer(const Entry *entry, Standing standing, guint wanted, double best_ns)
{
    const GArray *samples = entry->rival->point->samples;
    double least_ns = INFINITY;
    for (guint i = 0; i < samples->len; i++)
        least_ns = MIN(least_ns, g_array_index(samples, Sample, i).time_ns);
    if (!is_outrun(standing.count, least_ns, best_ns))
        return MIN(wanted, MAX(1, 2 * standing.count));
    entry->rival->point->status = STATUS_PRUNED;
    return standing.count;
}

static double best_time_ns(const Sampling *sampling)
{
    double best_ns = sampling->best_ns;
    for (guint i = 0; i < sampling->entries->len; i++)
        best_ns = fmin(best_ns, standing_of(sampling, g_array_index(sampling->entries, Entry, i).rival).time_ns.value);
    return best_ns;
}

static void drop_failures(Sampling *sampling)
{
    guint kept = 0;
    for (guint i = 0; i < sampling->entries->len; i++) {
        Entry entry = g_array_index(sampling->entries, Entry, i);
        if (entry.base && !problem_has_in_play(sampling->problem, entry.base)) {
            entry.base = NULL;
            entry.wanted = entry.planned;
        }
        if (problem_has_in_play(sampling->problem, entry.rival))
            g_array_index(sampling->entries, Entry, kept++) = entry;
    }
    g_array_set_size(sampling->entries, kept);
}

// Sets what each entry that has its samples wants next, and drops those that are done.
static void judge(Sampling *sampling)
{
    drop_failures(sampling);
    const bool race = sampling->problem->station->measurement->race;
    const double best_ns = race ? best_time_ns(sampling) : NAN;
    guint kept = 0;
    for (guint i = 0; i < sampling->entries->len; i++) {
        Entry entry = g_array_index(sampling->entries, Entry, i);
        if (entry.planned == entry.wanted) {
            const Standing standing = standing_of(sampling, entry.rival);
            if (entry.base && (entry.wanted = judge_pair(sampling, &entry, standing)) == entry.planned)
                entry.base = NULL;
            if (!entry.base)
                entry.wanted = samples_wanted(&entry.rival->job->stopping, standing);
            if (race)
                entry.wanted = judge_racer(&entry, standing, entry.wanted, best_ns);
            if (entry.planned == entry.wanted)
                sampling->best_ns = fmin(sampling->best_ns, standing.time_ns.value);
        }
        if (entry.planned < entry.wanted)
            g_array_index(sampling->entries, Entry, kept++) = entry;
    }
    g_array_set_size(sampling->entries, kept);
}

// The graphs of one request.
typedef struct {
    json_t *graphs;
    GArray *rounds; // guint: of each sample, in order.
    double graph_ns, request_ns;
} Schedule;

static void schedule_sample(Schedule *schedule, guint round, const Rival *rival)
{
    json_t *graph = json_array_get(schedule->graphs, json_array_size(schedule->graphs) - 1);
    const bool round_begins = graph && g_array_index(schedule->rounds, guint, schedule->rounds->len - 1) != round;
    const size_t most = json_array_size(schedule->graphs) == 1 ? MOST_FIRST_SAMPLES
                        : round_begins                         ? ENOUGH_GRAPH_SAMPLES
                                                               : MOST_GRAPH_SAMPLES;
    if (!graph || schedule->graph_ns >= GRAPH_NS || json_array_size(graph) >= most) {
        graph = json_array();
        json_array_append_new(schedule->graphs, graph);
        schedule->graph_ns = 0;
    }
    json_array_append_new(graph, json_integer(rival ? (json_int_t)rival->id : EMPTY_SAMPLE));
    g_array_append_val(schedule->rounds, round);
    schedule->graph_ns += rival ? rival->cost_ns : 0;
    schedule->request_ns += rival ? rival->cost_ns : 0;
}

static guint empties_for_round(Sampling *sampling, guint entries)
{
    sampling->samples += entries;
    const guint wanted = MIN(sampling->empties + 3, ENOUGH_EMPTIES + sampling->samples / SAMPLES_AN_EMPTY);
    const guint empties = wanted - sampling->empties;
    sampling->empties = wanted;
    return empties;
}

// Returns false if no entry wants another round. The two of a pair are neighbours, and take turns to go first.
static bool schedule_round(Sampling *sampling, Schedule *schedule)
{
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (guint i = 0; i < sampling->entries->len; i++)
        if (g_array_index(sampling->entries, Entry, i).planned < g_array_index(sampling->entries, Entry, i).wanted)
            g_ptr_array_add(order, &g_array_index(sampling->entries, Entry, i));
    if (!order->len)
        return false;
    g_ptr_array_set_size(order, (gint)(order->len + empties_for_round(sampling, order->len)));
    const guint round = sampling->run->rounds->len;
    const Round unknown = {NAN, NAN, 0};
    g_array_append_val(sampling->run->rounds, unknown);
    g_array_append_val(sampling->rounds, round);
    while (order->len) {
        Entry *entry =
            g_ptr_array_remove_index_fast(order, (guint)g_rand_int_range(sampling->random, 0, (gint)order->len));
        const bool base_first = entry && entry->base && (entry->planned + entry->rival->id) % 2;
        if (base_first)
            schedule_sample(schedule, round, entry->base);
        schedule_sample(schedule, round, entry ? entry->rival : NULL);
        if (entry && entry->base && !base_first)
            schedule_sample(schedule, round, entry->base);
        if (entry)
            entry->planned++;
    }
    return true;
}

static const char *disturbance_of(Run *run, const json_t *answer)
{
    const int64_t others = member_integer(answer, "other_processes");
    const int64_t throttle = member_integer(answer, "throttle") & SLOWDOWNS;
    if (others)
        return others == 1 ? "another process was using the GPU" : "other processes were using the GPU";
    return throttle ? run_printf(run, "the GPU was throttled by %s", throttle & 0x60 ? "heat" : "its power limit")
                    : NULL;
}

static bool take_graph(Sampling *sampling, const json_t *ids, const json_t *timings, const guint *rounds,
                       uint64_t throttle, const char *disturbance)
{
    const json_t *spans = json_object_get(timings, "spans_ns");
    if (json_array_size(spans) != json_array_size(ids))
        return false;
    EACH_ITEM (id, ids) {
        const guint round = rounds[id_index];
        g_array_index(sampling->run->rounds, Round, round) =
            (Round){member_real(timings, "sm_clock_hz"), NAN, throttle};
        if (!json_is_integer(json_array_get(spans, id_index)))
            return false;
        const double span_ns = json_number_value(json_array_get(spans, id_index));
        if (json_integer_value(id) == EMPTY_SAMPLE) {
            g_array_append_val(sampling->empties_ns, span_ns);
            continue;
        }
        Point *point = ((Rival *)g_ptr_array_index(sampling->problem->rivals, json_integer_value(id)))->point;
        const Sample sample = {round, span_ns - sampling->overhead_ns};
        g_array_append_val(point->samples, sample);
        if (disturbance)
            point->disturbance = disturbance;
    }
    return true;
}

// The clock's cost is the same for all of a problem's rounds, and known better with each.
static void revise_overhead(Sampling *sampling)
{
    const GArray *empties = sampling->empties_ns;
    const double overhead_ns =
        estimate_time((const double *)empties->data, empties->len, problem_device(sampling->problem)->tick_ns).value;
    EACH_RIVAL (rival, sampling->problem->rivals)
        for (guint i = 0; i < rival->point->samples->len; i++) {
            Sample *sample = &g_array_index(rival->point->samples, Sample, i);
            if (sample->round >= g_array_index(sampling->rounds, guint, 0))
                sample->time_ns += sampling->overhead_ns - overhead_ns;
        }
    for (guint i = 0; i < sampling->rounds->len; i++)
        g_array_index(sampling->run->rounds, Round, g_array_index(sampling->rounds, guint, i)).overhead_ns =
            overhead_ns;
    sampling->overhead_ns = overhead_ns;
}

static bool take_some_rounds(Sampling *sampling, GError **error)
{
    Problem *problem = sampling->problem;
    json_auto_t *graphs = json_array();
    g_autoptr(GArray) rounds = g_array_new(FALSE, FALSE, sizeof(guint));
    Schedule schedule = {graphs, rounds, 0, 0};
    while (schedule.request_ns < REQUEST_NS && schedule_round(sampling, &schedule))
        ;
    json_auto_t *answer =
        problem_ask(problem, "time", json_pack("{sO sb}", "graphs", graphs, "in_stream", problem->in_stream), error);
    if (!answer)
        return false;
    problem_device(problem)->driver = run_text(sampling->run, member_text(answer, "driver"));
    const char *disturbance = disturbance_of(sampling->run, answer);
    const guint *next_round = (const guint *)rounds->data;
    EACH_ITEM (ids, graphs) {
        if (!take_graph(sampling, ids, json_array_get(json_object_get(answer, "graphs"), ids_index), next_round,
                        (uint64_t)member_integer(answer, "throttle"), disturbance))
            return fail_with(error, EXIT_MACHINE,
                             "the worker left samples out; install cubench and its worker together");
        next_round += json_array_size(ids);
    }
    revise_overhead(sampling);
    return check_timed(problem, answer, error);
}

bool rounds_take(Problem *problem, GError **error)
{
    Run *run = problem_run(problem);
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)run->seed + run->rounds->len);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_autoptr(GArray) empties_ns = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) rounds = g_array_new(FALSE, FALSE, sizeof(guint));
    Sampling sampling = {problem, run, random, entries, empties_ns, rounds, .best_ns = INFINITY};
    EACH_RIVAL (rival, problem->rivals) {
        const bool paired = rival->partner && problem_has_in_play(problem, rival->partner);
        const guint count = rival->point->samples->len;
        const Entry entry = {.rival = rival, .base = paired ? rival->partner : NULL, .planned = count, .wanted = count};
        if (!rival->is_base && problem_has_in_play(problem, rival))
            g_array_append_val(entries, entry);
    }
    const guint starters = entries->len;
    for (judge(&sampling); entries->len && !problem->spoilt; judge(&sampling)) {
        problem->station->advance(problem->station, starters - entries->len);
        if (!take_some_rounds(&sampling, error))
            return false;
    }
    EACH_RIVAL (rival, problem->rivals)
        rival->point->time_ns = estimate_of(&sampling, rival->point->samples);
    return true;
}
