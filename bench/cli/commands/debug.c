// cubench debug: one point under cuda-gdb, compute-sanitizer or ncu.
#include "bench/cli/print/progress.h"
#include "bench/cli/steps/debug_tools.h"
#include "bench/cli/steps/interrupt.h"
#include "bench/cli/steps/prepare.h"
#include "bench/cli/steps/replay.h"
#include "bench/compile/compile.h"
#include "bench/measure/transcript.h"
#include "results/escape.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define REPLAY_FOLDER "runs/debug"

enum { MOST_LISTED = 20 };

typedef struct {
    const Arguments *arguments;
    const Watcher *watcher;
    bool stored; // It runs a results file's code.
    Loaded side;
    Crew *crew; // Only asked for the GPU's facts.
    int index;
    Device device;
} Session;

static void session_release(Session *session)
{
    g_clear_pointer(&session->crew, crew_free);
    loaded_release(&session->side);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, session_release)

static bool refuse_selection(const Run *run, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < MIN(run->points->len, MOST_LISTED); i++) {
        g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
        selection_spell(g_ptr_array_index(run->points, i), builder);
        g_auto(GStrv) words = g_strv_builder_end(builder);
        g_autofree char *line = escape_command((const char *const *)words);
        g_string_append_printf(list, "\n  %s", line);
    }
    if (run->points->len > MOST_LISTED)
        g_string_append_printf(list, "\n  and %u more", run->points->len - MOST_LISTED);
    g_autofree char *text = escape_terminal(list->str);
    return fail_with(error, EXIT_BAD_INPUT, "'debug' takes one point, and %u are selected; choose one with:%s",
                     run->points->len, text);
}

static bool select_point(Session *session, GError **error)
{
    const Arguments *arguments = session->arguments;
    const char *path = suite_operand(arguments);
    Loaded *side = &session->side;
    g_autoptr(GError) trouble = NULL;
    int64_t native_cc = 0;
    session->stored = is_results_file(path);
    if (session->stored)
        replay_load(path, arguments, side, &trouble);
    else if ((*side = (Loaded){run_new(), prepare_suite(arguments, &trouble)}).suite)
        prepare_plan(side->suite, arguments, &session->crew, side->run, &native_cc, &trouble);
    // What is wrong with the selection comes before the lack of a GPU.
    const bool selected = !trouble || (trouble->code == EXIT_MACHINE && side->run && side->run->points->len);
    if (selected && side->run->points->len != 1)
        return refuse_selection(side->run, error);
    if (selected)
        return true;
    g_propagate_error(error, g_steal_pointer(&trouble));
    return false;
}

static bool read_device(Session *session, GError **error)
{
    const char *given = session->arguments->device;
    guint64 index = 0;
    if (given && !g_ascii_string_to_unsigned(given, 10, 0, G_MAXUINT8, &index, NULL))
        return fail_with(error, EXIT_BAD_INPUT, "'debug' uses one GPU, so --device takes a number, not '%s'", given);
    session->index = (int)index;
    return true;
}

static bool find_gpu(Session *session, GError **error)
{
    if (!session->crew)
        session->crew = crew_start(session->arguments->device, NULL, interrupt_flag(), error);
    if (!session->crew || !crew_device(session->crew, session->side.run, &session->device, error))
        return false;
    // The tool would inherit it as a child.
    worker_end(g_ptr_array_index(crew_workers(session->crew), 0));
    return true;
}

static bool compile(const Session *session, const Point *point, GError **error)
{
    const Arguments *arguments = session->arguments;
    const Loaded side = session->side;
    g_auto(Progress) progress = progress_init(arguments->quiet);
    const CompileOptions options = {.truth_arch = plan_truth_arch(side.run, arguments->arch, session->device.cc),
                                    .monitor = &progress.monitor,
                                    .amend = session->watcher->amend};
    if (!compile_run(side.suite, side.run, &options, error))
        return false;
    // -G can take so many registers that the block no longer fits.
    if (session->watcher->tool == TOOL_GDB && lacks_registers(point) &&
        !compile_run(side.suite, side.run, &options, error))
        return false;
    return plan_check_arguments(side.suite, side.run, error);
}

