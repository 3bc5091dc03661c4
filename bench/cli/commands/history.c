// cubench history: trends over a series of results files.
#include "bench/cli/command.h"
#include "bench/cli/steps/inputs.h"
#include "results/gate/print.h"

// Patterns may overlap, and a run that counted twice would weigh as two. The caller frees them.
static GStrv distinct_files(GStrv files)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GStrvBuilder) distinct = g_strv_builder_new();
    for (; *files; files++)
        if (g_hash_table_add(seen, g_canonicalize_filename(*files, NULL)))
            g_strv_builder_add(distinct, *files);
    return g_strv_builder_end(distinct);
}

static bool print_history(const Arguments *arguments, GError **error)
{
    const bool json = g_strcmp0(arguments->format, "json") == 0;
    if (arguments->format && !json && !g_str_equal(arguments->format, "table"))
        return fail_with(error, EXIT_BAD_INPUT, "a history has no format '%s'; use 'table' or 'json'",
                         arguments->format);
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    g_auto(GStrv) files = distinct_files(arguments->files);
    // Benches come and go, so the selection need not match every run.
    if (!load_series(files, &arguments->selection, false, runs, error))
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
