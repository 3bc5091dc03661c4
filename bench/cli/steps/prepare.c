#include "bench/cli/steps/prepare.h"

#include "bench/cli/steps/file_kind.h"
#include "bench/cli/steps/interrupt.h"
#include "bench/cli/steps/replay.h"
#include "bench/compile/compile.h"
#include "bench/suite/job.h"
#include "cupti/sets.h"
#include "results/format.h"
#include "results/occupancy.h"

#include <stdio.h>

// Any real one serves to find a suite's errors.
enum { STAND_IN_CC = 90 };

const char *suite_operand(const Arguments *arguments)
{
    return arguments->files[0] ? arguments->files[0] : "suite.cfg";
}

SuiteFile *prepare_suite(const Arguments *arguments, GError **error)
{
    const char *path = suite_operand(arguments);
    if (is_results_file(path))
        fail_with(error, EXIT_BAD_INPUT, "'%s' is a results file, and this command compiles; give it the suite", path);
    else if (file_kind(path) == FILE_SOURCE)
        fail_with(error, EXIT_BAD_INPUT, "'%s' is a source, not a suite; 'cubench init' writes a suite for it", path);
    else if (!arguments->files[0] && !g_file_test(path, G_FILE_TEST_EXISTS))
        fail_with(error, EXIT_BAD_INPUT,
                  "there is no '%s' here; name a suite, or write one with 'cubench init SOURCE.cu'", path);
    else
        return suite_file_load(path, &arguments->project, error);
    return NULL;
}

bool prepare_check_metrics(const SuiteFile *suite, GError **error)
{
    g_autoptr(GArray) words = suite_file_metrics(suite);
    for (guint i = 0; i < words->len; i++) {
        const Flag *word = &g_array_index(words, Flag, i);
        if (!metric_word_check(word->text, error)) {
            g_prefix_error(error, "%s: error: ", word->origin);
            return false;
        }
    }
    return true;
}

bool prepare_metric_words(const Arguments *arguments, GStrv *words, GError **error)
{
    *words = arguments->metrics ? g_strsplit(arguments->metrics, ",", -1) : NULL;
    for (char **word = *words; word && *word; word++)
        if (!metric_word_check(g_strstrip(*word), error))
            return false;
    return true;
}

Crew *prepare_crew(const Arguments *arguments, const Measurement *measurement, GError **error)
{
    g_auto(GStrv) counters = measurement_counters(measurement);
    Crew *crew = crew_start(arguments->device, (const char *const *)counters, interrupt_flag(), error);
    if (crew)
        crew_take_turns(crew, measurement->side.run, suite_file_has_calls(measurement->side.suite));
    return crew;
}

bool prepare_plan(const SuiteFile *suite, const Arguments *arguments, Crew **crew, Run *run, int64_t *native_cc,
                  GError **error)
{
    g_autoptr(GError) no_gpu = NULL;
    Device device = {0};
    if (suite_file_wants_native(suite, arguments->arch)) {
        if (!*crew)
            *crew = crew_start(arguments->device, NULL, interrupt_flag(), &no_gpu);
        if (*crew)
            crew_device(*crew, run, &device, &no_gpu);
    }
    if (!suite_file_needs_native(suite, arguments->arch) && g_error_matches(no_gpu, CUBENCH_ERROR, EXIT_MACHINE))
        g_clear_error(&no_gpu);
    *native_cc = device.cc;
    if (!plan_expand(suite, &arguments->selection, arguments->arch, no_gpu ? STAND_IN_CC : device.cc, run, error))
        return false;
    if (no_gpu && arguments->dry_run)
        fprintf(stderr, "no GPU here, so these are the points for --arch %d\n", STAND_IN_CC);
    else if (no_gpu)
        return fail_with(error, (ExitCode)no_gpu->code,
                         "%s\nwithout a GPU, 'cubench build --arch 90' compiles for the one that you name",
                         no_gpu->message);
    return true;
}

bool prepare_code(const SuiteFile *suite, const Arguments *arguments, int64_t native_cc, Monitor *monitor, Run *run,
                  GError **error)
{
    const CompileOptions options = {.jobs = (guint)arguments->jobs,
                                    .truth_arch = plan_truth_arch(run, arguments->arch, native_cc),
                                    .monitor = monitor};
    if (!compile_run(suite, run, &options, error) || !plan_check_arguments(suite, run, error))
        return false;
    run_set_occupancy(run);
    return true;
}

void prepare_provenance(const Arguments *arguments, Run *run)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *started = g_date_time_format_iso8601(now);
    run->started = run_text(run, started);
    run->version = run_text(run, CUBENCH_VERSION);
    run->command = run_text(run, arguments->command_line);
}

void prepare_print_points(const Run *run)
{
    for (guint i = 0; i < run->points->len; i++) {
        g_autofree char *name = point_name(g_ptr_array_index(run->points, i));
        puts(name);
    }
    fprintf(stderr, "%u point%s\n", run->points->len, plural(run->points->len));
}
