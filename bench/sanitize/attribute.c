#include "bench/sanitize/attribute.h"

// A process takes about a second to start, and after a finding each of its points needs one of its own.
enum { MOST_BATCHED = 16 };

typedef struct {
    Replayer *replayer;
    GHashTable *by_point; // Examination.
} Attribution;

Sanitizer examination_finding(const Examination *examination)
{
    Sanitizer check = 0;
    while (check < SANITIZER_COUNT && examination->results[check].outcome != TOOL_FOUND)
        check++;
    return check;
}

static Examination *member_of(const Attribution *attribution, const ToolReplay *replay, guint index)
{
    return g_hash_table_lookup(attribution->by_point, g_ptr_array_index(replay->points, index));
}

static void set_result(ToolResult *result, ToolResult other)
{
    g_free(result->words);
    *result = (ToolResult){other.outcome, g_strdup(other.words), other.has_lines};
}

static void add_batches(GArray *batches, const GPtrArray *examinations, Sanitizer check, bool brief)
{
    ToolReplay *batch = NULL;
    for (guint i = 0; i < examinations->len; i++) {
        const Examination *examination = g_ptr_array_index(examinations, i);
        if (examination->brief != brief || !(examination->wanted & 1U << check) ||
            examination->results[check].outcome != TOOL_NOT_RUN)
            continue;
        if (!batch || batch->points->len == MOST_BATCHED)
            batch = replays_add(batches, check, brief);
        g_ptr_array_add(batch->points, examination->point);
    }
}

// A finding that does not show again still stands, and so does any result if the second process was left out.
static void take_results(const Attribution *attribution, const GArray *replays)
{
    for (guint i = 0; i < replays->len; i++) {
        const ToolReplay *replay = &g_array_index(replays, ToolReplay, i);
        const ToolOutcome outcome = replay->result.outcome;
        for (guint p = 0; outcome != TOOL_NOT_RUN && p < replay->points->len; p++) {
            ToolResult *result = &member_of(attribution, replay, p)->results[replay->check];
            if (outcome == TOOL_FOUND ? replay->points->len == 1 : result->outcome != TOOL_FOUND)
                set_result(result, replay->result);
        }
    }
}

static bool run_and_take(const Attribution *attribution, GArray *replays, guint width, GError **error)
{
    const bool ended = replays_run(attribution->replayer, replays, width, error);
    take_results(attribution, replays);
    return ended;
}

static ToolReplay *add_single(GArray *replays, const Examination *examination, Sanitizer check)
{
    ToolReplay *single = replays_add(replays, check, examination->brief);
    g_ptr_array_add(single->points, examination->point);
    return single;
}

// One finding is enough to make a point wrong, so its other checks are not repeated.
static bool needs_single(const Attribution *attribution, const ToolReplay *batch, const Examination *examination)
{
    const Sanitizer found = examination_finding(examination);
    if (found != SANITIZER_COUNT)
        return found == batch->check && !examination->results[found].has_lines && attribution->replayer->compile.amend;
    return batch->points->len > 1 && (batch->result.outcome == TOOL_FOUND || batch->result.outcome == TOOL_TIMED_OUT);
}

// Launches alone the points of batches that had a finding or ran out of time, and those whose finding lacks its lines.
static bool split_batches(const Attribution *attribution, const GArray *batches, GError **error)
{
    g_autoptr(GArray) singles = replays_new();
    for (guint i = 0; i < batches->len; i++) {
        const ToolReplay *batch = &g_array_index(batches, ToolReplay, i);
        for (guint p = 0; p < batch->points->len; p++) {
            if (!needs_single(attribution, batch, member_of(attribution, batch, p)))
                continue;
            ToolReplay *single = add_single(singles, member_of(attribution, batch, p), batch->check);
            single->urgent = single->wants_lines = batch->result.outcome == TOOL_FOUND;
        }
    }
    return run_and_take(attribution, singles, MOST_TOOL_PROCESSES, error);
}

// A process may have failed for a neighbour's fault, or because the GPU has no room for several, or admits only one.
static bool retry_failures(const Attribution *attribution, const GPtrArray *examinations, GError **error)
{
    g_autoptr(GArray) singles = replays_new();
    for (guint i = 0; i < examinations->len; i++) {
        const Examination *examination = g_ptr_array_index(examinations, i);
        for (Sanitizer check = 0; check < SANITIZER_COUNT; check++)
            if (examination->results[check].outcome == TOOL_FAILED &&
                examination_finding(examination) == SANITIZER_COUNT)
                add_single(singles, examination, check);
    }
    return run_and_take(attribution, singles, 1, error) && split_batches(attribution, singles, error);
}

// A batch's finding that none of its points shows alone condemns none of them, but does not let them pass either.
static void keep_stray_finding(const Attribution *attribution, const ToolReplay *batch)
{
    for (guint p = 0; p < batch->points->len; p++)
        if (examination_finding(member_of(attribution, batch, p)) != SANITIZER_COUNT)
            return;
    g_autofree char *words =
        g_strdup_printf("it found %s, but not when each point was launched alone", batch->result.words);
    for (guint p = 0; p < batch->points->len; p++)
        set_result(&member_of(attribution, batch, p)->results[batch->check],
                   (ToolResult){.outcome = TOOL_FAILED, .words = words});
}

bool attribute_findings(Replayer *replayer, const GPtrArray *examinations, GError **error)
{
    g_autoptr(GHashTable) by_point = g_hash_table_new(NULL, NULL);
    const Attribution attribution = {replayer, by_point};
    for (guint i = 0; i < examinations->len; i++) {
        Examination *examination = g_ptr_array_index(examinations, i);
        g_hash_table_insert(by_point, examination->point, examination);
    }
    // The brief ones come first, since they are left out if their turn comes late.
    g_autoptr(GArray) batches = replays_new();
    for (Sanitizer check = 0; check < SANITIZER_COUNT; check++)
        add_batches(batches, examinations, check, true);
    for (Sanitizer check = 0; check < SANITIZER_COUNT; check++)
        add_batches(batches, examinations, check, false);
    if (!run_and_take(&attribution, batches, MOST_TOOL_PROCESSES, error) ||
        !split_batches(&attribution, batches, error) || !retry_failures(&attribution, examinations, error))
        return false;
    for (guint i = 0; i < batches->len; i++)
        if (g_array_index(batches, ToolReplay, i).result.outcome == TOOL_FOUND)
            keep_stray_finding(&attribution, &g_array_index(batches, ToolReplay, i));
    return true;
}
