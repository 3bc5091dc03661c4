// Section headers, and the part of a line before its `=`.
#include "bench/suite/syntax.h"
#include "results/error.h"

#include <string.h>

static const char *const level_headers[LEVEL_COUNT] = {"[suite]", "[variant NAME]", "[bench NAME]",
                                                       "[bench NAME.CHILD]"};

typedef struct {
    const Reader *reader;
    const Document *document;
    GPtrArray *sections;
    Section *section;    // The one that is being read.
    GHashTable *headers; // Of the file -> position.
    GHashTable *given;   // The section's settings -> position.
} Sections;

static char *origin_text(const Document *document, const char *at)
{
    g_autofree char *file = g_path_get_basename(document->path);
    return g_strdup_printf("%s:%u", file, document_line(document, at));
}

const char *position_text(Pool *pool, const Document *document, const char *at)
{
    g_autofree char *origin = origin_text(document, at);
    return pool_keep(pool, g_strdup_printf("%s:%u", origin, document_column(document, at)));
}

// Takes over `what`.
static bool claim_once(const Sections *state, GHashTable *seen, char *what, const char *at)
{
    const char *first = g_hash_table_lookup(seen, g_strchomp(what));
    if (!first)
        return g_hash_table_insert(seen, what, (char *)at);
    complain(state->reader->diagnostics, at, "'%s' is given twice; the first is on line %u", what,
             document_line(state->document, first));
    g_free(what);
    return false;
}

static bool check_section_name(const Reader *reader, Level level, Span name)
{
    if (level == LEVEL_SUITE)
        return span_is_empty(name) ||
               complain(reader->diagnostics, name.start, "[suite] takes no name; write 'name = ...' below it");
    if (span_is_empty(name))
        return complain(reader->diagnostics, name.start, "the section needs a name: %s", level_headers[level]);
    const char *dot = NULL;
    for (const char *c = name.start; c < name.end; c++) {
        if (!g_ascii_isalnum(*c) && !strchr("_-+.", *c) && (*c & 0x80) == 0)
            return complain(reader->diagnostics, c, "a section's name holds letters, digits, '_', '-' and '+'");
        if (*c == '.' && level == LEVEL_CHILD && (dot || c == name.start || c + 1 == name.end))
            return complain(reader->diagnostics, c, "a child is named PARENT.CHILD, and has no children of its own");
        dot = *c == '.' ? c : dot;
    }
    return true;
}

static Level read_section_kind(const Reader *reader, Span word)
{
    static const char *const kinds[] = {"suite", "variant", "bench", NULL};
    g_autofree char *text = span_copy(word);
    const char *nearest = nearest_word(text, kinds);
    Level level = LEVEL_SUITE;
    while (level < LEVEL_BENCH && kinds[level] != nearest)
        level++;
    if (!span_is_any_case(word, kinds[level])) {
        g_autofree char *hint = suggestion(text, kinds);
        complain(reader->diagnostics, word.start, "unknown section '%.*s'%s", SPAN_FORMAT(word),
                 *hint ? hint : "; write [suite], [variant NAME] or [bench NAME]");
    }
    return level;
}

static void read_header(Sections *state, LogicalLine logical)
{
    const Reader *reader = state->reader;
    Span rest = logical.span;
    Span inside = {rest.start + 1, rest.end};
    if (span_take_group(&rest, "[", &inside) && !span_is_empty(rest))
        reader_expected(reader, rest, "the end of the line");
    Section *section = POOL_NEW(reader->pool, Section);
    section->level = read_section_kind(reader, token_next(&inside).span);
    const Span name = span_unquote(span_trim(inside));
    section->name = reader_text(reader, name);
    section->at = logical.span.start;
    section->lines = pool_list(reader->pool);
    if (section->level == LEVEL_BENCH && strchr(section->name, '.'))
        section->level = LEVEL_CHILD;
    state->section = section;
    g_hash_table_remove_all(state->given);

    check_section_name(reader, section->level, name);
    const char *header = level_headers[section->level];
    char *what = g_strdup_printf("%.*s %s", (int)strcspn(header + 1, " ]"), header + 1, section->name);
    if (claim_once(state, state->headers, what, section->at))
        g_ptr_array_add(state->sections, section);
}

