// cubench help: describe the commands.
#include "bench/cli/print/help.h"

static ExitCode help(const Arguments *arguments, GError **error)
{
    if (!arguments->files[0]) {
        help_print_overview();
        return EXIT_PASSED;
    }
    const Command *command = command_find(arguments->files[0], error);
    if (!command)
        return EXIT_BAD_INPUT;
    help_print_command(command);
    return EXIT_PASSED;
}

const Command help_command = {
    .name = "help",
    .operands = "[COMMAND]",
    .summary = "Describe the commands, or one of them",
    .most_files = 1,
    .options = (const OptionId[]){OPTION_END},
    .execute = help,
};
