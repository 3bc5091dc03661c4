#include "bench/cli/steps/output.h"

#include "bench/cli/print/table.h"
#include "bench/cli/steps/file_kind.h"
#include "bench/cli/steps/interrupt.h"
#include "bench/cli/steps/verdict.h"
#include "results/report/report.h"
#include "results/store/place.h"
#include "results/temporary.h"

// Saving takes at most a twentieth of a run.
enum { SAVE_INTERVAL_US = 5000000, SAVE_SHARE = 20 };

// A failure now may pass, so the run goes on.
static void save_if_due(Output *output)
{
    g_autoptr(GError) error = NULL;
    if (!output->due_us || g_get_monotonic_time() < output->due_us || *interrupt_flag())
        return;
    if (!output_save(output, &error) && !output->warned) {
        progress_clear(&output->progress);
        fprintf(stderr, "cubench: warning: measuring on, but unsaved: %s\n", error->message);
    }
    output->warned = error;
}

static void on_progress(Monitor *monitor, const char *stage, size_t done, size_t total)
{
    Output *output = (Output *)monitor;
    output->progress.monitor.progress(&output->progress.monitor, stage, done, total);
    save_if_due(output);
}

bool output_claim(Output *output, const Arguments *arguments, const Run *run, const char *suite_name, GError **error)
{
    *output =
        (Output){{on_progress}, progress_init(arguments->quiet), .run = run, .claimed_us = g_get_monotonic_time()};
    const char *requested = arguments->resume ? arguments->resume : arguments->output;
    bool is_input = place_is_same(requested, arguments->against);
    for (GStrv file = arguments->files; *file; file++)
        is_input |= place_is_same(requested, *file);
    if (is_input)
        return fail_with(error, EXIT_BAD_INPUT, "the output '%s' is also an input; choose another name", requested);
    if (!file_kind_check(arguments->output, FILE_RESULTS, error))
        return false;
    temporary_sweep();
    output->claim = store_claim(requested, suite_name, arguments->force || arguments->resume, error);
    output->path = output->claim ? output->claim->path : NULL;
    interrupt_guard(output->claim);
    return output->claim;
}

void output_release(Output *output)
{
    progress_clear(&output->progress);
    interrupt_guard(NULL);
    g_clear_pointer(&output->claim, store_unclaim);
}

void output_keep_saved(Output *output)
{
    output->due_us = output->claimed_us + SAVE_INTERVAL_US;
    interrupt_defer();
    save_if_due(output);
}

bool output_save(Output *output, GError **error)
{
    const gint64 start_us = g_get_monotonic_time();
    const bool saved = store_save(output->run, output->path, error);
    const gint64 end_us = g_get_monotonic_time();
    output->due_us = end_us + MAX(SAVE_INTERVAL_US, SAVE_SHARE * (end_us - start_us));
    return saved;
}

ExitCode output_show(const Output *output, const Arguments *arguments, GError **error)
{
    const Run *run = output->run;
    ExitCode code = run_failed(run) ? EXIT_FAILED : EXIT_PASSED;
    if (!arguments->format || g_str_equal(arguments->format, "table")) {
        table_print(run, arguments->verbose, stdout);
        if (run->baseline)
            putchar('\n');
    }
    if (run->baseline)
        code = verdict_report(run, arguments, error);
    fflush(stdout);
    if (!arguments->quiet)
        fprintf(stderr, "results: %s\n", output->path);
    return code;
}

void output_report(const Output *output, bool force)
{
    g_autofree char *path = report_path_beside(output->path);
    g_autofree char *label = g_path_get_basename(output->path);
    g_autofree char *quoted = g_shell_quote(output->path);
    g_autoptr(GError) error = NULL;
    if (!force && g_file_test(path, G_FILE_TEST_EXISTS))
        fail_with(&error, EXIT_BAD_INPUT, "'%s' exists", path);
    else if (report_write(&output->run, (const char *const *)&label, 1, path, &error) && output->progress.stream)
        fprintf(stderr, "report:  %s\n", path);
    if (error)
        fprintf(stderr, "no report: %s\n'cubench report %s' writes it later\n", error->message, quoted);
}
