#include "bench/sanitize/replays.h"

#include "bench/measure/copy.h"
#include "bench/measure/transcript.h"
#include "bench/suite/job.h"

#include <math.h>
#include <poll.h>

// For a check that nobody asked for.
#define BRIEF_LIMIT_S 5.0
// One that was asked for has time to start, and a multiple of the suite's `timeout`.
#define START_LIMIT_S 10.0
#define TIMEOUT_FACTOR 30.0

enum { POLL_INTERVAL_MS = 20 };

typedef struct {
    Replayer *replayer;
    Run *copies;       // Has the run's seed and data, and so can stand for it in a transcript.
    GHashTable *lined; // Point -> its copy with line tables.
    gint64 start_us;
    size_t done;
    ToolProcess *processes[MOST_TOOL_PROCESSES];
    ToolReplay *running[MOST_TOOL_PROCESSES];
} ReplayPool;

static void replay_release(ToolReplay *replay)
{
    g_ptr_array_unref(replay->points);
    g_free(replay->result.words);
}

GArray *replays_new(void)
{
    GArray *replays = g_array_new(FALSE, FALSE, sizeof(ToolReplay));
    g_array_set_clear_func(replays, (GDestroyNotify)replay_release);
    return replays;
}

ToolReplay *replays_add(GArray *replays, Sanitizer check, bool brief)
{
    const ToolReplay replay = {.check = check, .points = g_ptr_array_new(), .brief = brief};
    g_array_append_val(replays, replay);
    return &g_array_index(replays, ToolReplay, replays->len - 1);
}

static void share_blob(gpointer hash, gpointer bytes, gpointer blobs)
{
    g_hash_table_insert(blobs, hash, g_bytes_ref(bytes));
}

static Run *run_for_copies(const Run *run)
{
    Run *copies = run_new();
    copies->seed = run->seed;
    g_array_append_vals(copies->files, run->files->data, run->files->len);
    g_hash_table_foreach(run->blobs, share_blob, copies->blobs);
    return copies;
}

// The source may have changed since the point was built, and a verdict has to be on the code that was timed.
static gboolean has_other_code(gpointer original, gpointer lined, G_GNUC_UNUSED gpointer data)
{
    const Point *point = original, *copy = lined;
    return copy->status != STATUS_BUILT || g_strcmp0(copy->build->code_hash, point->build->code_hash) != 0;
}

// A point that gets no copy only lacks its lines, so nothing here is an error.
static void compile_lined_copies(const ReplayPool *pool, const GArray *replays)
{
    const Replayer *replayer = pool->replayer;
    g_autoptr(Compilation) compilation = compilation_new(replayer->side.suite, pool->copies, &replayer->compile);
    for (guint i = 0; i < replays->len; i++) {
        const ToolReplay *replay = &g_array_index(replays, ToolReplay, i);
        for (guint p = 0; replay->wants_lines && p < replay->points->len; p++) {
            Point *point = g_ptr_array_index(replay->points, p);
            Point *copy = copy_point(pool->copies, point);
            compilation_add(compilation, copy);
            g_hash_table_insert(pool->lined, point, copy);
        }
    }
    if (compilation_finish(compilation, NULL))
        g_hash_table_foreach_remove(pool->lined, has_other_code, NULL);
    else
        g_hash_table_remove_all(pool->lined);
}

