#include "bench/sanitize/sanitize.h"

#include "bench/sanitize/smallest.h"
#include "bench/suite/sanitizers.h"

enum { TURN_INTERVAL_US = 50000 };

struct Sanitizing {
    SanitizeOptions options;
    GHashTable *examinations; // Point -> Examination, for those that are launched.
    GHashTable *smallest;     // Point -> the Examination of its smallest problem.
};

static void examination_free(Examination *examination)
{
    for (Sanitizer check = 0; check < SANITIZER_COUNT; check++)
        g_free(examination->results[check].words);
    g_free(examination);
}

Sanitizing *sanitizing_new(const SanitizeOptions *options)
{
    Sanitizing *sanitizing = g_new(Sanitizing, 1);
    *sanitizing = (Sanitizing){*options, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)examination_free),
                               g_hash_table_new(NULL, NULL)};
    return sanitizing;
}

void sanitize_options_release(SanitizeOptions *options)
{
    for (Sanitizer check = 0; check < SANITIZER_COUNT; check++)
        g_clear_pointer(&options->replayer.commands[check], g_strfreev);
}

void sanitizing_free(Sanitizing *sanitizing)
{
    g_hash_table_unref(sanitizing->examinations);
    g_hash_table_unref(sanitizing->smallest);
    g_free(sanitizing);
}

Examination sanitizing_request(const Sanitizing *sanitizing, Point *point)
{
    const SanitizeOptions *options = &sanitizing->options;
    if (!point_has_passed(point))
        return (Examination){.point = point};
    const int named =
        options->everything ? ALL_SANITIZERS : suite_file_sanitizers(options->replayer.side.suite, point->bench);
    const bool brief = named < 0 && options->by_default;
    return (Examination){.point = point, .wanted = brief ? ALL_SANITIZERS : (unsigned)MAX(named, 0), .brief = brief};
}

bool sanitizing_has_tool(const Sanitizing *sanitizing)
{
    return sanitizing->options.replayer.commands[SANITIZER_MEMORY];
}

// Finds a GPU of the crew on which no other run of cubench is timing.
static bool choose_gpu(Replayer *replayer, const GPtrArray *workers, GError **error)
{
    for (guint i = 0;; i++) {
        Worker *worker = g_ptr_array_index(workers, i % workers->len);
        Device device = {0};
        if (worker_stopped(worker, error) || !worker_device(worker, replayer->side.run, &device, error))
            return false;
        if (worker_take_turn(worker)) {
            replayer->device = device;
            replayer->index = worker_index(worker);
            return true;
        }
        g_usleep(TURN_INTERVAL_US);
    }
}

// A worker holds its last problem's buffers, which the tool's processes may need the room of.
static bool free_gpu(SanitizeOptions *options, GError **error)
{
    const GPtrArray *workers = crew_workers(options->crew);
    if (!options->replayer.device.name && !choose_gpu(&options->replayer, workers, error))
        return false;
    for (guint i = 0; i < workers->len; i++)
        worker_end(g_ptr_array_index(workers, i));
    return true;
}

// Adds the point to those to launch, unless it has been launched already.
static Examination *enlist(Sanitizing *sanitizing, Point *point, GPtrArray *fresh)
{
    Examination *examination = g_hash_table_lookup(sanitizing->examinations, point);
    if (examination)
        return examination;
    const Examination request = sanitizing_request(sanitizing, point);
    examination = g_memdup2(&request, sizeof request);
    g_hash_table_insert(sanitizing->examinations, point, examination);
    g_ptr_array_add(fresh, examination);
    return examination;
}

// A bad or unwritten address often comes of one size alone, as where a block does not divide it. So a larger point is
// launched itself before it is blamed. A race is not: it seldom depends on the size, and racecheck is slow.
static void enlist_suspects(Sanitizing *sanitizing, const GPtrArray *points, GPtrArray *fresh)
{
    for (guint i = 0; i < points->len; i++) {
        Point *point = g_ptr_array_index(points, i);
        const Examination *smallest = g_hash_table_lookup(sanitizing->smallest, point);
        if (examination_finding(smallest) == SANITIZER_COUNT ||
            smallest->results[SANITIZER_RACE].outcome == TOOL_FOUND ||
            g_hash_table_contains(sanitizing->examinations, point))
            continue;
        Examination *own = enlist(sanitizing, point, fresh);
        for (Sanitizer check = 0; check < SANITIZER_COUNT; check++)
            if (smallest->results[check].outcome == TOOL_CLEAN)
                own->results[check].outcome = TOOL_CLEAN;
    }
}

