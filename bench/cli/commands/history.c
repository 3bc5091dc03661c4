// cubench history: trends over a series of results files.
#include "bench/cli/command.h"
#include "bench/cli/steps/inputs.h"
#include "results/gate/print.h"

static bool print_history(const Arguments *arguments, GError **error)
{
    const bool json = g_strcmp0(arguments->format, "json") == 0;
    if (arguments->format && !json && !g_str_equal(arguments->format, "table"))
        return fail_with(error, EXIT_BAD_INPUT, "a history has no format '%s'; use 'table' or 'json'",
                         arguments->format);
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    // Benches come and go, so the selection need not match every run.
    if (!load_series(arguments->files, &arguments->selection, false, runs, error))
        return false;
    g_autoptr(History) history = history_new(runs, arguments->gate.threshold);
    if (!history->trends->len)
        return fail_with(error, EXIT_BAD_INPUT,
                         "no selected point has a time in these files; give files that 'cubench run' wrote, and check "
                         "any --bench, --variant or --set");
    if (json)
        history_print_json(history, stdout);
    else
        history_print_table(history, arguments->verbose, stdout);
    return true;
}

static ExitCode history(const Arguments *arguments, GError **error)
{
    return print_history(arguments, error) ? EXIT_PASSED : EXIT_BAD_INPUT;
}

const Command history_command = {
    .name = "history",
    .operands = "FILES.h5...",
    .summary = "Show each point's trend, and the run and commit at which it changed",
    .least_files = 1,
    .most_files = G_MAXUINT,
    .options = (const OptionId[]){OPTION_THRESHOLD, OPTION_FORMAT, OPTION_BENCH, OPTION_VARIANT, OPTION_SET,
                                  OPTION_VERBOSE, OPTION_END},
    .execute = history,
    .details = "Orders the runs by their start, and judges each point's last time against its first, so that small "
               "slowdowns add up. GPU models are kept apart. The formats are table and json. It reports, and exits 0 "
               "whatever it finds.",
    .example = "history runs/*.h5",
};
