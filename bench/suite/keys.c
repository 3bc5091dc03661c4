// The keys, and the readers of those whose values are simple.
#include "bench/suite/nvcc_line.h"
#include "bench/suite/sanitizer_names.h"
#include "bench/suite/syntax.h"

#include <math.h>
#include <string.h>

enum { MOST_WORDS = 1000, MOST_SAMPLES = 1000000 };

static bool read_words(const Reader *reader, Line *line)
{
    g_autoptr(GArray) items = line_items(reader, line);
    if (!items)
        return false;
    if (items->len > MOST_WORDS)
        return complain(reader->diagnostics, line->value.start, "the list is past the limit of %d items", MOST_WORDS);
    line->words = pool_array(reader->pool, sizeof(Word));
    for (guint i = 0; i < items->len; i++) {
        const Span item = g_array_index(items, Span, i);
        Span before = item;
        Span after = item;
        if (span_cut(item, ";", &before, &after))
            return reader_expected(reader, (Span){before.end, item.end}, "','");
        const Word word = {reader_text(reader, span_unquote(item)), item.start};
        if (!*word.text || strpbrk(word.text, "\r\n"))
            return complain(reader->diagnostics, item.start, "an item of a list is some text on one line");
        g_array_append_val(line->words, word);
    }
    return true;
}

// Words that are never paths, so that a space means a missing comma.
static bool read_plain_words(const Reader *reader, Line *line)
{
    if (!read_words(reader, line))
        return false;
    for (guint i = 0; i < line->words->len; i++) {
        const Word *word = word_at(line->words, i);
        if (strpbrk(word->text, " \t"))
            return complain(reader->diagnostics, word->at, "'%s' is more than a word; separate them with commas",
                            word->text);
    }
    return true;
}

static bool read_suite_name(const Reader *reader, Line *line)
{
    if (!read_words(reader, line))
        return false;
    if (line->words->len > 1 || strchr(word_at(line->words, 0)->text, '/'))
        return complain(reader->diagnostics, line->value.start,
                        "the name becomes a part of file names, so it holds no '/' or ','");
    return true;
}

static bool read_path(const Reader *reader, Line *line)
{
    return read_words(reader, line) &&
           (line->words->len == 1 ||
            complain(reader->diagnostics, line->value.start, "expected one path; quote one that holds a comma"));
}

// Reads a setting that becomes a parameter if it is a list.
static bool read_choices(const Reader *reader, Line *line, bool (*convert)(const Reader *, const Word *, Value *))
{
    if (!read_words(reader, line))
        return false;
    List *list = list_new(reader->pool, 1);
    for (guint i = 0; i < line->words->len; i++) {
        Value value = {.kind = VALUE_WORD, .word = word_at(line->words, i)->text};
        if (convert && !convert(reader, word_at(line->words, i), &value))
            return false;
        list_append(list, value);
    }
    line->list = list;
    return true;
}

static bool convert_switch(const Reader *reader, const Word *word, Value *value)
{
    *value = value_word(word->text);
    return value->kind == VALUE_BOOL ||
           complain(reader->diagnostics, word->at, "expected 'on' or 'off', not '%s'", word->text);
}

static bool convert_arch(const Reader *reader, const Word *word, Value *value)
{
    Arch arch = {0};
    if (g_ascii_strcasecmp(word->text, "native") == 0)
        value->word = "native";
    else if (arch_parse(word->text, &arch))
        value->word = pool_keep(reader->pool, arch_name(arch));
    else
        return complain(reader->diagnostics, word->at, "unknown arch '%s'; " ARCH_SPELLINGS, word->text);
    return true;
}

static bool convert_cache(const Reader *reader, const Word *word, Value *value)
{
    value->word = g_ascii_strcasecmp(word->text, "warm") == 0 ? "warm" : "cold";
    return g_ascii_strcasecmp(word->text, value->word) == 0 ||
           complain(reader->diagnostics, word->at, "expected 'cold' or 'warm', not '%s'", word->text);
}

static bool read_switch(const Reader *reader, Line *line)
{
    return read_choices(reader, line, convert_switch);
}

static bool read_arch(const Reader *reader, Line *line)
{
    return read_choices(reader, line, convert_arch);
}

static bool read_cache(const Reader *reader, Line *line)
{
    return read_choices(reader, line, convert_cache);
}

static bool read_program(const Reader *reader, Line *line)
{
    return read_choices(reader, line, NULL);
}

