#include "bench/tune/tuner.h"

#include "bench/compile/notes.h"
#include "bench/sanitize/gaps.h"
#include "bench/tune/search.h"
#include "bench/tune/successor.h"
#include "results/occupancy.h"

enum {
    MOST_MISSES = 64,    // Questions that a search of a sparse space may leave unanswered, in one batch.
    MOST_FAILURES = 256, // Before anything has worked. More point to a fault that all points share.
};

typedef struct {
    Sieve sieve;
    Catalog *catalog;
    guint problem;
    Search *search; // NULL before its first turn and after its last.
    Lineup lineup;
    bool complete, confirmed;
    guint rejected; // Points that were the best until they were sanitized.
} Contest;

typedef struct {
    Monitor monitor; // Turns the progress of each measurement into that of the whole.
    const Tuning *tuning;
    Arena arena;
    Run *run;
    Compilation *compilation;
    Sanitizing *sanitizing;
    guint jobs;
    Contest *contests;
    guint count, started; // Of the contests.
    GQueue waiting;       // Contest: those that have points left to try, the next first.
    gint64 start_us;
    Pace pace;
    const char *stage;
    size_t done, total;
} Tuner;

// The contests that have new points, and where the run ended before them.
typedef struct {
    GPtrArray *contests;
    guint first_point, first_build;
    guint most_points;
} Intake;

static bool admits(Sieve *sieve, uint64_t number)
{
    const Contest *contest = (const Contest *)sieve;
    return catalog_admits(contest->catalog, contest->problem, number);
}

static bool bars_region(Sieve *sieve, uint64_t number)
{
    const Contest *contest = (const Contest *)sieve;
    return catalog_bars_region(contest->catalog, contest->problem, number);
}

static double spent_s(const Tuner *tuner)
{
    return (double)(g_get_monotonic_time() - tuner->start_us) / G_USEC_PER_SEC;
}

static void show_progress(const Tuner *tuner)
{
    Monitor *monitor = tuner->tuning->arena.measurement.monitor;
    monitor->progress(monitor, tuner->stage, tuner->done, tuner->total);
}

static void on_progress(Monitor *monitor, const char *stage, size_t done, size_t total)
{
    const Tuner *tuner = (const Tuner *)monitor;
    Monitor *outer = tuner->tuning->arena.measurement.monitor;
    if (g_str_equal(stage, "measuring") || g_str_equal(stage, "counting"))
        show_progress(tuner);
    else
        outer->progress(outer, stage, done, total);
}

// In points, of a total that a budget of time only lets one guess.
static void show_search(Tuner *tuner)
{
    const Budget budget = tuner->tuning->budget;
    const bool paced = budget.seconds > 0 && tuner->pace.points;
    tuner->done = tuner->run->points->len;
    const size_t left = paced ? budget_affordable(budget, spent_s(tuner), tuner->pace, 1) : 0;
    const size_t planned = budget.points ? (size_t)budget.points * tuner->count : tuner->tuning->planned;
    tuner->total = MAX(planned, tuner->done + MAX(left, 1));
    show_progress(tuner);
}

static bool is_stopped(const Tuner *tuner, GError **error)
{
    return *tuner->tuning->compile.stop && !fail_with(error, EXIT_FAILED, "interrupted");
}

static guint new_points(const Tuner *tuner, const Intake *batch)
{
    return tuner->run->points->len - batch->first_point;
}

static guint new_builds(const Tuner *tuner, const Intake *batch)
{
    return tuner->run->builds->len - batch->first_build;
}

static bool enter_points(Tuner *tuner, Contest *contest, const Intake *batch, GError **error)
{
    const Tuning *tuning = tuner->tuning;
    GPtrArray *points = contest->lineup.points;
    const Room room = budget_room(tuning->budget, points->len, tuner->jobs);
    for (guint misses = 0; points->len - contest->lineup.judged < room.points &&
                           new_builds(tuner, batch) < room.builds && new_points(tuner, batch) < batch->most_points &&
                           misses < MOST_MISSES;) {
        uint64_t number = 0;
        if (is_stopped(tuner, error))
            return false;
        if (!search_ask(contest->search, &number)) {
            misses++;
            continue;
        }
        Point *point = catalog_add(tuning->catalog, contest->problem, number, error);
        if (!point)
            return false;
        g_ptr_array_add(points, point);
        compilation_add(tuner->compilation, point);
    }
    return true;
}

