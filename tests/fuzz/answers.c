// The supervisor against a worker that may say anything. The linker puts functions of this file in place of those that
// start a process and send it a request, so that a run takes milliseconds.
//
// The input's first line is "gate", "race" or anything else. Each further line is the text of one message, but:
//   ~TEXT   answers all the `time` requests in a row: its one graph is repeated, and its spans, as each needs.
//   !BYTES  goes on the channel with no header, and ends this worker. The next one goes on from the next line.
//   =A P    ends this worker, which leaves the mark of activity A and point P.
#include "bench/cli/print/table.h"
#include "bench/cli/steps/replay.h"
#include "bench/measure/measure.h"
#include "results/export/export.h"
#include "results/store/store.h"
#include "tests/fuzz/targets.h"

#include <glib/gstdio.h>
#include <math.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static const char suite_text[] = "[bench b]\nsource = k.cu\ntune block = 32, 64\nout y = float[1]\n"
                                 "launch = k<<<1, block>>>(y)\nlaunch = k<<<1, block>>>(y)\n"
                                 "metrics = overview, energy\nmax_time = 1ms\nbytes = 4\n";

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): the functions that stand in have no other way.
static struct {
    char **unsaid; // The lines that are left.
    int channel, mark;
} worker = {.channel = -1};

static void hang_up(void)
{
    if (worker.channel >= 0)
        close(worker.channel);
    worker.channel = -1;
}

// Nothing reads meanwhile, so a message that does not fit the socket is cut short.
static void say(const char *text)
{
    const uint64_t header[] = {strlen(text), 0};
    send(worker.channel, header, sizeof header, MSG_DONTWAIT);
    if (send(worker.channel, text, strlen(text), MSG_DONTWAIT) != (ssize_t)strlen(text))
        hang_up();
}

static void say_timings(const char *pattern, const json_t *request)
{
    json_auto_t *answer = json_loads(pattern, 0, NULL);
    json_t *model = json_array_get(json_object_get(answer, "graphs"), 0);
    const json_t *spans = json_object_get(model, "spans_ns");
    json_t *graphs = json_array();
    EACH_ITEM (ids, json_object_get(request, "graphs")) {
        json_t *graph = json_copy(model);
        json_t *own = json_array();
        EACH_ITEM (id, ids)
            json_array_append(
                own, json_array_get(spans, (size_t)(json_integer_value(id) + 1) % MAX(json_array_size(spans), 1)));
        json_object_set_new(graph, "spans_ns", own);
        json_array_append_new(graphs, graph);
    }
    json_object_set_new(answer, "graphs", graphs);
    g_autofree char *text = json_dumps(answer, 0);
    say(text ? text : "");
}

static void leave_mark(const char *words)
{
    char *rest = NULL;
    const guint64 activity = g_ascii_strtoull(words, &rest, 10);
    const uint64_t mark = mark_of(1, (Activity)(activity % 8), (uint32_t)g_ascii_strtoull(rest, NULL, 10));
    g_assert_cmpint(pwrite(worker.mark, &mark, sizeof mark, 0), ==, sizeof mark);
}

static void answer_to(const json_t *request)
{
    while (*worker.unsaid && **worker.unsaid == '~') {
        if (json_object_get(request, "graphs")) {
            say_timings(*worker.unsaid + 1, request);
            return;
        }
        worker.unsaid++;
    }
    const char *line = *worker.unsaid ? *worker.unsaid++ : "!";
    if (*line == '!')
        send(worker.channel, line + 1, strlen(line + 1), MSG_DONTWAIT);
    else if (*line == '=')
        leave_mark(line + 1);
    else
        say(line);
    if (*line == '!' || *line == '=')
        hang_up();
}