static bool read_flags(const Reader *reader, Line *line)
{
    line->words = pool_array(reader->pool, sizeof(Word));
    if (span_is_empty(line->value))
        return true;
    g_autofree char *text = span_copy(line->value);
    g_auto(GStrv) arguments = NULL;
    if (!g_shell_parse_argv(g_strdelimit(text, "\r", ' '), NULL, &arguments, NULL))
        return complain(reader->diagnostics, line->value.start, "the flags have a quote that is not closed");
    if (!arguments[1] && span_unquote(line->value).start != line->value.start && strstr(arguments[0], " -"))
        return complain(reader->diagnostics, line->value.start,
                        "in quotes, these flags are one argument; leave the quotes out");
    // Beside cubench's own it would add a target, and the point would not run the code that it names.
    const char *arch = nvcc_arch_option((const char *const *)arguments);
    if (arch)
        return complain(reader->diagnostics, line->value.start,
                        "'%s' cannot be among the flags; give the variant a line such as '%s'", arch,
                        keys[KEY_ARCH].example);
    for (char **argument = arguments; *argument; argument++) {
        if (g_str_has_suffix(*argument, ",") || g_str_has_suffix(*argument, ";") || g_str_equal(*argument, "//"))
            return complain(reader->diagnostics, line->value.start,
                            "'%s' is no flag; flags are separated by spaces, and a comment starts with '#'", *argument);
        const Word word = {reader_text(reader, span_of(*argument)), line->value.start};
        g_array_append_val(line->words, word);
    }
    return term_read(reader, line, TERM_FLAGS, line->value);
}