// A batch takes points of further problems only while it has builds for some of the compilers and not for all.
static bool gather(Tuner *tuner, const Intake *batch, GError **error)
{
    const Tuning *tuning = tuner->tuning;
    do {
        Contest *contest = g_queue_pop_head(&tuner->waiting);
        g_ptr_array_add(batch->contests, contest);
        if (!contest->search) {
            contest->search = search_new(catalog_regions(tuning->catalog, contest->problem), &contest->sieve,
                                         tuning->seed, budget_is_set(tuning->budget));
            tuner->started++;
        }
        if (!enter_points(tuner, contest, batch, error))
            return false;
    } while (tuner->waiting.length && new_builds(tuner, batch) && new_builds(tuner, batch) < tuner->jobs &&
             new_points(tuner, batch) < batch->most_points);
    return true;
}

static bool compile(const Tuner *tuner, const Intake *batch, GError **error)
{
    g_autoptr(GPtrArray) points = g_ptr_array_new();
    for (guint i = batch->first_point; i < tuner->run->points->len; i++)
        g_ptr_array_add(points, g_ptr_array_index(tuner->run->points, i));
    Run part = *tuner->run;
    part.points = points;
    if (!compilation_finish(tuner->compilation, error) ||
        !plan_check_arguments(tuner->arena.measurement.side.suite, &part, error))
        return false;
    run_set_occupancy(&part);
    return true;
}

// Takes a batch that was never compiled out of the run.
static void withdraw(const Tuner *tuner, const Intake *batch)
{
    for (guint i = 0; i < batch->contests->len; i++) {
        const Lineup *lineup = &((Contest *)g_ptr_array_index(batch->contests, i))->lineup;
        g_ptr_array_set_size(lineup->points, (gint)lineup->judged);
    }
    g_ptr_array_set_size(tuner->run->points, (gint)batch->first_point);
    g_ptr_array_set_size(tuner->run->builds, (gint)batch->first_build);
}

static bool is_hopeless(const Tuner *tuner, const Contest *contest)
{
    const Lineup *lineup = &contest->lineup;
    if (lineup->leader || !budget_is_set(tuner->tuning->budget))
        return false;
    guint failures = 0;
    for (guint i = 0; i < lineup->judged; i++)
        failures += point_failed(g_ptr_array_index(lineup->points, i));
    if (failures >= MOST_FAILURES)
        run_note(tuner->run, "the search of %s ended early, since %u points failed and none worked",
                 catalog_problem_name(contest->catalog, contest->problem), failures);
    return failures >= MOST_FAILURES;
}

static bool judge(Tuner *tuner, Contest *contest, GError **error)
{
    Lineup *lineup = &contest->lineup;
    const guint first = lineup->judged;
    bool revised = false;
    if (first < lineup->points->len && !heat_run(&tuner->arena, lineup, &revised, error))
        return false;
    for (guint i = revised ? 0 : first; i < lineup->judged; i++)
        search_tell(contest->search, i, objective_score(tuner->arena.objective, g_ptr_array_index(lineup->points, i)));
    contest->complete = search_exhausted(contest->search);
    if (contest->complete || is_hopeless(tuner, contest) ||
        !budget_room(tuner->tuning->budget, lineup->judged, tuner->jobs).points)
        g_clear_pointer(&contest->search, search_free);
    else
        g_queue_push_tail(&tuner->waiting, contest);
    return true;
}

