// cubench plot: one chart as a picture.
#include "results/report/plot.h"

#include "bench/cli/steps/inputs.h"
#include "results/text_table.h"

static bool write_plot(const Arguments *arguments, GError **error)
{
    if (!arguments->output)
        return fail_with(error, EXIT_BAD_INPUT, "the chart needs a name; add -o with a file's, such as chart.svg");
    g_autofree char *name = g_path_get_basename(arguments->output);
    g_autofree char *script = arguments->keep ? g_strdup_printf("%s/%s.gp", arguments->keep, name) : NULL;
    g_auto(Inputs) inputs = {0};
    if (!inputs_find(&inputs, arguments, error) ||
        !inputs_check_output(&inputs, arguments->output, arguments->force, error) ||
        (script && g_file_test(script, G_FILE_TEST_EXISTS) &&
         !inputs_check_output(&inputs, script, arguments->force, error)) ||
        !inputs_load(&inputs, arguments, error))
        return false;
    const PlotRequest request = {arguments->chart,  arguments->x,      arguments->y,
                                 arguments->series, arguments->output, script};
    g_autofree char *caption = plot_write((const Run *const *)inputs.runs->pdata, (const char *const *)inputs.paths,
                                          inputs.runs->len, &request, error);
    if (!caption)
        return false;
    text_print(stderr, STYLE_PLAIN, 0, "%s", g_strchomp(caption));
    text_print(stdout, STYLE_PLAIN, 0, "%s", arguments->output);
    if (script)
        text_print(stdout, STYLE_PLAIN, 0, "%s", script);
    return true;
}

static ExitCode plot(const Arguments *arguments, GError **error)
{
    return write_plot(arguments, error) ? EXIT_PASSED : EXIT_BAD_INPUT;
}

const Command plot_command = {
    .name = "plot",
    .operands = "[FILES.h5...] -o CHART.svg|png|pdf",
    .summary = "Draw one chart",
    .most_files = G_MAXUINT,
    .options = (const OptionId[]){OPTION_OUTPUT, OPTION_FORCE, OPTION_BENCH, OPTION_VARIANT, OPTION_SET, OPTION_X,
                                  OPTION_Y, OPTION_SERIES, OPTION_CHART, OPTION_KEEP, OPTION_END},
    .execute = plot,
    .details = "--x and --series take a parameter, or bench, variant or file. --y takes time, bandwidth, flops, items, "
               "registers, spill_bytes, stack_bytes, shared_bytes, occupancy or a metric. Files, benches and variants "
               "always get lines of their own. A tune that is not named is shown at its fastest, and an axis at the "
               "problem that takes longest. --chart draws one of the report's charts instead. Exits 3 without gnuplot.",
    .example = "plot run.h5 --bench triad --x n --y bandwidth -o triad.svg",
};
