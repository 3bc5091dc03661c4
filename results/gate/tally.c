#include "results/gate/tally.h"

#include "results/gate/judge.h"
#include "results/order.h"

#include <math.h>

ExitCode comparison_exit_code(const Comparison *comparison)
{
    static const ExitCode codes[VERDICT_COUNT] = {
        [VERDICT_FAILED] = EXIT_FAILED,     [VERDICT_MISSING] = EXIT_FAILED,      [VERDICT_SLOWER] = EXIT_FAILED,
        [VERDICT_CHANGED] = EXIT_UNDECIDED, [VERDICT_UNDECIDED] = EXIT_UNDECIDED,
    };
    return comparison->accepted ? EXIT_PASSED : codes[comparison->verdict];
}

// A point that is `changed` only for its error has had its times compared like any other.
static bool was_compared(const Comparison *comparison)
{
    const Verdict verdict = comparison->verdict;
    return verdict == VERDICT_SLOWER || verdict == VERDICT_FASTER || verdict == VERDICT_SAME ||
           (verdict == VERDICT_CHANGED && comparison->why && g_str_has_prefix(comparison->why, WHY_ERROR_GREW));
}

Tally tally_of(const Run *run)
{
    Tally tally = {0};
    double logs = 0;
    bool failed = run_failed(run), undecided = false;
    for (guint i = 0; i < run->comparisons->len; i++) {
        const Comparison *comparison = g_ptr_array_index(run->comparisons, i);
        const Verdict verdict = comparison->verdict;
        const bool compared = was_compared(comparison);
        tally.counts[verdict] += !comparison->accepted;
        tally.accepted += comparison->accepted;
        tally.compared += compared;
        if ((compared || verdict == VERDICT_UNDECIDED) && comparison->ratio.value > 0) {
            tally.timed++;
            logs += log(comparison->ratio.value);
        }
        failed = failed || comparison_exit_code(comparison) == EXIT_FAILED;
        undecided = undecided || comparison_exit_code(comparison) == EXIT_UNDECIDED;
    }
    tally.ratio = tally.timed ? exp(logs / tally.timed) : NAN;
    tally.code = failed                                                ? EXIT_FAILED
                 : undecided || (!tally.compared && !run->shard.count) ? EXIT_UNDECIDED
                                                                       : EXIT_PASSED;
    return tally;
}

ExitCode gate_exit_code(const Run *run)
{
    return tally_of(run).code;
}

const char *tally_outcome(const Tally *tally)
{
    return tally->code == EXIT_PASSED ? "passed" : tally->code == EXIT_FAILED ? "failed" : "undecided";
}

bool comparison_is_identical(const Comparison *comparison)
{
    return isnan(comparison->ratio.value) && g_strcmp0(comparison->why, WHY_IDENTICAL) == 0;
}

// Among equal verdicts: the largest change, then other code with no ratio, then identical code.
static double weight(const Comparison *comparison)
{
    const double ratio = comparison->ratio.value;
    if (isnan(ratio))
        return comparison_is_identical(comparison) ? -2 : -1;
    return comparison->verdict == VERDICT_FASTER ? 1 / ratio : ratio;
}

static gint worse_first(gconstpointer left, gconstpointer right)
{
    const Comparison *a = *(Comparison *const *)left, *b = *(Comparison *const *)right;
    if (a->verdict != b->verdict)
        return (int)a->verdict - (int)b->verdict;
    if (a->accepted != b->accepted)
        return a->accepted - b->accepted;
    return ORDER_OF(weight(b), weight(a));
}

GPtrArray *comparisons_worst_first(const Run *run)
{
    GPtrArray *sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, run->comparisons, NULL, NULL);
    g_ptr_array_sort(sorted, worse_first);
    return sorted;
}
