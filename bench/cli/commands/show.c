// cubench show: the table of a stored run.
#include "bench/cli/command.h"
#include "bench/cli/print/sass.h"
#include "bench/cli/print/table.h"
#include "bench/cli/steps/inputs.h"
#include "bench/project/cmake_lines.h"
#include "results/gate/print.h"

static ExitCode show(const Arguments *arguments, GError **error)
{
    const char *target = arguments->project.target;
    if (target && !arguments->cmake) {
        fail_with(error, EXIT_BAD_INPUT, "--cmake-target names the target in the lines of --cmake; give that too");
        return EXIT_BAD_INPUT;
    }
    if (arguments->sass && arguments->cmake) {
        fail_with(error, EXIT_BAD_INPUT, "--sass and --cmake each take the table's place; give one of them");
        return EXIT_BAD_INPUT;
    }
    g_autoptr(Run) run = load_selected(arguments->files[0], arguments, error);
    if (!run)
        return EXIT_BAD_INPUT;
    if (arguments->cmake)
        return cmake_lines_print(run, target ? target : "my_kernels", stdout, error) ? EXIT_PASSED : EXIT_BAD_INPUT;
    if (arguments->sass)
        return sass_print(run, error) ? EXIT_PASSED : EXIT_MACHINE;
    table_print(run, arguments->verbose, stdout);
    if (run->baseline || run->comparisons->len) {
        putchar('\n');
        verdict_print_table(run, arguments->verbose, stdout);
    }
    return EXIT_PASSED;
}

const Command show_command = {
    .name = "show",
    .operands = "[FILE.h5]",
    .summary = "Print the table of a results file",
    .most_files = 1,
    .options = (const OptionId[]){OPTION_BENCH, OPTION_VARIANT, OPTION_SET, OPTION_VERBOSE, OPTION_SASS, OPTION_CMAKE,
                                  OPTION_CMAKE_TARGET, OPTION_END},
    .execute = show,
    .details = "Prints a table for each problem, with the best point and those tied with it, then what each variant "
               "costs, and the verdict of a gated run. With no file, it takes the newest in runs/. --verbose adds "
               "every metric, each point's launch, and each build's flags, command lines and compiler output.",
    .example = "show --bench triad --verbose",
};
