#include "bench/measure/metrics.h"

#include <math.h>

// What is wanted of one point.
typedef struct {
    json_t *counters; // Words.
    bool steps, energy;
    bool named; // By the user, and not by default.
} Wish;

static void wish_release(Wish *wish)
{
    json_decref(wish->counters);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Wish, wish_release)

static void wish_for(Wish *wish, const char *word)
{
    if (g_str_equal(word, "energy") || g_str_equal(word, "power"))
        wish->energy = true;
    else if (!g_str_equal(word, "none"))
        json_array_append_new(wish->counters, json_string(word));
}

// `own` are the words of the suite's `metrics` key.
static Wish wish_of_words(const Measurement *measurement, const char *const *own, guint own_count)
{
    Wish wish = {.counters = json_array(), .named = measurement->metrics || own_count};
    for (const char *const *word = measurement->metrics; word && *word; word++)
        wish_for(&wish, *word);
    for (guint i = 0; !measurement->metrics && i < own_count; i++)
        wish_for(&wish, own[i]);
    if (!wish.named)
        wish_for(&wish, "overview");
    for (const char *const *word = measurement->gated_metrics; word && *word; word++) {
        wish_for(&wish, *word);
        wish.named = true;
    }
    return wish;
}

GStrv measurement_counters(const Measurement *measurement)
{
    g_autoptr(GArray) flags = suite_file_metrics(measurement->side.suite);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (guint i = 0; i < flags->len; i++)
        g_ptr_array_add(words, (char *)g_array_index(flags, Flag, i).text);
    g_auto(Wish) wish = wish_of_words(measurement, (const char *const *)words->pdata, words->len);
    g_autoptr(GStrvBuilder) counters = g_strv_builder_new();
    EACH_ITEM (word, wish.counters)
        g_strv_builder_add(counters, json_string_value(word));
    return g_strv_builder_end(counters);
}

// A baseline is read as its partner is, so that the two can be compared.
static Wish wish_of(const Problem *problem, const Rival *rival)
{
    const Refusals *refusals = &problem->station->refusals;
    const GPtrArray *own = (rival->is_base ? rival->partner : rival)->job->metrics;
    Wish wish = wish_of_words(problem->station->measurement, (const char *const *)own->pdata, own->len);
    const Program *work = &rival->job->work;
    wish.steps = json_array_size(wish.counters) && !refusals->trace && (work->build->host || work->launches->len > 1);
    wish.energy &= !refusals->energy;
    // The trace says how many kernels a call has.
    if (refusals->counters || (work->build->host && refusals->trace))
        json_array_clear(wish.counters);
    return wish;
}

typedef struct {
    Problem *problem;
    bool broken; // The worker has lost the problem.
} Reading;

// Turns trouble into a note. What the machine cannot do at all is `*refused` from now on.
static void note_trouble(Reading *reading, const Rival *rival, const char *what, bool *refused, const GError *trouble)
{
    Run *run = problem_run(reading->problem);
    Refusals *refusals = &reading->problem->station->refusals;
    g_auto(Wish) wish = wish_of(reading->problem, rival);
    const bool refusal = trouble->domain == CUBENCH_ERROR && trouble->code != EXIT_FAILED;
    const bool stopped = worker_stopped(reading->problem->station->worker, NULL);
    reading->broken |= stopped || trouble->domain == WORKER_FAULT;
    if (stopped)
        return;
    if (refusal && trouble->code == EXIT_MACHINE) {
        *refused = true;
        run_note(run, "no %s: %s", what, trouble->message);
    } else {
        run_note(run, "%s: no %s: %s", rival->point->bench, what, trouble->message);
    }
    if (wish.named && !refusals->error && refused != &refusals->trace)
        fail_with(&refusals->error, refusal ? (ExitCode)trouble->code : EXIT_MACHINE,
                  "the timings are kept, but there is no %s: %s", what, trouble->message);
}

static void take_metrics(Rival *rival, const json_t *answer)
{
    EACH_ITEM (item, json_object_get(answer, "metrics")) {
        const Metric metric = {run_text(rival->run, member_text(item, "name")),
                               run_text(rival->run, member_text(item, "unit")), member_real(item, "value")};
        if (metric.name && !point_metric(rival->point, metric.name))
            g_array_append_val(rival->point->metrics, metric);
    }
}

// The compiler's figures for a call cover all the kernels in its shared object, and none of a library's.
static Resources launched_resources(const Build *build, const json_t *kernels)
{
    Resources most = {NAN, NAN, NAN, NAN};
    EACH_ITEM (traced, kernels) {
        Resources own = {member_real(traced, "registers"), NAN, NAN, member_real(traced, "shared_bytes")};
        for (guint i = 0; i < build->kernels->len; i++)
            if (!g_strcmp0(g_array_index(build->kernels, Kernel, i).symbol, member_text(traced, "symbol")))
                own = g_array_index(build->kernels, Kernel, i).resources;
        most = resources_most(most, own);
    }
    return most;
}

static void take_steps(Rival *rival, const json_t *answer)
{
    const json_t *kernels = json_object_get(answer, "kernels");
    if (rival->point->build->host && json_array_size(kernels))
        rival->point->resources = launched_resources(rival->point->build, kernels);
    double total_ns = 0;
    EACH_ITEM (kernel, kernels)
        total_ns += member_real(kernel, "time_ns");
    EACH_ITEM (kernel, kernels) {
        const Step step = {run_text(rival->run, member_text(kernel, "name")), member_real(kernel, "time_ns"),
                           member_real(kernel, "time_ns") / total_ns};
        if (step.kernel)
            g_array_append_val(rival->point->steps, step);
    }
}

