// From a command line to Arguments.
#include "bench/cli/options.h"
#include "results/escape.h"

#include <math.h>
#include <string.h>

// What GOption found, before it is checked. Values are read as file names, which GOption leaves unconverted.
typedef struct {
    GStrv values[OPTION_COUNT];
} Given;

static void given_release(Given *given)
{
    for (size_t id = 0; id < OPTION_COUNT; id++)
        g_strfreev(given->values[id]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Given, given_release)

#define FIELD_OF(arguments, option, Type) G_STRUCT_MEMBER(Type, arguments, (option)->field)

static char *quoted_command_line(const char *const *argv)
{
    g_autofree char *words = escape_command(argv + 1);
    return g_strconcat("cubench ", words, NULL);
}

// GOption would read "--force=no" as "--force", and "-bench" and "-j4" as several letters. The first two are refused,
// and the last is spelt out: "--jobs=4".
static bool straighten(char **word, const Option *option, GError **error)
{
    char *text = *word;
    if (text[0] != '-')
        return true;
    g_autofree char *name = g_strndup(text + 1, strcspn(text + 1, "="));
    if (g_str_equal(name, option->name))
        return fail_with(error, EXIT_BAD_INPUT, "unknown option '%s'; did you mean '-%s'?", text, text);
    if (!option->value && name[0] == '-' && g_str_equal(name + 1, option->name) && strchr(text, '='))
        return fail_with(error, EXIT_BAD_INPUT, "'--%s' takes no value", option->name);
    if (option->value && option->letter && text[1] == option->letter && text[2]) {
        *word = g_strdup_printf("--%s=%s", option->name, text + 2);
        g_free(text);
    }
    return true;
}

// Takes the command's options out of `words`.
static bool take_options(Arguments *arguments, const Command *command, GStrv *words, Given *given, GError **error)
{
    for (char **word = *words; *word && !g_str_equal(*word, "--"); word++)
        for (const OptionId *id = command->options; *id; id++)
            if (!straighten(word, &option_table[*id], error))
                return false;

    GOptionEntry entries[OPTION_COUNT] = {0};
    for (size_t i = 0; command->options[i]; i++) {
        const Option *option = &option_table[command->options[i]];
        entries[i] = (GOptionEntry){.long_name = option->name, .short_name = option->letter};
        if (option->takes == TAKES_NOTHING) {
            entries[i].arg_data = &FIELD_OF(arguments, option, gboolean);
        } else {
            entries[i].arg = G_OPTION_ARG_FILENAME_ARRAY;
            entries[i].arg_data = &given->values[command->options[i]];
        }
    }
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_ignore_unknown_options(context, TRUE);
    g_option_context_add_main_entries(context, entries, NULL);

    // With unknown options left alone, a missing value is all that can go wrong.
    g_autofree char *last = g_strdup((*words)[g_strv_length(*words) - 1]);
    return g_option_context_parse_strv(context, words, NULL) ||
           fail_with(error, EXIT_BAD_INPUT, "'%s' needs a value; see 'cubench help %s'", last, command->name);
}

static bool refuse_option(const Command *command, const char *word, GError **error)
{
    const char *start = word + strspn(word, "-");
    g_autofree char *name = g_strndup(start, strcspn(start, "="));
    const char *names[OPTION_COUNT] = {0};
    for (size_t i = 0; command->options[i]; i++)
        names[i] = option_table[command->options[i]].name;

    const char *nearest = nearest_word(name, names);
    if (nearest)
        return fail_with(error, EXIT_BAD_INPUT, "'%s' has no option '%s'; did you mean '--%s'?", command->name, word,
                         nearest);
    return fail_with(error, EXIT_BAD_INPUT, "'%s' has no option '%s'; see 'cubench help %s'", command->name, word,
                     command->name);
}

// `words` are what GOption left: operands, unknown options, and "--" if an operand after it starts with a dash.
static bool take_operands(Arguments *arguments, const Command *command, char *const *words, GError **error)
{
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    bool only_operands = false;
    for (; *words; words++) {
        if (only_operands || (*words)[0] != '-' || !(*words)[1])
            g_strv_builder_add(files, *words);
        else if (g_str_equal(*words, "--"))
            only_operands = true;
        else
            return refuse_option(command, *words, error);
    }
    arguments->files = g_strv_builder_end(files);

    const guint count = g_strv_length(arguments->files);
    if (count < command->least_files)
        return fail_with(error, EXIT_BAD_INPUT, "too few arguments; usage: cubench %s %s", command->name,
                         command->operands);
    if (count > command->most_files)
        return fail_with(error, EXIT_BAD_INPUT, "unexpected argument '%s'; usage: cubench %s %s",
                         arguments->files[command->most_files], command->name, command->operands);
    return true;
}

static bool read_integer(const Option *option, const char *text, int *value, GError **error)
{
    gint64 number = 0;
    if (!g_ascii_string_to_signed(text, 10, 1, G_MAXINT, &number, NULL))
        return fail_with(error, EXIT_BAD_INPUT, "'--%s' takes a whole number from 1, not '%s'", option->name, text);
    *value = (int)number;
    return true;
}

static bool read_percentage(const Option *option, const char *text, double *fraction, GError **error)
{
    char *end = NULL;
    const double percent = g_ascii_strtod(text, &end);
    const bool decimal = end > text && end == text + strspn(text, G_CSET_DIGITS ".") && isfinite(percent);
    if (decimal && !*end)
        return fail_with(error, EXIT_BAD_INPUT, "'--%s %s' is ambiguous; write '%s%%' or '%g%%'", option->name, text,
                         text, 100 * percent);
    if (!decimal || !g_str_equal(end, "%"))
        return fail_with(error, EXIT_BAD_INPUT, "'--%s' takes a percentage such as '0.5%%', not '%s'", option->name,
                         text);
    *fraction = percent / 100;
    return true;
}

static bool read_values(Arguments *arguments, const Option *option, GStrv values, GError **error)
{
    char **value = values;
    do {
        if (!**value)
            return fail_with(error, EXIT_BAD_INPUT, "'--%s' was given an empty value", option->name);
        if (g_str_has_prefix(*value, "--"))
            return fail_with(error, EXIT_BAD_INPUT, "'--%s' needs a value, and '%s' is an option", option->name,
                             *value);
    } while (*++value);
    if (option->takes == TAKES_TEXTS) {
        FIELD_OF(arguments, option, GStrv) = g_strdupv(values);
        return true;
    }
    if (values[1])
        return fail_with(error, EXIT_BAD_INPUT, "'--%s' is given twice, as '%s' and as '%s'; give it once",
                         option->name, values[0], values[1]);
    if (option->takes == TAKES_PATH && g_str_equal(values[0], "-"))
        return fail_with(error, EXIT_BAD_INPUT, "'--%s' takes a path, and '-' stands for no stream here; name a file",
                         option->name);
    switch (option->takes) {
    case TAKES_COUNT:
        return read_integer(option, values[0], &FIELD_OF(arguments, option, int), error);
    case TAKES_PERCENTAGE:
        return read_percentage(option, values[0], &FIELD_OF(arguments, option, double), error);
    default:
        FIELD_OF(arguments, option, char *) = g_strdup(values[0]);
        return true;
    }
}

static void take_passed_on(Arguments *arguments, GStrv words)
{
    while (*words && !g_str_equal(*words, "--"))
        words++;
    arguments->passed_on = g_strdupv(*words ? words + 1 : words);
    for (; *words; words++)
        g_clear_pointer(words, g_free);
}

bool arguments_parse(Arguments *arguments, const Command *command, const char *const *argv, GError **error)
{
    *arguments = (Arguments){.command_line = quoted_command_line(argv), .gate.threshold = NAN};
    g_auto(GStrv) words = g_strdupv((char **)argv + 1);
    g_auto(Given) given = {0};
    if (command->passes_on)
        take_passed_on(arguments, words);
    if (!take_options(arguments, command, &words, &given, error) ||
        !take_operands(arguments, command, words + 1, error))
        return false;
    for (const OptionId *id = command->options; *id; id++)
        if (given.values[*id] && !read_values(arguments, &option_table[*id], given.values[*id], error))
            return false;
    return true;
}

void arguments_release(Arguments *arguments)
{
    for (const Option *option = option_table; option < option_table + OPTION_COUNT; option++) {
        if (option->takes == TAKES_TEXTS)
            g_strfreev(FIELD_OF(arguments, option, GStrv));
        else if (option->takes == TAKES_TEXT || option->takes == TAKES_PATH)
            g_free(FIELD_OF(arguments, option, char *));
    }
    g_strfreev(arguments->files);
    g_strfreev(arguments->passed_on);
    g_free((char *)arguments->command_line);
}
