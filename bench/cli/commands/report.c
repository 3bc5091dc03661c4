// cubench report: one HTML page about results files.
#include "results/report/report.h"

#include "bench/cli/steps/file_kind.h"
#include "bench/cli/steps/inputs.h"
#include "results/text_table.h"

static bool write_report(const Arguments *arguments, GError **error)
{
    g_auto(Inputs) inputs = {0};
    if (!inputs_find(&inputs, arguments, error))
        return false;
    g_autofree char *beside = inputs.paths[1] ? NULL : report_path_beside(inputs.paths[0]);
    const char *path = arguments->output ? arguments->output : beside ? beside : "report.html";
    const bool renews = g_strcmp0(path, beside) == 0 && report_is_at(path);
    if (!inputs_check_output(&inputs, path, arguments->force || renews, error) ||
        !file_kind_check(path, FILE_REPORT, error) || !inputs_load(&inputs, arguments, error) ||
        !report_write((const Run *const *)inputs.runs->pdata, (const char *const *)inputs.paths, inputs.runs->len, path,
                      error))
        return false;
    text_print(stdout, STYLE_PLAIN, 0, "%s", path);
    return true;
}

static ExitCode report(const Arguments *arguments, GError **error)
{
    return write_report(arguments, error) ? EXIT_PASSED : EXIT_BAD_INPUT;
}

const Command report_command = {
    .name = "report",
    .operands = "[FILES.h5...]",
    .summary = "Write one HTML page with findings, charts and tables",
    .most_files = G_MAXUINT,
    .options = (const OptionId[]){OPTION_OUTPUT, OPTION_FORCE, OPTION_BENCH, OPTION_VARIANT, OPTION_SET, OPTION_END},
    .execute = report,
    .details = "The page needs no network. Several files overlay in its charts. Without -o, the report of FILE.h5 is "
               "FILE.html, which replaces an earlier report of that name, and that of several files is report.html. "
               "Prints the page's path. Exits 3 without gnuplot.",
    .example = "report before.h5 after.h5 -o report.html",
};