// Complains, and returns the key that was probably meant, or KEY_COUNT.
static KeyId guess_key(const Sections *state, Span word, Span rest)
{
    const char *names[KEY_COUNT + 1] = {NULL};
    for (KeyId key = 0; key < KEY_COUNT; key++)
        names[key] = keys[key].name;
    g_autofree char *text = span_copy(word);
    const char *nearest = strlen(text) > 1 ? nearest_word(text, names) : NULL;
    Diagnostics *diagnostics = state->reader->diagnostics;
    if (nearest)
        complain(diagnostics, word.start, "unknown key '%s'; did you mean '%s'?", text, nearest);
    else if (token_peek(word).kind != TOKEN_NAME)
        reader_expected(state->reader, word, "a key or a [section]");
    else if (state->section->level >= LEVEL_BENCH && token_accept(&rest, "="))
        complain(diagnostics, word.start, "unknown key '%.*s'; a name needs 'axis', 'tune' or 'let' before it",
                 SPAN_FORMAT(word));
    else
        complain(diagnostics, word.start, "unknown key '%.*s'", SPAN_FORMAT(word));
    return nearest ? key_find(span_of(nearest)) : KEY_COUNT;
}

static bool check_level(const Reader *reader, const Line *line)
{
    const Key *key = &keys[line->key];
    if (key->levels & 1U << line->level)
        return true;
    if (line->level == LEVEL_CHILD && key->levels & 1U << LEVEL_BENCH)
        return complain(reader->diagnostics, line->at,
                        "'%s' belongs in the parent, since its children solve one problem on the same data", key->name);
    g_autoptr(GString) places = g_string_new(NULL);
    for (Level level = LEVEL_SUITE; level < LEVEL_CHILD; level++)
        if (key->levels & 1U << level)
            g_string_append_printf(places, "%s%s", places->len ? " or " : "", level_headers[level]);
    return complain(reader->diagnostics, line->at, "'%s' belongs in %s", key->name, places->str);
}

bool suite_reserves(const char *name)
{
    static const char *const words[] = {"i",
                                        "cc",
                                        "device",
                                        "stream",
                                        "host",
                                        "step",
                                        "sum",
                                        "times",
                                        "device_sm_count",
                                        "device_max_threads",
                                        "dim3",
                                        "device_shared_bytes",
                                        NULL};
    return expr_reserves(name) || g_strv_contains(words, name);
}

static bool read_name(const Reader *reader, Line *line, Span span)
{
    Span rest = span;
    g_autoptr(GString) name = g_string_new(NULL);
    do {
        const Token token = token_peek(rest);
        if (token.kind != TOKEN_NAME)
            return reader_expected(reader, rest, "a name");
        token_next(&rest);
        g_string_append_printf(name, "%s%.*s", name->len ? "::" : "", (int)(token.span.end - token.span.start),
                               token.span.start);
    } while (line->key == KEY_SYMBOL && token_accept(&rest, "::"));
    if (!span_is_empty(rest))
        return complain(reader->diagnostics, span.start, "expected one name before the '=', as in '%s'",
                        keys[line->key].example);
    const Word word = {reader_text(reader, span_of(name->str)), span.start};
    g_array_append_val(line->names, word);
    if (suite_reserves(word.text) || strchr(word.text, '\''))
        return complain(reader->diagnostics, span.start, "'%s' means something else in a suite; choose another name",
                        word.text);
    return true;
}

static bool read_names(const Reader *reader, Line *line, Span head)
{
    const Key *key = &keys[line->key];
    if (key->naming <= NAMES_OWN_KEY)
        return span_is_empty(head) ||
               complain(reader->diagnostics, head.start, "'%s' takes no name: write '%s'", key->name, key->example);
    if (span_is_empty(head))
        return line->key == KEY_TOLERANCE ||
               complain(reader->diagnostics, line->at, "'%s' needs a name, as in '%s'", key->name, key->example);
    Span rest = head;
    Span inside = head;
    if (line->key == KEY_EXPECT && token_accept(&rest, "sum") && span_take_group(&rest, "(", &inside))
        line->sum = span_is_empty(rest);
    if (key->naming != NAMES_DECLARE_MANY)
        return read_name(reader, line, line->sum ? inside : head);
    const bool grouped = span_take_group(&rest, "(", &inside) && span_is_empty(rest) && !span_is_empty(inside);
    g_autoptr(GArray) items = span_split(grouped ? inside : head, false);
    bool read = true;
    for (guint i = 0; i < items->len; i++)
        read = read_name(reader, line, g_array_index(items, Span, i)) && read;
    return read;
}

