#include "bench/tune/successor.h"

bool successor_find(Sanitizing *sanitizing, const Objective *objective, const Lineup *lineup, guint *rejected,
                    GError **error)
{
    while (*rejected < MOST_REJECTED) {
        // A fault is often shared by the next few points, and as many as this are checked in the time of one.
        g_autoptr(GPtrArray) best = objective_rank(objective, lineup->points);
        g_ptr_array_set_size(best, (gint)MIN(best->len, MIN(MOST_TOOL_PROCESSES, MOST_REJECTED - *rejected)));
        if (!sanitizing_check(sanitizing, best, error))
            return false;
        guint failed = 0;
        while (failed < best->len && point_failed(g_ptr_array_index(best, failed)))
            failed++;
        *rejected += failed;
        if (failed < best->len || !best->len)
            break;
    }
    return true;
}