// Asks about `rivals` together, and gives each its answer.
static bool ask_about(Reading *reading, const GPtrArray *rivals, const char *kind, json_t *members,
                      void (*take)(Rival *, const json_t *), GError **error)
{
    json_t *ids = json_array();
    EACH_RIVAL (rival, rivals)
        json_array_append_new(ids, json_integer(rival->id));
    json_object_set_new(members, "points", ids);
    json_auto_t *answer = problem_ask(reading->problem, kind, members, error);
    EACH_ITEM (own, json_object_get(answer, "points"))
        if (own_index < rivals->len)
            take(g_ptr_array_index(rivals, own_index), own);
    return answer;
}

static void read_steps(Reading *reading, const GPtrArray *rivals)
{
    g_autoptr(GPtrArray) traced = g_ptr_array_new();
    EACH_RIVAL (rival, rivals) {
        g_auto(Wish) wish = wish_of(reading->problem, rival);
        if (wish.steps)
            g_ptr_array_add(traced, rival);
    }
    g_autoptr(GError) trouble = NULL;
    if (traced->len && !ask_about(reading, traced, "trace", json_object(), take_steps, &trouble))
        note_trouble(reading, g_ptr_array_index(traced, 0), "trace of the steps",
                     &reading->problem->station->refusals.trace, trouble);
}

// Neighbours of one bench want the same counters. A call goes alone, since its kernels may vary from run to run.
static bool count_together(const Rival *a, const Rival *b)
{
    return g_str_equal(a->point->bench, b->point->bench) && !a->job->work.build->host && !b->job->work.build->host;
}

static void read_counters(Reading *reading, const GPtrArray *rivals)
{
    for (guint next = 0; next < rivals->len && !reading->broken;) {
        Rival *first = g_ptr_array_index(rivals, next);
        g_autoptr(GPtrArray) group = g_ptr_array_new();
        do
            g_ptr_array_add(group, g_ptr_array_index(rivals, next++));
        while (next < rivals->len && count_together(first, g_ptr_array_index(rivals, next)));
        g_auto(Wish) wish = wish_of(reading->problem, first);
        g_autoptr(GError) trouble = NULL;
        if (json_array_size(wish.counters) &&
            !ask_about(reading, group, "count", json_pack("{sO}", "metrics", wish.counters), take_metrics, &trouble))
            note_trouble(reading, first, "reading of the counters", &reading->problem->station->refusals.counters,
                         trouble);
    }
}

static void read_energy(Reading *reading, const GPtrArray *rivals)
{
    EACH_RIVAL (rival, rivals) {
        g_auto(Wish) wish = wish_of(reading->problem, rival);
        if (!wish.energy || reading->broken)
            continue;
        g_autoptr(GError) trouble = NULL;
        json_auto_t *answer =
            problem_ask(reading->problem, "energy",
                        json_pack("{si sf sb}", "point", rival->id, "time_ns", rival->point->time_ns.value, "in_stream",
                                  rival->point->timed == TIMED_STREAM),
                        &trouble);
        if (answer)
            take_metrics(rival, answer);
        else
            note_trouble(reading, rival, "reading of the energy", &reading->problem->station->refusals.energy, trouble);
    }
}

static const Rival *first_with_a_wish(const Problem *problem, const GPtrArray *rivals)
{
    EACH_RIVAL (rival, rivals) {
        g_auto(Wish) wish = wish_of(problem, rival);
        if (json_array_size(wish.counters) || wish.steps || wish.energy)
            return rival;
    }
    return NULL;
}

void metrics_measure(Station *station, const GPtrArray *points)
{
    g_autoptr(GPtrArray) unread = g_ptr_array_new();
    for (guint i = 0; i < points->len; i++)
        if (!((const Point *)g_ptr_array_index(points, i))->metrics->len)
            g_ptr_array_add(unread, g_ptr_array_index(points, i));
    g_autoptr(Problem) problem = problem_new(station, unread, STATUS_OK);
    const Side base = station->measurement->base;
    for (guint i = 0, count = problem->rivals->len; i < count; i++) {
        Rival *rival = g_ptr_array_index(problem->rivals, i);
        const Comparison *comparison = rival->point->comparison;
        if (comparison && comparison->base_samples->len && comparison->base->status == STATUS_OK)
            problem_add_base(problem, rival, job_new(base.suite, base.run, comparison->base, problem_device(problem)));
    }
    g_autoptr(GPtrArray) rivals = problem_in_play(problem);
    const Rival *first = first_with_a_wish(problem, rivals);
    if (!first)
        return;
    Reading reading = {problem, false};
    g_autoptr(GError) trouble = NULL;
    if (!problem_open(problem, &trouble)) {
        note_trouble(&reading, first, "reading of the metrics", &station->refusals.counters, trouble);
        return;
    }
    EACH_RIVAL (rival, rivals)
        g_array_set_size(rival->point->steps, 0);
    read_steps(&reading, rivals);
    read_counters(&reading, rivals);
    read_energy(&reading, rivals);
}
