// Help on the terminal, and the tables that it shares with the manual.
#pragma once

#include "bench/cli/options.h"

// Both print to standard output.
void help_print_overview(void);
void help_print_command(const Command *command);

// Prints `term`, indented, and `text` wrapped from `column` on.
void help_print_entry(const char *term, int column, const char *text);

// These return a string that the caller frees.
char *option_spelling(const Option *option); // "-o, --output FILE"
char *command_usage(const Command *command); // "cubench show [FILE.h5] [OPTIONS]"

// Indexed by ExitCode.
extern const char *const exit_code_meanings[EXIT_UNDECIDED + 1];
