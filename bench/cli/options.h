// The table of options, and the parser that it drives.
#pragma once

#include "bench/cli/command.h"

// What an option takes, and the type of its field in Arguments.
typedef enum {
    TAKES_NOTHING,    // gboolean
    TAKES_TEXT,       // char *
    TAKES_PATH,       // char *
    TAKES_TEXTS,      // GStrv: the option may be repeated.
    TAKES_COUNT,      // int, from 1.
    TAKES_PERCENTAGE, // double, as a fraction.
} Takes;

typedef struct {
    const char *name;
    char letter; // Or 0.
    Takes takes;
    size_t field;      // Its offset in Arguments.
    const char *value; // What the help calls the value, or NULL for a flag.
    const char *help;
} Option;

// Indexed by OptionId.
extern const Option option_table[OPTION_COUNT];

// Parses `argv`, which is the whole command line: "cubench", the command's name, and its words. Text stays the bytes
// that were given, whatever the locale. The caller releases `arguments` even if this fails.
bool arguments_parse(Arguments *arguments, const Command *command, const char *const *argv, GError **error);

void arguments_release(Arguments *arguments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_release)