// The examination that decides a check for a point: its own if that gave a verdict, else that of its smallest problem.
// NULL if there is none.
static const Examination *deciding(const Sanitizing *sanitizing, const Point *point, Sanitizer check)
{
    const Examination *own = g_hash_table_lookup(sanitizing->examinations, point);
    const ToolOutcome outcome = own ? own->results[check].outcome : TOOL_NOT_RUN;
    return outcome == TOOL_CLEAN || outcome == TOOL_FOUND ? own : g_hash_table_lookup(sanitizing->smallest, point);
}

static void condemn(const Sanitizing *sanitizing, Point *point, const Examination *examination, Sanitizer check)
{
    const Replayer *replayer = &sanitizing->options.replayer;
    const ToolResult *result = &examination->results[check];
    g_autoptr(GString) reason = g_string_new(NULL);
    g_string_printf(reason, "%s: %s", sanitizer_names[check].tool, result->words);
    if (examination->point != point) {
        g_autofree char *problem = problem_name(examination->point);
        g_string_append_printf(reason, "; found on %s", problem);
    }
    if (!result->has_lines && !replayer->compile.amend)
        g_string_append(reason, "; for source lines, run the suite, or build this file with 'flags = -lineinfo'");
    point->status = STATUS_WRONG;
    point->reason = run_text(replayer->side.run, reason->str);
}

static void judge(const Sanitizing *sanitizing, Point *point)
{
    const bool launched = g_hash_table_contains(sanitizing->examinations, point);
    for (Sanitizer check = 0; check < SANITIZER_COUNT && point_has_passed(point); check++) {
        const Examination *examination = deciding(sanitizing, point, check);
        if (examination && examination->results[check].outcome == TOOL_FOUND && (launched || check == SANITIZER_RACE))
            condemn(sanitizing, point, examination, check);
    }
}

static bool examine(Sanitizing *sanitizing, const GPtrArray *points, GError **error)
{
    Replayer *replayer = &sanitizing->options.replayer;
    g_autoptr(GHashTable) smallest = smallest_points(replayer->side, &replayer->device, points);
    g_autoptr(GPtrArray) fresh = g_ptr_array_new();
    for (guint i = 0; i < points->len; i++)
        enlist(sanitizing, g_hash_table_lookup(smallest, g_ptr_array_index(points, i)), fresh);
    GHashTableIter iterator;
    Point *point = NULL, *launched = NULL;
    g_hash_table_iter_init(&iterator, smallest);
    while (g_hash_table_iter_next(&iterator, (gpointer *)&point, (gpointer *)&launched))
        g_hash_table_insert(sanitizing->smallest, point, g_hash_table_lookup(sanitizing->examinations, launched));
    if (!attribute_findings(replayer, fresh, error))
        return false;
    g_ptr_array_set_size(fresh, 0);
    enlist_suspects(sanitizing, points, fresh);
    return attribute_findings(replayer, fresh, error);
}

bool sanitizing_check(Sanitizing *sanitizing, const GPtrArray *points, GError **error)
{
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (guint i = 0; i < points->len; i++)
        if (sanitizing_request(sanitizing, g_ptr_array_index(points, i)).wanted)
            g_ptr_array_add(chosen, g_ptr_array_index(points, i));
    if (!chosen->len || !sanitizing_has_tool(sanitizing))
        return true;
    const bool examined = free_gpu(&sanitizing->options, error) && examine(sanitizing, chosen, error);
    const GPtrArray *all = sanitizing->options.replayer.side.run->points;
    for (guint i = 0; i < all->len; i++)
        judge(sanitizing, g_ptr_array_index(all, i));
    return examined;
}

ToolResult sanitizing_result(const Sanitizing *sanitizing, const Point *point, Sanitizer check)
{
    const Examination *examination = deciding(sanitizing, point, check);
    return examination ? examination->results[check] : (ToolResult){0};
}

unsigned sanitizing_passed(const Sanitizing *sanitizing, const Point *point)
{
    unsigned passed = 0;
    for (Sanitizer check = 0; check < SANITIZER_COUNT; check++)
        passed |= sanitizing_result(sanitizing, point, check).outcome == TOOL_CLEAN ? 1U << check : 0;
    return passed;
}
