#include "bench/cli/print/help.h"

#include <stdio.h>
#include <string.h>

enum { PAGE_WIDTH = 100, COMMAND_COLUMN = 12, OPTION_COLUMN = 28 };

const char *const exit_code_meanings[EXIT_UNDECIDED + 1] = {
    [EXIT_PASSED] = "Everything asked for was done and passed",
    [EXIT_FAILED] = "A regression, or a point that failed",
    [EXIT_BAD_INPUT] = "Bad input: arguments, suite or results file",
    [EXIT_MACHINE] = "The machine lacks something: GPU, nvcc, gnuplot, counter permission, disk space",
    [EXIT_UNDECIDED] = "The gate could not decide",
};

// The cursor is at `column`, and further lines start there.
static void print_wrapped(const char *text, int column)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    int at = column;
    for (char **word = words; *word; word++) {
        if (at > column && at + 1 + (int)strlen(*word) > PAGE_WIDTH)
            at = printf("\n%*s", column, "") - 1;
        at += printf("%s%s", at > column ? " " : "", *word);
    }
    putchar('\n');
}

void help_print_entry(const char *term, int column, const char *text)
{
    const int at = printf("  %s", term);
    if (at < column)
        printf("%*s", column - at, "");
    else
        printf("\n%*s", column, "");
    print_wrapped(text, column);
}

char *option_spelling(const Option *option)
{
    GString *text = g_string_new(NULL);
    if (option->letter)
        g_string_printf(text, "-%c, ", option->letter);
    g_string_append_printf(text, "--%s", option->name);
    if (option->value)
        g_string_append_printf(text, " %s", option->value);
    return g_string_free(text, FALSE);
}

char *command_usage(const Command *command)
{
    return g_strdup_printf("cubench %s%s%s%s%s", command->name, *command->operands ? " " : "", command->operands,
                           *command->options ? " [OPTIONS]" : "", command->passes_on ? " [-- ARGUMENTS]" : "");
}

void help_print_overview(void)
{
    puts("Usage: cubench COMMAND [ARGUMENTS] [OPTIONS]\n\n"
         "Times CUDA kernels across block sizes and compiler settings, checks their answers, and catches slowdowns.\n\n"
         "Commands:");
    for (const Command *const *command = commands; *command; command++)
        help_print_entry((*command)->name, COMMAND_COLUMN, (*command)->summary);
    puts("\nExit codes:");
    for (size_t code = 0; code < G_N_ELEMENTS(exit_code_meanings); code++)
        printf("  %zu  %s\n", code, exit_code_meanings[code]);
    puts("\n'cubench help COMMAND' gives a command's options, and 'cubench --version' the version.");
}

void help_print_command(const Command *command)
{
    g_autofree char *usage = command_usage(command);
    printf("Usage: %s\n\n%s.\n", usage, command->summary);
    if (command->details) {
        putchar('\n');
        print_wrapped(command->details, 0);
    }
    if (*command->options)
        puts("\nOptions:");
    for (const OptionId *id = command->options; *id; id++) {
        const Option *option = &option_table[*id];
        g_autofree char *spelling = option_spelling(option);
        g_autofree char *aligned = g_strconcat(option->letter ? "" : "    ", spelling, NULL);
        help_print_entry(aligned, OPTION_COLUMN, option->help);
    }
    if (command->example)
        printf("\nExample:\n  cubench %s\n", command->example);
}
