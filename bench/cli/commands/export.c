// cubench export: a stored run for other tools.
#include "results/export/export.h"
#include "bench/cli/command.h"
#include "bench/cli/steps/inputs.h"

static ExitCode export(const Arguments *arguments, GError **error)
{
    Exporter *exporter = exporter_find(arguments->format ? arguments->format : "json", error);
    g_autoptr(Run) run = exporter ? load_selected(arguments->files[0], arguments, error) : NULL;
    if (!run)
        return EXIT_BAD_INPUT;
    exporter(run, arguments->samples, stdout);
    return EXIT_PASSED;
}

const Command export_command = {
    .name = "export",
    .operands = "[FILE.h5]",
    .summary = "Print a results file as JSON, CSV or Markdown",
    .most_files = 1,
    .options = (const OptionId[]){OPTION_FORMAT, OPTION_SAMPLES, OPTION_BENCH, OPTION_VARIANT, OPTION_SET, OPTION_END},
    .execute = export,
    .details = "The formats are json (the default), csv and md. What was not measured is null or empty, never 0. With "
               "--samples, CSV has a row for each sample. With no file, it takes the newest in runs/.",
    .example = "export --format csv",
};