#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter)
gboolean __wrap_g_spawn_async_with_pipes_and_fds(const char *folder, const char *const *argv, const char *const *envp,
                                                 GSpawnFlags flags, GSpawnChildSetupFunc setup, gpointer data, int in,
                                                 int out, int err, const int *sources, const int *destinations,
                                                 gsize count, GPid *pid, int *in_pipe, int *out_pipe, int *err_pipe,
                                                 GError **error)
{
    hang_up();
    worker.channel = dup(sources[0]);
    worker.mark = sources[1];
    answer_to(NULL);
    *pid = G_MAXINT; // No process can have it.
    return TRUE;
}

// These requests get no answer.
bool __wrap_channel_send(int fd, const json_t *message, GBytes *bytes)
{
    return true;
}

bool __wrap_channel_send_text(int fd, const GString *text, GBytes *bytes)
{
    json_auto_t *message = json_loads(text->str, 0, NULL);
    g_assert_nonnull(message);
    answer_to(message);
    return true;
}
// NOLINTEND(misc-unused-parameters, readability-non-const-parameter)

static void plan(Loaded *loaded, const char *code_hash)
{
    Run *run = loaded->run = run_new();
    loaded->suite = suite_file_parse("suite.cfg", suite_text, strlen(suite_text), NULL);
    g_assert_true(plan_expand(loaded->suite, &(const Selection){0}, "90", 0, run, NULL));
    Build *build = run_add_build(run);
    const Kernel kernel = {run_text(run, "k"), run_text(run, "k(float *)"), run_text(run, "p8"), NAN, {32, 0, 0, 0}};
    g_array_append_val(build->kernels, kernel);
    g_array_append_val(build->kernels, kernel);
    build->code_hash = run_text(run, code_hash);
    for (guint i = 0; i < run->points->len; i++)
        ((Point *)g_ptr_array_index(run->points, i))->build = build;
}

// Whatever it was told, the run can be printed, and what it saves loads again.
static void check_run(const Run *run)
{
    g_autofree char *path = NULL;
    close(g_file_open_tmp("cubench-fuzz-XXXXXX", &path, NULL));
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) loaded = store_save(run, path, &error) ? store_load(path, &error) : NULL;
    g_unlink(path);
    g_assert_no_error(error);
    FILE *nowhere = fopen("/dev/null", "w");
    table_print(run, true, nowhere);
    export_json(run, true, nowhere);
    export_csv(run, true, nowhere);
    export_markdown(run, true, nowhere);
    fclose(nowhere);
}

static void check_progress(G_GNUC_UNUSED Monitor *monitor, G_GNUC_UNUSED const char *stage, size_t done, size_t total)
{
    g_assert_cmpuint(done, <=, total);
}

bool read_answers(GBytes *input)
{
    static const volatile sig_atomic_t never = 0;
    const GateOptions options = {.threshold = NAN};
    g_autofree char *text = g_strdup_printf("%.*s\n", (int)g_bytes_get_size(input),
                                            g_bytes_get_size(input) ? (const char *)g_bytes_get_data(input, NULL) : "");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    worker.unsaid = lines + 1;
    g_auto(Loaded) side = {0};
    g_auto(Loaded) base = {0};
    plan(&side, "new");
    if (g_str_equal(lines[0], "gate")) {
        plan(&base, "old");
        gate_begin(side.run, base.run, &options);
    }
    Monitor monitor = {check_progress};
    const Measurement measurement = {.side = {side.run, side.suite},
                                     .base = {base.run, base.suite},
                                     .race = g_str_equal(lines[0], "race"),
                                     .monitor = &monitor};
    g_setenv("CUBENCH_WORKER", "never-started", FALSE);
    g_autoptr(Crew) crew = crew_start(NULL, NULL, &never, NULL);
    Device device = {0};
    const bool measured = crew_device(crew, side.run, &device, NULL) && measure_run(&measurement, crew, NULL);
    hang_up();
    if (base.run)
        gate_finish(side.run, base.run, &options);
    check_run(side.run);
    return measured && !run_failed(side.run);
}
