#include "bench/tune/heats.h"

#include "bench/measure/copy.h"
#include "results/summary.h"

enum { FEWEST_FINALISTS = 4, MOST_FINALISTS = 12 };

static const char *const no_metrics[] = {"none", NULL};

static bool measure(const Arena *arena, Measurement measurement, GPtrArray *points, GError **error)
{
    g_autoptr(GPtrArray) problems = g_ptr_array_new();
    g_ptr_array_add(problems, points);
    measurement.problems = problems;
    return measure_run(&measurement, arena->crew, error);
}

static bool take_times(const Arena *arena, GPtrArray *points, bool race, GError **error)
{
    const Measurement measurement = {.side = arena->measurement.side,
                                     .race = race && !arena->objective->metric,
                                     .metrics = no_metrics,
                                     .monitor = arena->measurement.monitor};
    return measure(arena, measurement, points, error);
}

// Reads the objective's metric, if it has one, and `others`.
static bool take_metric(const Arena *arena, GPtrArray *points, const char *const *others, GError **error)
{
    Measurement measurement = arena->measurement;
    measurement.metrics = others;
    return !arena->objective->metric || measure(arena, measurement, points, error);
}

static Run *copies_of(const GPtrArray *points)
{
    Run *copies = run_new();
    for (guint i = 0; i < points->len; i++)
        copy_point(copies, g_ptr_array_index(points, i));
    return copies;
}

static void replace(Point *point, Point *copy)
{
    const Point old = *point;
    *point = *copy;
    *copy = old;
}

static void replace_all(const GPtrArray *points, const Run *copies)
{
    for (guint i = 0; i < points->len; i++)
        replace(g_ptr_array_index(points, i), g_ptr_array_index(copies->points, i));
}

static void promote(const Objective *objective, Point *point, Point **best)
{
    if (!*best || objective_score(objective, point) < objective_score(objective, *best))
        *best = point;
}

static bool has_vote(const Point *point)
{
    return point->outvoted || (point_has_time(point) && point->checked != CHECKED_TRUTH);
}

// Takes in the points past `judged`.
static void tally(const Objective *objective, Lineup *lineup)
{
    for (; lineup->judged < lineup->points->len; lineup->judged++) {
        Point *point = g_ptr_array_index(lineup->points, lineup->judged);
        lineup->outvoted += point->outvoted;
        if (point_has_time(point))
            promote(objective, point, &lineup->leader);
        if (point_has_time(point) && has_vote(point)) {
            promote(objective, point, &lineup->delegate);
            lineup->agreed++;
        }
    }
}

// Lets every point that has a vote cast it at once.
static bool recount(const Arena *arena, const Lineup *lineup, GError **error)
{
    g_autoptr(GPtrArray) voters = g_ptr_array_new();
    for (guint i = 0; i < lineup->points->len; i++) {
        Point *point = g_ptr_array_index(lineup->points, i);
        if (has_vote(point))
            g_ptr_array_add(voters, point);
    }
    g_autoptr(Run) copies = copies_of(voters);
    if (!take_times(arena, copies->points, true, error) || !take_metric(arena, copies->points, no_metrics, error))
        return false;
    replace_all(voters, copies);
    return true;
}

// With no truth stated, a batch has a vote of its own, in which the delegate stands for all that agreed before. That is
// the vote of all points as long as the delegate's answer wins it, and has the majority of all.
static bool vote_stands(const Objective *objective, const Lineup *before, const Point *delegate_now)
{
    Lineup after = *before;
    tally(objective, &after);
    if (delegate_now ? !point_has_time(delegate_now) : before->outvoted && after.agreed)
        return false;
    return !after.agreed || after.agreed > after.outvoted;
}

// A point that fails when it is measured again has failed, whatever it did before. Returns whether one did.
static bool take_failures(const GPtrArray *points, const Run *copies, bool of_vote)
{
    bool taken = false;
    for (guint i = 0; i < points->len; i++) {
        Point *copy = g_ptr_array_index(copies->points, i);
        if (!point_has_time(copy) && (of_vote || !copy->outvoted)) {
            replace(g_ptr_array_index(points, i), copy);
            taken = true;
        }
    }
    return taken;
}

static bool measure_batch(const Arena *arena, const Lineup *lineup, bool *revised, GError **error)
{
    g_autoptr(GPtrArray) veterans = g_ptr_array_new();
    if (lineup->delegate)
        g_ptr_array_add(veterans, lineup->delegate);
    if (lineup->leader != lineup->delegate)
        g_ptr_array_add(veterans, lineup->leader);
    g_autoptr(Run) copies = copies_of(veterans);
    g_autoptr(GPtrArray) batch = g_ptr_array_new();
    for (guint i = lineup->judged; i < lineup->points->len; i++)
        g_ptr_array_add(batch, g_ptr_array_index(lineup->points, i));
    g_autoptr(GPtrArray) runners = g_ptr_array_new();
    g_ptr_array_extend(runners, copies->points, NULL, NULL);
    g_ptr_array_extend(runners, batch, NULL, NULL);
    if (!take_times(arena, runners, true, error) || !take_metric(arena, batch, no_metrics, error))
        return false;

    const bool stands =
        vote_stands(arena->objective, lineup, lineup->delegate ? g_ptr_array_index(copies->points, 0) : NULL);
    *revised = take_failures(veterans, copies, false) || !stands;
    return stands || recount(arena, lineup, error);
}

bool heat_run(const Arena *arena, Lineup *lineup, bool *revised, GError **error)
{
    if (!measure_batch(arena, lineup, revised, error)) {
        for (guint i = lineup->judged; i < lineup->points->len; i++)
            point_reset(g_ptr_array_index(lineup->points, i));
        return false;
    }
    if (*revised)
        *lineup = (Lineup){.points = lineup->points};
    tally(arena->objective, lineup);
    return true;
}

static GPtrArray *choose_finalists(const Objective *objective, const Lineup *lineup)
{
    GPtrArray *ranked = objective_rank(objective, lineup->points);
    guint count = MIN(ranked->len, FEWEST_FINALISTS);
    while (count < MIN(ranked->len, MOST_FINALISTS) &&
           objective_is_close(objective, g_ptr_array_index(ranked, count), g_ptr_array_index(ranked, 0)))
        count++;
    g_ptr_array_set_size(ranked, (gint)count);
    return ranked;
}

// It is held again as long as a finalist fails.
bool heat_run_final(const Arena *arena, const Lineup *lineup, GError **error)
{
    for (;;) {
        g_autoptr(GPtrArray) finalists = choose_finalists(arena->objective, lineup);
        g_autoptr(Run) copies = copies_of(finalists);
        if (!take_times(arena, copies->points, false, error))
            return false;
        if (take_failures(finalists, copies, true))
            continue;
        if (!take_metric(arena, copies->points, arena->measurement.metrics, error))
            return false;
        for (guint i = 0; i < lineup->points->len; i++) {
            Point *point = g_ptr_array_index(lineup->points, i);
            if (point->status == STATUS_OK)
                point->status = STATUS_PRUNED;
        }
        replace_all(finalists, copies);
        return true;
    }
}