static bool run_batch(Tuner *tuner, guint most_points, GError **error)
{
    const double start_s = spent_s(tuner);
    g_autoptr(GPtrArray) contests = g_ptr_array_new();
    const Intake batch = {contests, tuner->run->points->len, tuner->run->builds->len, most_points};
    if (!gather(tuner, &batch, error) || !compile(tuner, &batch, error)) {
        withdraw(tuner, &batch);
        return false;
    }
    for (guint i = 0; i < contests->len; i++)
        if (!judge(tuner, g_ptr_array_index(contests, i), error))
            return false;
    tuner->pace = (Pace){new_points(tuner, &batch), spent_s(tuner) - start_s};
    show_search(tuner);
    return true;
}

// Every problem gets a first batch, whatever the time.
static bool search_all(Tuner *tuner, GError **error)
{
    if (!(tuner->tuning->budget.seconds > 0))
        show_search(tuner);
    while (tuner->waiting.length) {
        const guint space = MOST_POINTS - tuner->run->points->len;
        const guint affordable =
            tuner->started < tuner->count
                ? space
                : budget_affordable(tuner->tuning->budget, spent_s(tuner), tuner->pace, tuner->jobs);
        if (!space && budget_is_set(tuner->tuning->budget))
            run_note(tuner->run, "the search ended at the limit of 100,000 points in a run");
        if (!space || !affordable)
            break;
        if (!run_batch(tuner, MIN(space, affordable), error))
            return false;
    }
    tuner->total = tuner->done;
    show_progress(tuner);
    if (!budget_is_set(tuner->tuning->budget))
        note_idle_settings(tuner->run);
    return true;
}

// Counters come after all timing, since the profiler takes long to set up.
static bool confirm_all(Tuner *tuner, GError **error)
{
    tuner->stage = "confirming";
    tuner->total = tuner->count;
    for (guint i = 0; i < tuner->count; i++) {
        Contest *contest = &tuner->contests[i];
        tuner->done = i;
        contest->confirmed = contest->confirmed || heat_run_final(&tuner->arena, &contest->lineup, error);
        if (!contest->confirmed)
            return false;
    }
    const bool counted = measure_run(&tuner->arena.measurement, tuner->arena.crew, error);
    tuner->done = tuner->total;
    show_progress(tuner);
    return counted;
}

// The points that may win, the best first, as a new array.
static GPtrArray *rank(const Tuner *tuner, const Contest *contest)
{
    const GPtrArray *points = contest->lineup.points;
    g_autoptr(GPtrArray) eligible = g_ptr_array_new();
    for (guint i = 0; contest->rejected < MOST_REJECTED && i < contest->lineup.judged; i++)
        if (!contest->confirmed || ((const Point *)g_ptr_array_index(points, i))->status == STATUS_OK)
            g_ptr_array_add(eligible, g_ptr_array_index(points, i));
    return objective_rank(tuner->arena.objective, eligible);
}

// A new array of the contests' winners so far. It adds the contests that have one to `contests`, unless that is NULL.
static GPtrArray *list_winners(const Tuner *tuner, GPtrArray *contests)
{
    GPtrArray *winners = g_ptr_array_new();
    for (guint i = 0; i < tuner->count; i++) {
        g_autoptr(GPtrArray) ranked = rank(tuner, &tuner->contests[i]);
        if (ranked->len)
            g_ptr_array_add(winners, g_ptr_array_index(ranked, 0));
        if (ranked->len && contests)
            g_ptr_array_add(contests, &tuner->contests[i]);
    }
    return winners;
}

// Unless no point can take the winner's place, the contest then needs a new final.
static bool replace_winner(const Tuner *tuner, Contest *contest, const Point *winner, GError **error)
{
    g_autofree char *name = point_name(winner);
    if (!contest->rejected++)
        run_note(tuner->run, "%s was the best until it was sanitized: %s", name, winner->reason);
    contest->confirmed = false;
    if (!successor_find(tuner->sanitizing, tuner->arena.objective, &contest->lineup, &contest->rejected, error))
        return false;
    contest->confirmed = contest->rejected >= MOST_REJECTED;
    if (contest->confirmed)
        run_note(tuner->run,
                 "%s has no winner, since compute-sanitizer found a fault in each of its %d best points; mend it, or "
                 "rule them out with 'where'",
                 catalog_problem_name(contest->catalog, contest->problem), MOST_REJECTED);
    return true;
}

