// cubench run: compile, check, time, count, store and show.
#include "bench/cli/print/table.h"
#include "bench/cli/steps/git.h"
#include "bench/cli/steps/interrupt.h"
#include "bench/cli/steps/output.h"
#include "bench/cli/steps/prepare.h"
#include "bench/cli/steps/resume.h"
#include "bench/cli/steps/sanitize.h"
#include "bench/cli/steps/verdict.h"
#include "bench/measure/measure.h"
#include "bench/sanitize/gaps.h"
#include "results/shard.h"

// What one `run` holds from start to end.
typedef struct {
    const Arguments *arguments;
    bool stored; // It replays a results file.
    Loaded side, base;
    Shard shard;        // As --shard asks.
    GHashTable *shards; // From shard_keep(), or NULL.
    Loaded earlier;     // What --resume names, until that becomes the side.
    GStrv metrics, gated_metrics;
    Crew *crew;
    SanitizeOptions sanitize;
    Output output;
} Session;

static void session_release(Session *session)
{
    output_release(&session->output);
    g_clear_pointer(&session->crew, crew_free);
    loaded_release(&session->side);
    loaded_release(&session->base);
    loaded_release(&session->earlier);
    g_clear_pointer(&session->shards, g_hash_table_unref);
    sanitize_options_release(&session->sanitize);
    g_strfreev(session->metrics);
    g_strfreev(session->gated_metrics);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, session_release)

static Measurement measurement_of(Session *session)
{
    return (Measurement){.side = {session->side.run, session->side.suite},
                         .base = {session->base.run, session->base.suite},
                         .measure_all = session->arguments->measure_all,
                         .metrics = (const char *const *)session->metrics,
                         .gated_metrics = (const char *const *)session->gated_metrics,
                         .monitor = &session->output.monitor};
}

static bool check_gate_options(const Arguments *arguments, GError **error)
{
    return verdict_check_wanted(arguments, arguments->against, error) && verdict_options_check(arguments, error);
}

static bool check_metrics(Session *session, GError **error)
{
    const Arguments *arguments = session->arguments;
    if (!prepare_metric_words(arguments, &session->metrics, error))
        return false;
    session->gated_metrics = gate_metric_names(&arguments->gate);
    return prepare_check_metrics(session->side.suite, error);
}

// Reads all input, so that what is wrong with it shows before any work.
static bool load(Session *session, GError **error)
{
    const Arguments *arguments = session->arguments;
    const char *path = suite_operand(arguments);
    if (!check_gate_options(arguments, error) || !shard_parse(arguments->shard, &session->shard, error) ||
        (arguments->resume && !resume_load(arguments, &session->earlier, error)))
        return false;
    const bool resumes_alone = arguments->resume && !arguments->files[0];
    session->stored = resumes_alone || is_results_file(path);
    if (resumes_alone)
        loaded_move(&session->side, &session->earlier);
    else if (!session->stored)
        session->side = (Loaded){run_new(), prepare_suite(arguments, error)};
    else if (!replay_load(path, arguments, &session->side, error))
        return false;
    return session->side.suite && check_metrics(session, error) &&
           (!arguments->against || baseline_is_commit(arguments->against) ||
            baseline_load(arguments, &session->base, error));
}

static bool start_crew(Session *session, GError **error)
{
    const Measurement measurement = measurement_of(session);
    session->crew = prepare_crew(session->arguments, &measurement, error);
    return session->crew;
}

static bool take_shard(Session *session, GError **error)
{
    const Arguments *arguments = session->arguments;
    Run *run = session->side.run;
    const bool whole = !run->shard.count;
    if (arguments->shard && !shard_same(run->shard, session->shard) &&
        (!whole || (arguments->resume && !arguments->files[0])))
        return fail_with(error, EXIT_BAD_INPUT, "'%s' is not shard %s, and --shard splits only a suite or a whole file",
                         run->file, arguments->shard);
    if (arguments->shard && whole)
        session->shards = shard_keep(run, session->shard);
    const Shard base = session->base.run ? session->base.run->shard : (Shard){0};
    if (arguments->against && (!whole || base.count) && !shard_check_gate(run->shard, base, error))
        return false;
    if (session->shards && session->base.run)
        shard_keep_baseline(session->base.run, run->shard, session->shards);
    return true;
}

// A resumed run keeps its --sanitize, or leaving that out would let it pass unchecked.
static bool find_sanitizer(Session *session, GError **error)
{
    const Arguments *arguments = session->arguments;
    Run *resumed = arguments->resume && !arguments->files[0] ? session->side.run : session->earlier.run;
    const bool inherited = resumed && sanitize_was_given(resumed);
    if (resumed && resumed->command && arguments->sanitize && !inherited)
        resumed->command = run_printf(resumed, "%s --sanitize", resumed->command);
    session->sanitize.everything = arguments->sanitize || inherited;
    const bool wanted =
        session->sanitize.everything || sanitize_is_in_suite((Side){session->side.run, session->side.suite});
    return !wanted || sanitize_find_tool(&session->sanitize, true, error);
}

static bool resume(Session *session, const Device *device, GError **error)
{
    const Run *now = session->earlier.run ? session->side.run : NULL;
    if (!resume_check(now ? session->earlier.run : session->side.run, session->arguments->resume, now, device, error))
        return false;
    // The suites have the same text, and only the one from the command line can be compiled.
    if (now) {
        run_free(session->side.run);
        session->side.run = g_steal_pointer(&session->earlier.run);
    }
    session->output.run = session->side.run;
    return true;
}