Line *line_new(const Reader *reader, KeyId key, Span value)
{
    Line *line = POOL_NEW(reader->pool, Line);
    *line = (Line){.key = key,
                   .at = value.start,
                   .value = value,
                   .names = pool_array(reader->pool, sizeof(Word)),
                   .terms = pool_list(reader->pool)};
    return line;
}

static bool read_value(const Sections *state, Line *line)
{
    const Key *key = &keys[line->key];
    const char *name = key->naming == NAMES_OUTPUT && line->names->len ? word_at(line->names, 0)->text : "";
    const bool once = key->merge != MERGE_REPEAT || key->naming == NAMES_OUTPUT;
    if (once && !claim_once(state, state->given, g_strdup_printf("%s %s", key->name, name), line->at))
        return false;
    if (key->naming == NAMES_OWN_KEY) {
        const Word own = {key->name, line->at};
        g_array_append_val(line->names, own);
    }
    if (span_is_empty(line->value) && line->key != KEY_FLAGS)
        return complain(state->reader->diagnostics, line->value.start, "'%s' needs a value, as in '%s'", key->name,
                        key->example);
    // As C++, "f(x)" is a statement that does nothing.
    if (key->cpp && span_unquote(line->value).start != line->value.start)
        return complain(state->reader->diagnostics, line->value.start, "write the value without its quotes, as in '%s'",
                        key->example);
    return key->read(state->reader, line);
}

// False if the line has an error.
static bool read_line(const Sections *state, LogicalLine logical)
{
    const Reader *reader = state->reader;
    Span rest = logical.span;
    Span word = token_next(&rest).span;
    while (rest.start < rest.end && *rest.start == '-' && token_accept(&rest, "-"))
        word.end = token_next(&rest).span.end;
    const KeyId exact = key_find(word);
    const KeyId key = exact == KEY_COUNT ? guess_key(state, word, rest) : exact;
    if (key == KEY_COUNT)
        return false;

    Span head = token_peek(rest).span;
    Span value = {rest.end, rest.end};
    const bool assigns = span_cut(rest, "=", &head, &value);
    Line *line = line_new(reader, key, value);
    line->level = state->section->level;
    line->at = word.start;
    line->origin = pool_keep(reader->pool, origin_text(state->document, line->at));
    line->where = position_text(reader->pool, state->document, value.start);
    if (!assigns)
        complain(reader->diagnostics, line->at, "expected '=' in this line, as in '%s'", keys[key].example);

    const bool sound = exact == key && assigns && !logical.broken;
    const Reader quiet = {reader->pool, NULL};
    const bool named = read_names(sound ? reader : &quiet, line, head);
    line->broken = !(check_level(reader, line) && sound && named && read_value(state, line));
    g_ptr_array_add(state->section->lines, line);
    return !line->broken;
}

GPtrArray *sections_read(const Reader *reader, Document *document)
{
    g_autoptr(GArray) lines = document_lines(document, reader->diagnostics);
    g_autoptr(GHashTable) headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) given = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Sections state = {reader, document, pool_list(reader->pool), NULL, headers, given};
    for (guint i = 0; i < lines->len && !diagnostics_full(reader->diagnostics); i++) {
        const LogicalLine line = g_array_index(lines, LogicalLine, i);
        if (*line.span.start == '[')
            read_header(&state, line);
        else if (state.section)
            state.section->damaged |= !read_line(&state, line);
        else if (i == 0)
            complain(reader->diagnostics, line.span.start,
                     "a suite starts with a section: [bench NAME], [variant NAME] or [suite]");
    }
    return state.sections;
}