static ToolProcess *start_process(const ReplayPool *pool, const ToolReplay *replay, GError **error)
{
    const Replayer *replayer = pool->replayer;
    const ReplaySetup setup = {
        {pool->copies, replayer->side.suite}, &replayer->device, replayer->index, replay->check != SANITIZER_INIT};
    g_autofree Point **copies = g_new(Point *, replay->points->len);
    double timeout_s = 0;
    for (guint i = 0; i < replay->points->len; i++) {
        const Point *point = g_ptr_array_index(replay->points, i);
        Point *lined = g_hash_table_lookup(pool->lined, point);
        copies[i] = lined ? lined : copy_point(pool->copies, point);
        g_autoptr(Job) job = job_new(setup.side.suite, setup.side.run, copies[i], setup.device);
        timeout_s = fmax(timeout_s, job ? job->stopping.timeout_s : 0);
    }
    g_autoptr(GString) transcript = transcript_new(&setup, copies, replay->points->len, error);
    const double limit_s = replay->brief ? BRIEF_LIMIT_S : START_LIMIT_S + TIMEOUT_FACTOR * timeout_s;
    return transcript
               ? tool_process_start((const char *const *)replayer->commands[replay->check], transcript, limit_s, error)
               : NULL;
}

static void count_result(ReplayPool *pool, const ToolReplay *replay)
{
    const ToolOutcome outcome = replay->result.outcome;
    pool->replayer->has_worked |= outcome == TOOL_CLEAN || outcome == TOOL_FOUND;
    pool->replayer->failures += outcome == TOOL_FAILED;
    pool->done++;
}

static void start_replay(ReplayPool *pool, guint slot, ToolReplay *replay)
{
    const Replayer *replayer = pool->replayer;
    const bool late = (double)(g_get_monotonic_time() - pool->start_us) / G_USEC_PER_SEC >= BRIEF_LIMIT_S;
    const bool hopeless = !replayer->has_worked && replayer->failures > MOST_TOOL_PROCESSES;
    g_autoptr(GError) error = NULL;
    if (!hopeless && !(late && replay->brief && !replay->urgent))
        pool->processes[slot] = start_process(pool, replay, &error);
    pool->running[slot] = replay;
    if (error)
        replay->result = (ToolResult){.outcome = TOOL_FAILED, .words = g_strdup(error->message)};
    if (!pool->processes[slot])
        count_result(pool, replay);
}

static void advance_processes(ReplayPool *pool)
{
    struct pollfd outputs[MOST_TOOL_PROCESSES];
    for (guint slot = 0; slot < MOST_TOOL_PROCESSES; slot++) {
        const ToolProcess *process = pool->processes[slot];
        outputs[slot] = (struct pollfd){.fd = process ? tool_process_fd(process) : -1, .events = POLLIN};
    }
    poll(outputs, MOST_TOOL_PROCESSES, POLL_INTERVAL_MS);
    for (guint slot = 0; slot < MOST_TOOL_PROCESSES; slot++) {
        if (!pool->processes[slot] || !tool_process_advance(pool->processes[slot], &pool->running[slot]->result))
            continue;
        g_clear_pointer(&pool->processes[slot], tool_process_free);
        count_result(pool, pool->running[slot]);
    }
}

bool replays_run(Replayer *replayer, GArray *replays, guint width, GError **error)
{
    if (!replays->len)
        return true;
    g_autoptr(Run) copies = run_for_copies(replayer->side.run);
    g_autoptr(GHashTable) lined = g_hash_table_new(NULL, NULL);
    ReplayPool pool = {.replayer = replayer, .copies = copies, .lined = lined};
    if (replayer->compile.amend)
        compile_lined_copies(&pool, replays);
    pool.start_us = g_get_monotonic_time();
    for (guint next = 0; pool.done < replays->len && !*replayer->compile.stop;) {
        replayer->monitor->progress(replayer->monitor, "sanitizing", pool.done, replays->len);
        for (guint slot = 0; slot < width; slot++)
            while (!pool.processes[slot] && next < replays->len)
                start_replay(&pool, slot, &g_array_index(replays, ToolReplay, next++));
        advance_processes(&pool);
    }
    for (guint slot = 0; slot < width; slot++)
        g_clear_pointer(&pool.processes[slot], tool_process_free);
    if (pool.done < replays->len)
        return fail_with(error, EXIT_FAILED, "interrupted");
    replayer->monitor->progress(replayer->monitor, "sanitizing", replays->len, replays->len);
    return true;
}