// It is named by its contents, so that a command that was printed earlier keeps its meaning. Returns its absolute path.
static char *save_replay(const GString *contents, GError **error)
{
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, contents->str, (gssize)contents->len);
    g_autofree char *name = g_strdup_printf(REPLAY_FOLDER "/%.16s.replay", hash);
    g_autoptr(GError) cause = NULL;
    if (g_mkdir_with_parents(REPLAY_FOLDER, 0777) == 0 &&
        g_file_set_contents(name, contents->str, (gssize)contents->len, &cause))
        return g_canonicalize_filename(name, NULL);
    fail_with(error, EXIT_MACHINE, "cannot write '%s': %s; start in a writable folder that has room", name,
              cause ? cause->message : g_strerror(errno));
    return NULL;
}

static GStrv prepare_command(Session *session, GError **error)
{
    const Watcher *watcher = session->watcher;
    const Side side = {session->side.run, session->side.suite};
    Point *point = g_ptr_array_index(side.run->points, 0);
    g_autofree char *program = tool_find(watcher->tool, error);
    if (!program || !find_gpu(session, error) || (!session->stored && !compile(session, point, error)))
        return NULL;
    const char *const *given = (const char *const *)session->arguments->passed_on;
    const ReplaySetup setup = {side, &session->device, session->index, !asks_for_initcheck(given)};
    g_autoptr(GString) transcript = transcript_new(&setup, &point, 1, error);
    g_autofree char *replay = transcript ? save_replay(transcript, error) : NULL;
    g_autofree char *found = replay ? worker_path(error) : NULL;
    if (!found)
        return NULL;
    const char *blindness = watcher_blindness(watcher, point->build);
    if (blindness)
        fprintf(stderr,
                "note: this code was built with no debug information, so %s will show %s; give 'debug' the suite to "
                "get them\n",
                tool_facts[watcher->tool].program, blindness);
    g_autofree char *worker = g_canonicalize_filename(found, NULL);
    return watcher_command(watcher, program, point->build, given, worker, replay);
}

static ExitCode debug(const Arguments *arguments, GError **error)
{
    g_auto(Session) session = {.arguments = arguments};
    session.watcher = watcher_find(arguments->tool, (const char *const *)arguments->passed_on, error);
    if (!session.watcher || !read_device(&session, error) || !select_point(&session, error))
        return EXIT_BAD_INPUT;
    g_auto(GStrv) argv = prepare_command(&session, error);
    if (!argv)
        return EXIT_MACHINE;
    if (arguments->print) {
        g_autofree char *line = escape_command((const char *const *)argv);
        puts(line);
        return EXIT_PASSED;
    }
    execv(argv[0], argv);
    fail_with(error, EXIT_MACHINE, "cannot start '%s': %s", argv[0], g_strerror(errno));
    return EXIT_MACHINE;
}

const Command debug_command = {
    .name = "debug",
    .operands = "[SUITE.cfg | FILE.h5]",
    .summary = "Launch one point under cuda-gdb, compute-sanitizer or ncu",
    .most_files = 1,
    .passes_on = true,
    .options =
        (const OptionId[]){OPTION_TOOL, OPTION_PRINT, OPTION_BENCH, OPTION_VARIANT, OPTION_SET, OPTION_ARCH,
                           OPTION_DEVICE, OPTION_QUIET, OPTION_COMPILE_COMMANDS, OPTION_CMAKE_TARGET, OPTION_END},
    .execute = debug,
    .details =
        "The selection has to leave one point, which is launched once with its real data and arguments. For gdb "
        "a suite is built with -G, and the debugger stops in the kernel; for the others it gains only -lineinfo. "
        "A results file runs its code as it is. ARGUMENTS go to the tool. The exit code is the tool's, and 0 "
        "only if the launch ended with no fault.",
    .example = "debug suite.cfg --bench triad --variant release --set n=1Mi --set block=256 --tool sanitizer",
};