// Holds the finals and sanitizes their winners, until none of those has a finding.
static bool settle_winners(Tuner *tuner, GError **error)
{
    for (bool replaced = true; replaced;) {
        if (!confirm_all(tuner, error))
            return false;
        g_autoptr(GPtrArray) contests = g_ptr_array_new();
        g_autoptr(GPtrArray) winners = list_winners(tuner, contests);
        if (!sanitizing_check(tuner->sanitizing, winners, error))
            return false;
        // The search for one successor may find a fault that an earlier winner shares, so all are looked at again.
        replaced = false;
        for (guint i = 0; i < winners->len;) {
            Contest *contest = g_ptr_array_index(contests, i);
            const Point *winner = g_ptr_array_index(winners, i++);
            if (!point_failed(winner) || !contest->confirmed || contest->rejected >= MOST_REJECTED)
                continue;
            if (!replace_winner(tuner, contest, winner, error))
                return false;
            replaced = true;
            i = 0;
        }
    }
    return true;
}

static void ranking_release(Ranking *ranking)
{
    g_ptr_array_unref(ranking->ranked);
}

// A problem that `where` leaves out has none.
static void add_ranking(const Tuner *tuner, const Contest *contest, GArray *rankings)
{
    const GPtrArray *points = contest->lineup.points;
    if (contest->complete && !points->len && !catalog_is_cramped(contest->catalog, contest->problem))
        return;
    GPtrArray *ranked = rank(tuner, contest);
    const Ranking ranking = {catalog_problem_name(contest->catalog, contest->problem),
                             ranked,
                             contest->lineup.judged,
                             contest->complete,
                             contest->confirmed,
                             contest->rejected >= MOST_REJECTED,
                             ranked->len ? sanitizing_passed(tuner->sanitizing, g_ptr_array_index(ranked, 0)) : 0};
    g_array_append_val(rankings, ranking);
}

GArray *tuner_run(const Tuning *tuning, GError **error)
{
    const Side side = tuning->arena.measurement.side;
    g_autoptr(Compilation) compilation = compilation_new(side.suite, side.run, &tuning->compile);
    g_autoptr(Sanitizing) sanitizing = sanitizing_new(&tuning->sanitize);
    Tuner tuner = {.monitor = {on_progress},
                   .tuning = tuning,
                   .arena = tuning->arena,
                   .run = side.run,
                   .compilation = compilation,
                   .sanitizing = sanitizing,
                   .jobs = compile_jobs(&tuning->compile),
                   .count = catalog_problem_count(tuning->catalog),
                   .start_us = g_get_monotonic_time(),
                   .stage = "tuning"};
    tuner.arena.measurement.monitor = &tuner.monitor;
    g_autofree Contest *contests = tuner.contests = g_new(Contest, tuner.count);
    for (guint i = 0; i < tuner.count; i++) {
        contests[i] = (Contest){{admits, bars_region}, tuning->catalog, i, .lineup.points = g_ptr_array_new()};
        g_queue_push_tail(&tuner.waiting, &contests[i]);
    }

    const bool settled = search_all(&tuner, error) && settle_winners(&tuner, error);
    g_autoptr(GPtrArray) winners = list_winners(&tuner, NULL);
    gaps_report(sanitizing, side.run, winners, settled ? error : NULL);

    GArray *rankings = g_array_new(FALSE, FALSE, sizeof(Ranking));
    g_array_set_clear_func(rankings, (GDestroyNotify)ranking_release);
    for (guint i = 0; i < tuner.count; i++) {
        add_ranking(&tuner, &contests[i], rankings);
        g_clear_pointer(&contests[i].search, search_free);
        g_ptr_array_unref(contests[i].lineup.points);
    }
    g_queue_clear(&tuner.waiting);
    return rankings;
}
