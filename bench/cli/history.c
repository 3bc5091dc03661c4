// cubench history: trends over a series of results files.
#include "bench/cli/command.h"
#include "results/gate/print.h"
#include "results/store/store.h"

static bool load_runs(const Arguments *arguments, GPtrArray *runs, GError **error)
{
    for (GStrv file = arguments->files; *file; file++) {
        Run *run = store_load(*file, error);
        if (!run)
            return false;
        g_ptr_array_add(runs, run);
        // Benches come and go, so the selection need not match every run.
        if (!plan_narrow(run, &arguments->selection, false, error))
            return false;
        // Machine code is most of a file, and would add up over a long series.
        g_hash_table_remove_all(run->blobs);
    }
    return true;
}

static bool print_history(const Arguments *arguments, GError **error)
{
    const bool json = g_strcmp0(arguments->format, "json") == 0;
    if (arguments->format && !json && !g_str_equal(arguments->format, "table"))
        return fail_with(error, EXIT_BAD_INPUT, "a history has no format '%s'; use 'table' or 'json'",
                         arguments->format);
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    if (!load_runs(arguments, runs, error))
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