static bool read_count(const Reader *reader, Line *line, int64_t least, int64_t most)
{
    Value value = {0};
    int64_t count = 0;
    if (!read_constant(reader, line->value, &value))
        return false;
    if (!value_is_number(value) || !value_whole(value, &count) || count < least || count > most)
        return complain(reader->diagnostics, line->value.start,
                        "expected a whole number from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT, least, most);
    line->count = (uint64_t)count;
    return true;
}

static bool read_seed(const Reader *reader, Line *line)
{
    return read_count(reader, line, 0, INT64_MAX);
}

static bool read_samples(const Reader *reader, Line *line)
{
    return read_count(reader, line, 1, MOST_SAMPLES);
}

typedef struct {
    const char *name;
    double times, over;
} Unit;

// A bare number is refused: 0.5 could be a fraction or a percentage, and 100 seconds or milliseconds.
static bool read_quantity(const Reader *reader, Line *line, const Unit *units, const char *expected)
{
    g_autofree char *text = span_copy(line->value);
    char *end = NULL;
    const double number = g_ascii_strtod(text, &end);
    for (const Unit *unit = units; unit->name; unit++) {
        line->number = number * unit->times / unit->over;
        const bool positive = line->number > 0 || (line->number == 0 && line->key == KEY_THRESHOLD);
        if (end > text && span_is_any_case(span_trim(span_of(end)), unit->name) && positive && isfinite(line->number))
            return true;
    }
    return complain(reader->diagnostics, line->value.start, "expected %s, as in '%s', not '%.*s'", expected,
                    keys[line->key].example, SPAN_FORMAT(line->value));
}

static bool read_percentage(const Reader *reader, Line *line)
{
    static const Unit units[] = {{"%", 1, 100}, {NULL, 0, 0}};
    return read_quantity(reader, line, units, "a positive percentage");
}

static bool read_duration(const Reader *reader, Line *line)
{
    static const Unit units[] = {{"us", 1, 1e6}, {"ms", 1, 1e3}, {"s", 1, 1}, {"min", 60, 1}, {NULL, 0, 0}};
    return read_quantity(reader, line, units, "a positive time in us, ms, s or min");
}

static bool read_tolerance(const Reader *reader, Line *line)
{
    line->any = span_is_any_case(line->value, "any");
    if (line->any)
        return true;
    g_autoptr(GArray) items = span_split(line->value, false);
    if (items->len > 2)
        return complain(reader->diagnostics, line->value.start, "a tolerance is 'REL, ABS', 'REL' or 'any'");
    for (guint i = 0; i < items->len; i++)
        if (!term_read(reader, line, TERM_NUMBER, g_array_index(items, Span, i)))
            return false;
    return true;
}

static bool read_order(const Reader *reader, Line *line)
{
    return span_is_any_case(line->value, "any") ||
           complain(reader->diagnostics, line->value.start,
                    "expected 'any', not '%.*s'; an output without this line is compared in order",
                    SPAN_FORMAT(line->value));
}

static bool read_length(const Reader *reader, Line *line)
{
    Span rest = line->value;
    if (token_next(&rest).kind != TOKEN_NAME || !span_is_empty(rest))
        return complain(reader->diagnostics, line->value.start,
                        "expected the name of the output that holds the length, as in '%s'", keys[line->key].example);
    return read_words(reader, line);
}

// Leaves the set of Sanitizer in the line's count.
static bool read_sanitizers(const Reader *reader, Line *line)
{
    if (span_is_any_case(line->value, "none"))
        return true;
    if (!read_plain_words(reader, line))
        return false;
    for (guint i = 0; i < line->words->len; i++) {
        const Word *word = word_at(line->words, i);
        unsigned which = 0;
        while (which < SANITIZER_COUNT && g_ascii_strcasecmp(word->text, sanitizer_names[which].word) != 0)
            which++;
        if (which == SANITIZER_COUNT)
            return complain(reader->diagnostics, word->at,
                            "expected any of 'memory', 'race' and 'init', or 'none' alone, not '%s'", word->text);
        line->count |= 1U << which;
    }
    return true;
}

static bool read_expression(const Reader *reader, Line *line)
{
    return term_read(reader, line, TERM_NUMBER, line->value);
}

static bool read_snippet(const Reader *reader, Line *line)
{
    return term_read(reader, line, TERM_SNIPPET, line->value);
}

static bool read_statements(const Reader *reader, Line *line)
{
    return term_read(reader, line, TERM_HOST, line->value);
}

static bool read_formula(const Reader *reader, Line *line)
{
    return term_read(reader, line, TERM_FORMULA, line->value);
}

enum {
    SUITE = 1 << LEVEL_SUITE,
    VARIANT = 1 << LEVEL_VARIANT,
    PARENT = 1 << LEVEL_BENCH,
    BENCH = PARENT | 1 << LEVEL_CHILD,
};

// clang-format off
const Key keys[KEY_COUNT] = {
    [KEY_NAME] = {"name", SUITE, NAMES_NONE, MERGE_REPLACE, false, read_suite_name, "name = kernels"},
    [KEY_SEED] = {"seed", SUITE, NAMES_NONE, MERGE_REPLACE, false, read_seed, "seed = 7"},
    [KEY_SEPARABLE] = {"separable", SUITE | VARIANT, NAMES_OWN_KEY, MERGE_REPLACE, false, read_switch,
                       "separable = on"},
    [KEY_LTO] = {"lto", SUITE | VARIANT, NAMES_OWN_KEY, MERGE_REPLACE, false, read_switch, "lto = on"},
    [KEY_DEBUG] = {"debug", SUITE | VARIANT, NAMES_OWN_KEY, MERGE_REPLACE, false, read_switch, "debug = on"},
    [KEY_ARCH] = {"arch", SUITE | VARIANT, NAMES_OWN_KEY, MERGE_REPLACE, false, read_arch, "arch = 90"},
    [KEY_NVCC] = {"nvcc", SUITE | VARIANT, NAMES_OWN_KEY, MERGE_REPLACE, false, read_program,
                  "nvcc = /opt/cuda/bin/nvcc"},
    [KEY_HOST_COMPILER] = {"host_compiler", SUITE | VARIANT, NAMES_OWN_KEY, MERGE_REPLACE, false, read_program,
                           "host_compiler = g++-13"},
    [KEY_COMPILE_COMMANDS] = {"compile_commands", SUITE | VARIANT, NAMES_NONE, MERGE_REPLACE, false, read_path,
                              "compile_commands = build/compile_commands.json"},
    [KEY_FLAGS] = {"flags", SUITE | VARIANT | BENCH, NAMES_NONE, MERGE_REPEAT, false, read_flags,
                   "flags = --use_fast_math"},
    [KEY_VARIANTS] = {"variants", SUITE | BENCH, NAMES_NONE, MERGE_REPLACE, false, read_plain_words,
                      "variants = release, debug"},
    [KEY_SOURCE] = {"source", SUITE | BENCH, NAMES_NONE, MERGE_EXTEND, false, read_words, "source = a.cu, b.cuh"},
    [KEY_INCLUDE] = {"include", SUITE | BENCH, NAMES_NONE, MERGE_EXTEND, false, read_words, "include = ../include"},
    [KEY_LIBRARIES] = {"libraries", SUITE | BENCH, NAMES_NONE, MERGE_EXTEND, false, read_plain_words,
                       "libraries = cublas"},
    [KEY_AXIS] = {"axis", PARENT, NAMES_DECLARE_MANY, MERGE_REPEAT, false, read_list, "axis n = 1Mi, 64Mi"},
    [KEY_TUNE] = {"tune", VARIANT | BENCH, NAMES_DECLARE_MANY, MERGE_REPEAT, false, read_list,
                  "tune block = 32 .. 1024 times 2"},
    [KEY_LET] = {"let", BENCH, NAMES_DECLARE, MERGE_REPEAT, false, read_expression, "let blocks = n / 256"},
    [KEY_WHERE] = {"where", BENCH, NAMES_NONE, MERGE_REPEAT, false, read_expression, "where = block <= n"},
    [KEY_DEFINE] = {"define", BENCH, NAMES_DECLARE, MERGE_REPEAT, false, read_snippet, "define TILE = tile"},
    [KEY_CONST] = {"const", BENCH, NAMES_DECLARE, MERGE_REPEAT, false, read_snippet, "const UNROLL = 4"},
    [KEY_IN] = {"in", PARENT, NAMES_DECLARE, MERGE_REPEAT, true, read_buffer, "in x = float[n] uniform(0, 1)"},
    [KEY_OUT] = {"out", PARENT, NAMES_DECLARE, MERGE_REPEAT, true, read_buffer, "out y = float[n]"},
    [KEY_INOUT] = {"inout", PARENT, NAMES_DECLARE, MERGE_REPEAT, true, read_buffer, "inout y = float[n] constant(0)"},
    [KEY_SCRATCH] = {"scratch", BENCH, NAMES_DECLARE, MERGE_REPEAT, true, read_buffer, "scratch temp = float[n]"},
    [KEY_SYMBOL] = {"symbol", BENCH, NAMES_DECLARE, MERGE_REPEAT, true, read_buffer, "symbol taps = float[9]"},
    [KEY_LAUNCH] = {"launch", BENCH, NAMES_NONE, MERGE_REPEAT, true, read_launch,
                    "launch = kernel<<<grid, block>>>(y, x, n)"},
    [KEY_CALL] = {"call", BENCH, NAMES_NONE, MERGE_REPLACE, true, read_statements, "call = run(y, x, n, stream)"},
    [KEY_SETUP] = {"setup", BENCH, NAMES_NONE, MERGE_EXTEND, true, read_statements, "setup = Plan plan(n)"},
    [KEY_REFERENCE] = {"reference", BENCH, NAMES_NONE, MERGE_REPLACE, true, read_reference,
                       "reference = host truth(y, x, n)"},
    [KEY_EXPECT] = {"expect", BENCH, NAMES_OUTPUT, MERGE_REPEAT, true, read_formula, "expect y = 2 * x[i]"},
    [KEY_TOLERANCE] = {"tolerance", SUITE | BENCH, NAMES_OUTPUT, MERGE_REPEAT, false, read_tolerance,
                       "tolerance y = 1e-3, 0"},
    [KEY_ORDER] = {"order", PARENT, NAMES_OUTPUT, MERGE_REPEAT, false, read_order, "order y = any"},
    [KEY_LENGTH] = {"length", PARENT, NAMES_OUTPUT, MERGE_REPEAT, false, read_length, "length y = count"},
    [KEY_SANITIZE] = {"sanitize", SUITE | BENCH, NAMES_NONE, MERGE_REPLACE, false, read_sanitizers,
                      "sanitize = memory, race, init"},
    [KEY_BYTES] = {"bytes", BENCH, NAMES_NONE, MERGE_REPLACE, false, read_expression, "bytes = 8 * n"},
    [KEY_FLOPS] = {"flops", BENCH, NAMES_NONE, MERGE_REPLACE, false, read_expression, "flops = 2 * n"},
    [KEY_ITEMS] = {"items", BENCH, NAMES_NONE, MERGE_REPLACE, false, read_expression, "items = n"},
    [KEY_METRICS] = {"metrics", SUITE | BENCH, NAMES_NONE, MERGE_REPLACE, false, read_plain_words,
                     "metrics = memory, stalls"},
    [KEY_CACHE] = {"cache", SUITE | PARENT, NAMES_OWN_KEY, MERGE_REPLACE, false, read_cache, "cache = warm"},
    [KEY_PRECISION] = {"precision", SUITE | BENCH, NAMES_NONE, MERGE_REPLACE, false, read_percentage,
                       "precision = 0.5%"},
    [KEY_SAMPLES] = {"samples", SUITE | BENCH, NAMES_NONE, MERGE_REPLACE, false, read_samples, "samples = 100"},
    [KEY_MAX_TIME] = {"max_time", SUITE | BENCH, NAMES_NONE, MERGE_REPLACE, false, read_duration, "max_time = 2s"},
    [KEY_TIMEOUT] = {"timeout", SUITE | BENCH, NAMES_NONE, MERGE_REPLACE, false, read_duration, "timeout = 10s"},
    [KEY_THRESHOLD] = {"threshold", SUITE | BENCH, NAMES_NONE, MERGE_REPLACE, false, read_percentage,
                       "threshold = 2%"},
};
// clang-format on

KeyId key_find(Span word)
{
    KeyId key = 0;
    while (key < KEY_COUNT && !span_is_any_case(word, keys[key].name))
        key++;
    return key;
}
