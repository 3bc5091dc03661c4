#include "bench/cli/manual/manual.h"
#include "bench/cli/options.h"
#include "cupti/sets.h"

static void append_command_names(GString *out)
{
    for (const Command *const *command = commands; *command; command++)
        g_string_append_printf(out, "%s ", (*command)->name);
}

// The pattern of a `case` branch for the options whose value is not a path.
static void append_pathless_options(GString *out)
{
    const char *separator = "";
    for (const Option *option = option_table; option < option_table + OPTION_COUNT; option++) {
        if (!option->value || option->takes == TAKES_PATH)
            continue;
        g_string_append_printf(out, "%s--%s", separator, option->name);
        separator = "|";
        if (option->letter)
            g_string_append_printf(out, "|-%c", option->letter);
    }
}

void manual_bash(GString *out)
{
    g_string_append(out, "# shellcheck shell=bash\n"
                         "_cubench() {\n"
                         "    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} choices=\n"
                         "    if ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == help ]]; then\n"
                         "        choices='");
    append_command_names(out);
    g_string_append(out, "--help --version'\n"
                         "    elif [[ $word == -* ]]; then\n"
                         "        case ${COMP_WORDS[1]} in\n");
    for (const Command *const *command = commands; *command; command++) {
        g_string_append_printf(out, "        %s) choices='", (*command)->name);
        for (const OptionId *id = (*command)->options; *id; id++)
            g_string_append_printf(out, "--%s ", option_table[*id].name);
        g_string_append(out, "--help' ;;\n");
    }
    g_string_append_printf(out,
                           "        esac\n"
                           "    elif [[ $previous == --%s ]]; then\n"
                           "        choices='",
                           option_table[OPTION_METRICS].name);
    for (const MetricSet *set = metric_sets; set->name; set++)
        g_string_append_printf(out, "%s ", set->name);
    g_string_append(out, "'\n"
                         "    else\n"
                         "        case $previous in\n"
                         "        ");
    append_pathless_options(out);
    g_string_append(out, ") ;;\n"
                         "        *) compopt -o default ;;\n"
                         "        esac\n"
                         "    fi\n"
                         "    mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- \"$word\")\n"
                         "}\n"
                         "complete -F _cubench cubench\n");
}
