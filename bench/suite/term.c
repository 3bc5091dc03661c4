// Finds the names that an expression or a piece of C++ mentions.
#include "bench/suite/syntax.h"

#include <string.h>

Span flag_placeholder(Span text)
{
    for (const char *open = text.start; open < text.end; open++) {
        if (*open != '{')
            continue;
        const char *close = open + 1;
        while (close < text.end && (g_ascii_isalnum(*close) || *close == '_' || *close == '.'))
            close++;
        if (close < text.end && *close == '}' && (g_ascii_isalpha(open[1]) || open[1] == '_'))
            return (Span){open, close + 1};
    }
    return (Span){text.end, text.end};
}

static void find_placeholders(const Reader *reader, Term *term)
{
    for (Span found = flag_placeholder(term->span); found.start < found.end;
         found = flag_placeholder((Span){found.end, term->span.end})) {
        const Span name = {found.start + 1, found.end - 1};
        const Mention mention = {.name = reader_text(reader, name), .span = name};
        g_array_append_val(term->mentions, mention);
    }
}

// Whether a name between these tokens is being declared, as in a lambda: `float total`, `auto &v`, `k = 0`.
static bool declares(Token earlier, Token before, Token after)
{
    const bool indirect = span_is(before.span, "&") || span_is(before.span, "*");
    g_autofree char *word = span_copy(indirect ? earlier.span : before.span);
    if (span_is(after.span, "=") || type_find(word) || g_str_equal(word, "auto"))
        return true;
    return before.kind == TOKEN_NAME &&
           !g_strv_contains((const char *[]){"return", "else", "case", "const", NULL}, word);
}

static void mark_locals(Term *term)
{
    g_autoptr(GHashTable) locals = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < term->mentions->len; i++)
        if (g_array_index(term->mentions, Mention, i).local)
            g_hash_table_add(locals, (char *)g_array_index(term->mentions, Mention, i).name);
    for (guint i = 0; i < term->mentions->len; i++) {
        Mention *mention = &g_array_index(term->mentions, Mention, i);
        mention->local = g_hash_table_contains(locals, mention->name);
    }
}

static void find_mentions(const Reader *reader, Term *term)
{
    Token earlier = {TOKEN_END, {term->span.start, term->span.start}};
    Token before = earlier;
    Span rest = term->span;
    for (Token token = token_peek(rest); token.kind != TOKEN_END; token = token_peek(rest)) {
        const bool member = span_is(before.span, ".") || span_is(before.span, "->") || span_is(before.span, "::");
        const char *name = member ? NULL : expr_read_name(reader, &rest);
        if (!name)
            token_next(&rest);
        term->qualified |= span_is(token.span, "::");
        if (name && !expr_reserves(name)) {
            const Token after = token_peek(rest);
            const bool formula = term->kind == TERM_FORMULA;
            const bool sum_index = formula && span_is(earlier.span, "sum") && span_is(before.span, "(");
            const Mention mention = {.name = name,
                                     .span = {token.span.start, rest.start},
                                     .called = span_is(after.span, "("),
                                     .qualifies = span_is(after.span, "::"),
                                     .local = sum_index || (formula && declares(earlier, before, after)),
                                     .sum_index = sum_index,
                                     .addressed = span_is(before.span, "&") && span_is(after.span, "[")};
            g_array_append_val(term->mentions, mention);
        }
        earlier = before;
        before = token;
    }
    if (term->kind == TERM_FORMULA)
        mark_locals(term);
}

const Term *term_read(const Reader *reader, Line *line, TermKind kind, Span span)
{
    if (span_is_empty(span)) {
        reader_expected(reader, span, "a value");
        return NULL;
    }
    Term *term = POOL_NEW(reader->pool, Term);
    *term = (Term){.kind = kind, .span = span, .mentions = pool_array(reader->pool, sizeof(Mention))};
    const Reader quiet = {reader->pool, NULL};
    if (kind <= TERM_SNIPPET)
        term->expr = expr_parse(kind == TERM_SNIPPET ? &quiet : reader, span);
    if (kind < TERM_SNIPPET && !term->expr)
        return NULL;
    if (kind == TERM_FLAGS)
        find_placeholders(reader, term);
    else
        find_mentions(reader, term);
    g_ptr_array_add(line->terms, term);
    return term;
}
