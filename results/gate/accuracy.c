// The verdict on a point whose error grew, which is the same in the paired and the stored gate.
#include "results/format.h"
#include "results/gate/judge.h"

#include <math.h>

static const double GROWTH = 4;

// Another order of the same operations gives errors of this size, so a smaller baseline counts as this large.
static const double LEAST_MAX = 4, LEAST_MEAN = 0.25;

// With one or two output elements the mean is only as steady as the maximum, which is then below this multiple of it.
static const double STEADY_MAX_OVER_MEAN = 2;

static bool has_true_errors(const Point *point)
{
    return point->checked == CHECKED_TRUTH && !isnan(point->error_max) && !isnan(point->error_mean);
}

static bool error_grew(const Point *base, const Point *point)
{
    if (!has_true_errors(base) || !has_true_errors(point) || gate_identical(point, base) ||
        pair_data_differs(base, point))
        return false;
    const bool steady_mean = point->error_max >= STEADY_MAX_OVER_MEAN * point->error_mean;
    return point->error_max > GROWTH * fmax(base->error_max, LEAST_MAX) ||
           (steady_mean && point->error_mean > GROWTH * fmax(base->error_mean, LEAST_MEAN));
}

static char *describe_growth(const Point *base, const Point *point)
{
    g_autofree char *old_max = format_error(base->error_max);
    g_autofree char *new_max = format_error(point->error_max);
    g_autofree char *old_mean = format_error(base->error_mean);
    g_autofree char *new_mean = format_error(point->error_mean);
    return g_strdup_printf(WHY_ERROR_GREW ": error_max %s -> %s, error_mean %s -> %s", old_max, new_max, old_mean,
                           new_mean);
}

void judge_accuracy(Run *run, Comparison *comparison)
{
    if (!comparison->point || !comparison->base || !error_grew(comparison->base, comparison->point))
        return;
    g_autofree char *growth = describe_growth(comparison->base, comparison->point);
    if (comparison->verdict == VERDICT_FASTER || comparison->verdict == VERDICT_SAME) {
        const char *changes = comparison->why;
        comparison->why = run_text(run, growth);
        comparison_explain(run, comparison, changes);
    } else {
        comparison_explain(run, comparison, growth);
    }
    comparison->verdict = MIN(comparison->verdict, VERDICT_CHANGED);
}
