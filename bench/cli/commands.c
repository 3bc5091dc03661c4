#include "bench/cli/command.h"

// clang-format off
#define EACH_COMMAND(X) \
    X(run) \
    X(build) \
    X(show) \
    X(compare) \
    X(history) \
    X(export) \
    X(merge) \
    X(report) \
    X(plot) \
    X(tune) \
    X(init) \
    X(debug) \
    X(doctor) \
    X(metrics) \
    X(help)
// clang-format on

#define DECLARE(name) extern const Command name##_command;
#define LIST(name) &name##_command,

EACH_COMMAND(DECLARE)
const Command *const commands[] = {EACH_COMMAND(LIST) NULL};

const Command *command_find(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(commands)] = {0};
    for (size_t i = 0; commands[i]; i++) {
        if (g_str_equal(commands[i]->name, name))
            return commands[i];
        names[i] = commands[i]->name;
    }
    const char *nearest = nearest_word(name, names);
    if (nearest)
        fail_with(error, EXIT_BAD_INPUT, "unknown command '%s'; did you mean '%s'?", name, nearest);
    else
        fail_with(error, EXIT_BAD_INPUT, "unknown command '%s'; 'cubench --help' lists the commands", name);
    return NULL;
}