static bool compile(Session *session, GError **error)
{
    const Arguments *arguments = session->arguments;
    const Loaded side = session->side;
    Monitor *monitor = &session->output.monitor;
    Device device = {0};
    g_autoptr(GitQuery) git = session->stored ? NULL : git_query_start(suite_operand(arguments));
    if (!crew_device(session->crew, side.run, &device, error) ||
        !output_claim(&session->output, arguments, side.run, suite_file_name(side.suite), error))
        return false;
    if (!session->stored && !prepare_code(side.suite, arguments, device.cc, monitor, side.run, error))
        return false;
    if (!session->stored)
        sanitize_allow_compiling(&session->sanitize,
                                 (CompileOptions){.jobs = (guint)arguments->jobs,
                                                  .truth_arch = plan_truth_arch(side.run, arguments->arch, device.cc)});
    if (git)
        git_query_finish(git, side.run);
    if (session->earlier.run || (arguments->resume && !arguments->files[0]))
        return resume(session, &device, error);
    prepare_provenance(arguments, side.run);
    return !arguments->against || session->base.run ||
           baseline_build(arguments, side.run, session->shards, device.cc, monitor, &session->base, error);
}

// Returns whether each point that passed has had the checks that were asked for. An earlier `*trouble` is kept.
static bool sanitize(Session *session, GError **trouble)
{
    Run *run = session->side.run;
    SanitizeOptions *options = &session->sanitize;
    options->crew = session->crew;
    options->replayer.side = (Side){run, session->side.suite};
    options->replayer.monitor = &session->output.monitor;
    options->replayer.compile.stop = interrupt_flag();
    g_autoptr(Sanitizing) sanitizing = sanitizing_new(options);
    if (!*interrupt_flag())
        sanitizing_check(sanitizing, run->points, *trouble ? NULL : trouble);
    return gaps_report(sanitizing, run, run->points, *trouble ? NULL : trouble);
}

// Whatever stops the measuring, what has been measured is saved and shown. That is then `*trouble`.
static bool measure(Session *session, GError **trouble, GError **error)
{
    const Arguments *arguments = session->arguments;
    Run *run = session->side.run;
    if (arguments->against) {
        run->baseline = run_text(run, arguments->against);
        gate_begin(run, session->base.run, &arguments->gate);
    }
    run->unfinished = true;
    output_keep_saved(&session->output);
    const Measurement measurement = measurement_of(session);
    measure_run(&measurement, session->crew, trouble);
    run->unfinished = !sanitize(session, trouble) || *interrupt_flag();
    crew_dismiss(session->crew);
    progress_clear(&session->output.progress);
    if (arguments->against)
        gate_finish(run, session->base.run, &arguments->gate);
    return output_save(&session->output, error);
}

static ExitCode execute(const Arguments *arguments, GError **error)
{
    g_auto(Session) session = {.arguments = arguments};
    int64_t native_cc = 0;
    if (!load(&session, error) || (!arguments->dry_run && !start_crew(&session, error)) ||
        (!session.stored &&
         !prepare_plan(session.side.suite, arguments, &session.crew, session.side.run, &native_cc, error)) ||
        !take_shard(&session, error))
        return EXIT_BAD_INPUT;
    if (arguments->dry_run) {
        prepare_print_points(session.side.run);
        return EXIT_PASSED;
    }

    g_autoptr(GError) trouble = NULL;
    if (!find_sanitizer(&session, error) || !compile(&session, error))
        return EXIT_BAD_INPUT;
    const bool saved = measure(&session, &trouble, error);
    if (saved && *interrupt_flag()) {
        fprintf(stderr, "interrupted; what was measured is in %s%s\n", session.output.path,
                arguments->against ? "" : ", which --resume completes");
        interrupt_resume();
    }
    if (!saved) {
        // The times exist nowhere else.
        table_print(session.side.run, arguments->verbose, stdout);
        return EXIT_MACHINE;
    }
    interrupt_guard(session.output.claim);
    const ExitCode code = output_show(&session.output, arguments, error);
    if (!arguments->no_report && !session.side.run->shard.count)
        output_report(&session.output, arguments->force || arguments->resume);
    if (trouble && !*error)
        g_propagate_error(error, g_steal_pointer(&trouble));
    return code;
}

const Command run_command = {
    .name = "run",
    .operands = "[SUITE.cfg | FILE.h5]",
    .summary = "Compile, check and time every point, read its counters, and store the results",
    .most_files = 1,
    .options = (const OptionId[]){OPTION_OUTPUT,
                                  OPTION_FORCE,
                                  OPTION_ARCH,
                                  OPTION_BENCH,
                                  OPTION_VARIANT,
                                  OPTION_SET,
                                  OPTION_METRICS,
                                  OPTION_SANITIZE,
                                  OPTION_DEVICE,
                                  OPTION_RESUME,
                                  OPTION_JOBS,
                                  OPTION_NO_REPORT,
                                  OPTION_DRY_RUN,
                                  OPTION_QUIET,
                                  OPTION_VERBOSE,
                                  OPTION_AGAINST,
                                  OPTION_MEASURE_ALL,
                                  OPTION_THRESHOLD,
                                  OPTION_ACCEPT,
                                  OPTION_GATE_METRIC,
                                  OPTION_FORMAT,
                                  OPTION_JUNIT,
                                  OPTION_COMPILE_COMMANDS,
                                  OPTION_CMAKE_TARGET,
                                  OPTION_SHARD,
                                  OPTION_END},
    .execute = execute,
    .details =
        "The suite is suite.cfg unless another is named. Given a results file, it measures the code in that file "
        "anew and needs no nvcc; that runs the file's code, so trust it as you would a program. With --against "
        "it times the baseline's code beside the new code and gives the gate's verdict.",
    .example = "run suite.cfg --bench triad --set n=1Mi",
};
