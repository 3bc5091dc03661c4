#include "bench/tune/objective.h"

#include "cupti/sets.h"
#include "results/order.h"
#include "results/summary.h"

#include <math.h>

// A time from another batch, of a sample or two, may be off by a share and by the clock's jitter.
#define CLOSE_SHARE 0.03
#define CLOSE_NS 200.0
#define STREAM_COST_NS 2000.0

// A metric is read once, and has no interval.
#define TIED_METRIC_SHARE 0.01

bool objective_parse(const char *text, Objective *objective, GError **error)
{
    *objective = (Objective){0};
    if (!text || g_str_equal(text, "time") || g_str_equal(text, "time:lower"))
        return true;
    g_auto(GStrv) parts = g_strsplit(text, ":", 2);
    const char *name = parts[0], *direction = parts[1];
    if (g_str_equal(name, "time") ||
        (direction && !g_str_equal(direction, "lower") && !g_str_equal(direction, "higher")))
        return fail_with(error, EXIT_BAD_INPUT,
                         "'--objective' takes 'time', 'energy', or a metric with ':lower' or ':higher', not '%s'",
                         text);
    if (!metric_word_check(name, error))
        return false;
    const MetricFormula *formula = metric_formula_find(name);
    if (!formula && (metric_set_find(name) || g_str_equal(name, "none")))
        return fail_with(error, EXIT_BAD_INPUT,
                         "'--objective' takes one metric, and '%s' is a set; see 'cubench metrics'", name);
    if (!direction && (!formula || formula->denominator))
        return fail_with(error, EXIT_BAD_INPUT, "say which way '%s' is better: '--objective %s:lower' or '%s:higher'",
                         name, name, name);
    *objective = (Objective){g_strdup(name), !g_strcmp0(direction, "higher")};
    return true;
}

void objective_release(Objective *objective)
{
    g_clear_pointer(&objective->metric, g_free);
}

const char *objective_name(const Objective *objective)
{
    return objective->metric ? objective->metric : "time";
}

double objective_value(const Objective *objective, const Point *point)
{
    if (!point_has_time(point))
        return NAN;
    if (!objective->metric)
        return point->time_ns.value;
    const Metric *metric = point_metric(point, objective->metric);
    return metric && isfinite(metric->value) ? metric->value : NAN;
}

double objective_score(const Objective *objective, const Point *point)
{
    return (objective->higher_is_better ? -1 : 1) * objective_value(objective, point);
}

static int compare(double a, double b)
{
    return ORDER_OF(a, b);
}

// Of points with the same metric, the faster is better.
static gint best_first(gconstpointer a, gconstpointer b, gpointer objective)
{
    const Point *left = *(const Point *const *)a, *right = *(const Point *const *)b;
    const int order = compare(objective_score(objective, left), objective_score(objective, right));
    return order ? order : compare(left->time_ns.value, right->time_ns.value);
}

GPtrArray *objective_rank(const Objective *objective, const GPtrArray *points)
{
    GPtrArray *ranked = g_ptr_array_new();
    for (guint i = 0; i < points->len; i++)
        if (!isnan(objective_value(objective, g_ptr_array_index(points, i))))
            g_ptr_array_add(ranked, g_ptr_array_index(points, i));
    g_ptr_array_sort_with_data(ranked, best_first, (Objective *)objective);
    return ranked;
}

static bool is_within(const Objective *objective, const Point *point, const Point *best, double share, double slack)
{
    const double least = objective_score(objective, best);
    return objective_score(objective, point) <= least + share * fabs(least) + slack;
}

bool objective_is_close(const Objective *objective, const Point *point, const Point *best)
{
    const double slack_ns = point->timed == TIMED_STREAM ? STREAM_COST_NS : CLOSE_NS;
    return is_within(objective, point, best, CLOSE_SHARE, objective->metric ? 0 : slack_ns);
}

bool objective_is_tied(const Objective *objective, const Point *point, const Point *best)
{
    return objective->metric ? is_within(objective, point, best, TIED_METRIC_SHARE, 0) : summary_tied(point, best);
}
