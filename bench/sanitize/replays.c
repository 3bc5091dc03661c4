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
    Replay *running[MOST_TOOL_PROCESSES];
} Schedule;

static void replay_release(Replay *replay)
{
    g_ptr_array_unref(replay->points);
    g_free(replay->result.words);
}

GArray *replays_new(void)
{
    GArray *replays = g_array_new(FALSE, FALSE, sizeof(Replay));
    g_array_set_clear_func(replays, (GDestroyNotify)replay_release);
    return replays;
}

Replay *replays_add(GArray *replays, Sanitizer check, bool brief)
{
    const Replay replay = {.check = check, .points = g_ptr_array_new(), .brief = brief};
    g_array_append_val(replays, replay);
    return &g_array_index(replays, Replay, replays->len - 1);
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
static void compile_lined_copies(const Schedule *schedule, const GArray *replays)
{
    const Replayer *replayer = schedule->replayer;
    g_autoptr(Compilation) compilation = compilation_new(replayer->side.suite, schedule->copies, &replayer->compile);
    for (guint i = 0; i < replays->len; i++) {
        const Replay *replay = &g_array_index(replays, Replay, i);
        for (guint p = 0; replay->wants_lines && p < replay->points->len; p++) {
            Point *point = g_ptr_array_index(replay->points, p);
            Point *copy = copy_point(schedule->copies, point);
            compilation_add(compilation, copy);
            g_hash_table_insert(schedule->lined, point, copy);
        }
    }
    if (compilation_finish(compilation, NULL))
        g_hash_table_foreach_remove(schedule->lined, has_other_code, NULL);
    else
        g_hash_table_remove_all(schedule->lined);
}

static ToolProcess *start_process(const Schedule *schedule, const Replay *replay, GError **error)
{
    const Replayer *replayer = schedule->replayer;
    const ReplaySetup setup = {
        {schedule->copies, replayer->side.suite}, &replayer->device, replayer->index, replay->check != SANITIZER_INIT};
    g_autofree Point **copies = g_new(Point *, replay->points->len);
    double timeout_s = 0;
    for (guint i = 0; i < replay->points->len; i++) {
        const Point *point = g_ptr_array_index(replay->points, i);
        Point *lined = g_hash_table_lookup(schedule->lined, point);
        copies[i] = lined ? lined : copy_point(schedule->copies, point);
        g_autoptr(Job) job = job_new(setup.side.suite, setup.side.run, copies[i], setup.device);
        timeout_s = fmax(timeout_s, job ? job->stopping.timeout_s : 0);
    }
    g_autoptr(GString) transcript = transcript_new(&setup, copies, replay->points->len, error);
    const double limit_s = replay->brief ? BRIEF_LIMIT_S : START_LIMIT_S + TIMEOUT_FACTOR * timeout_s;
    return transcript
               ? tool_process_start((const char *const *)replayer->commands[replay->check], transcript, limit_s, error)
               : NULL;
}

static void count_result(Schedule *schedule, const Replay *replay)
{
    const ToolOutcome outcome = replay->result.outcome;
    schedule->replayer->has_worked |= outcome == TOOL_CLEAN || outcome == TOOL_FOUND;
    schedule->replayer->failures += outcome == TOOL_FAILED;
    schedule->done++;
}

static void start_replay(Schedule *schedule, guint slot, Replay *replay)
{
    const Replayer *replayer = schedule->replayer;
    const bool late = (double)(g_get_monotonic_time() - schedule->start_us) / G_USEC_PER_SEC >= BRIEF_LIMIT_S;
    const bool hopeless = !replayer->has_worked && replayer->failures > MOST_TOOL_PROCESSES;
    g_autoptr(GError) error = NULL;
    if (!hopeless && !(late && replay->brief && !replay->urgent))
        schedule->processes[slot] = start_process(schedule, replay, &error);
    schedule->running[slot] = replay;
    if (error)
        replay->result = (ToolResult){.outcome = TOOL_FAILED, .words = g_strdup(error->message)};
    if (!schedule->processes[slot])
        count_result(schedule, replay);
}

static void advance_processes(Schedule *schedule)
{
    struct pollfd outputs[MOST_TOOL_PROCESSES];
    for (guint slot = 0; slot < MOST_TOOL_PROCESSES; slot++) {
        const ToolProcess *process = schedule->processes[slot];
        outputs[slot] = (struct pollfd){.fd = process ? tool_process_fd(process) : -1, .events = POLLIN};
    }
    poll(outputs, MOST_TOOL_PROCESSES, POLL_INTERVAL_MS);
    for (guint slot = 0; slot < MOST_TOOL_PROCESSES; slot++) {
        if (!schedule->processes[slot] ||
            !tool_process_advance(schedule->processes[slot], &schedule->running[slot]->result))
            continue;
        g_clear_pointer(&schedule->processes[slot], tool_process_free);
        count_result(schedule, schedule->running[slot]);
    }
}

bool replays_run(Replayer *replayer, GArray *replays, guint width, GError **error)
{
    if (!replays->len)
        return true;
    g_autoptr(Run) copies = run_for_copies(replayer->side.run);
    g_autoptr(GHashTable) lined = g_hash_table_new(NULL, NULL);
    Schedule schedule = {.replayer = replayer, .copies = copies, .lined = lined};
    if (replayer->compile.amend)
        compile_lined_copies(&schedule, replays);
    schedule.start_us = g_get_monotonic_time();
    for (guint next = 0; schedule.done < replays->len && !*replayer->compile.stop;) {
        replayer->monitor->progress(replayer->monitor, "sanitizing", schedule.done, replays->len);
        for (guint slot = 0; slot < width; slot++)
            while (!schedule.processes[slot] && next < replays->len)
                start_replay(&schedule, slot, &g_array_index(replays, Replay, next++));
        advance_processes(&schedule);
    }
    for (guint slot = 0; slot < width; slot++)
        g_clear_pointer(&schedule.processes[slot], tool_process_free);
    if (schedule.done < replays->len)
        return fail_with(error, EXIT_FAILED, "interrupted");
    replayer->monitor->progress(replayer->monitor, "sanitizing", replays->len, replays->len);
    return true;
}
