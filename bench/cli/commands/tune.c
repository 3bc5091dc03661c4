// cubench tune: find each problem's best point, without measuring every point in full.
#include "bench/cli/steps/git.h"
#include "bench/cli/steps/interrupt.h"
#include "bench/cli/steps/output.h"
#include "bench/cli/steps/prepare.h"
#include "bench/cli/steps/replay.h"
#include "bench/cli/steps/sanitize.h"
#include "bench/suite/sanitizers.h"
#include "bench/tune/winners.h"

// What one `tune` holds from start to end.
typedef struct {
    const Arguments *arguments;
    Loaded side;
    Objective objective;
    const char *objective_metrics[2];
    GStrv metrics;
    WinnersPrinter *print;
    Tuning tuning;
    Output output;
} Session;

static void session_release(Session *session)
{
    output_release(&session->output);
    g_clear_pointer(&session->tuning.arena.crew, crew_free);
    g_clear_pointer(&session->tuning.catalog, catalog_free);
    loaded_release(&session->side);
    sanitize_options_release(&session->tuning.sanitize);
    objective_release(&session->objective);
    g_strfreev(session->metrics);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, session_release)

static bool load(Session *session, GError **error)
{
    const Arguments *arguments = session->arguments;
    if (!budget_parse(arguments->budget, &session->tuning.budget, error) ||
        !objective_parse(arguments->objective, &session->objective, error) ||
        !prepare_metric_words(arguments, &session->metrics, error) ||
        !(session->print = winners_printer(arguments->format, error)))
        return false;
    if (arguments->device && (strchr(arguments->device, ',') || g_str_equal(arguments->device, "all")))
        return fail_with(error, EXIT_BAD_INPUT, "rivals are timed on one GPU; give '--device' one number, not '%s'",
                         arguments->device);
    session->side = (Loaded){run_new(), prepare_suite(arguments, error)};
    return session->side.suite && prepare_check_metrics(session->side.suite, error);
}

static bool start_crew(Session *session, GError **error)
{
    Arena *arena = &session->tuning.arena;
    session->objective_metrics[0] = session->objective.metric;
    arena->objective = &session->objective;
    arena->measurement = (Measurement){.side = {session->side.run, session->side.suite},
                                       .metrics = (const char *const *)session->metrics,
                                       .gated_metrics = session->objective_metrics,
                                       .monitor = &session->output.monitor};
    return (arena->crew = prepare_crew(session->arguments, &arena->measurement, error));
}

// A space that is raced in full has a run's limits, and shows all its errors before any work.
static bool count_points(Session *session, GError **error)
{
    g_autoptr(Run) listed = run_new();
    int64_t native_cc = 0;
    const bool planned =
        prepare_plan(session->side.suite, session->arguments, &session->tuning.arena.crew, listed, &native_cc, error);
    session->tuning.planned = listed->points->len;
    return planned;
}

static bool prepare_sanitizer(Session *session, GError **error)
{
    const Arguments *arguments = session->arguments;
    Tuning *tuning = &session->tuning;
    tuning->sanitize =
        (SanitizeOptions){.replayer = {.side = tuning->arena.measurement.side, .monitor = &session->output.monitor},
                          .crew = tuning->arena.crew,
                          .everything = arguments->sanitize,
                          .by_default = true};
    sanitize_allow_compiling(&tuning->sanitize, tuning->compile);
    const bool required = arguments->sanitize || suite_file_sanitizes(session->side.suite, &arguments->selection);
    return sanitize_find_tool(&tuning->sanitize, required, error);
}

static bool prepare(Session *session, GError **error)
{
    const Arguments *arguments = session->arguments;
    const Loaded side = session->side;
    Tuning *tuning = &session->tuning;
    Device device = {0};
    g_autoptr(GitQuery) git = git_query_start(suite_operand(arguments));
    if (!start_crew(session, error) || (!budget_is_set(tuning->budget) && !count_points(session, error)) ||
        !crew_device(tuning->arena.crew, side.run, &device, error))
        return false;
    tuning->catalog = catalog_new(side.suite, &arguments->selection, arguments->arch, &device, side.run, error);
    if (!tuning->catalog || !output_claim(&session->output, arguments, side.run, suite_file_name(side.suite), error))
        return false;
    tuning->seed = (uint32_t)MAX(arguments->seed, 1);
    tuning->compile = (CompileOptions){.jobs = (guint)arguments->jobs,
                                       .truth_arch = plan_truth_arch(side.run, arguments->arch, device.cc),
                                       .stop = interrupt_flag()};
    git_query_finish(git, side.run);
    prepare_provenance(arguments, side.run);
    return prepare_sanitizer(session, error);
}

static void show(const Session *session, const Winners *winners)
{
    session->print(winners, stdout);
    fflush(stdout);
    if (session->print != winners_print_table && !(session->arguments->quiet && winners_pass(winners)))
        winners_print_remarks(winners, stderr);
}

static ExitCode execute(const Arguments *arguments, GError **error)
{
    g_auto(Session) session = {.arguments = arguments};
    if (!load(&session, error) || !prepare(&session, error))
        return EXIT_BAD_INPUT;

    // Whatever stops the search, the best so far is saved and shown.
    g_autoptr(GError) trouble = NULL;
    output_keep_saved(&session.output);
    g_autoptr(GArray) rankings = tuner_run(&session.tuning, &trouble);
    crew_dismiss(session.tuning.arena.crew);
    progress_clear(&session.output.progress);
    const Winners winners = {session.side.run, &session.objective, rankings};
    const bool tried = session.side.run->points->len;
    const bool saved = tried && output_save(&session.output, error);
    if (tried || !trouble)
        show(&session, &winners);
    if (saved && (*interrupt_flag() || !arguments->quiet))
        fprintf(stderr, "%sresults: %s\n", *interrupt_flag() ? "interrupted; " : "", session.output.path);
    if (saved && !*interrupt_flag() && !arguments->no_report) {
        interrupt_guard(session.output.claim);
        output_report(&session.output, arguments->force);
    }
    output_release(&session.output);
    interrupt_resume();
    if (trouble && !*error)
        g_propagate_error(error, g_steal_pointer(&trouble));
    return winners_pass(&winners) ? EXIT_PASSED : EXIT_FAILED;
}

const Command tune_command = {
    .name = "tune",
    .operands = "[SUITE.cfg]",
    .summary = "Find each problem's best tune values, without measuring every point in full",
    .most_files = 1,
    .options = (const OptionId[]){OPTION_BUDGET, OPTION_SEED, OPTION_OBJECTIVE, OPTION_FORMAT, OPTION_OUTPUT,
                                  OPTION_FORCE, OPTION_ARCH, OPTION_BENCH, OPTION_VARIANT, OPTION_SET, OPTION_METRICS,
                                  OPTION_SANITIZE, OPTION_DEVICE, OPTION_JOBS, OPTION_NO_REPORT, OPTION_QUIET,
                                  OPTION_COMPILE_COMMANDS, OPTION_CMAKE_TARGET, OPTION_END},
    .execute = execute,
    .details = "Variants, their tunes, child benches and the benches' tunes all compete. Without --budget every point "
               "is raced; with it, a search picks among up to 1,000,000,000. The finalists are measured again. If "
               "compute-sanitizer is there, it checks each winner for a few seconds, or to the end with --sanitize, "
               "and one with a finding gives way to the next best. The winners are printed in the --format table (the "
               "default), c or json. The suite is suite.cfg unless another is named.",
    .example = "tune suite.cfg --budget 30s --format c",
};
