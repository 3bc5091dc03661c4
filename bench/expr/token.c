#include "bench/expr/token.h"

#include <string.h>

Span span_of(const char *text)
{
    return (Span){text, text + strlen(text)};
}

Span span_trim(Span span)
{
    while (span.start < span.end && g_ascii_isspace(*span.start))
        span.start++;
    while (span.start < span.end && g_ascii_isspace(span.end[-1]))
        span.end--;
    return span;
}

bool span_is_empty(Span span)
{
    return token_peek(span).kind == TOKEN_END;
}

bool span_is(Span span, const char *text)
{
    const size_t length = strlen(text);
    return (size_t)(span.end - span.start) == length && memcmp(span.start, text, length) == 0;
}

bool span_is_any_case(Span span, const char *text)
{
    const size_t length = strlen(text);
    return (size_t)(span.end - span.start) == length && g_ascii_strncasecmp(span.start, text, length) == 0;
}

char *span_copy(Span span)
{
    return g_strndup(span.start, (gsize)(span.end - span.start));
}

Span span_unquote(Span span)
{
    const Token token = token_peek(span);
    if (token.kind != TOKEN_QUOTED || token.span.end != span.end)
        return span;
    return (Span){token.span.start + 1, token.span.end - 1};
}

// An apostrophe within a word, as in 1'000 or a file's name, opens no quote.
static bool continues_word(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '\'';
}

static const char *name_end(const char *at, const char *end)
{
    while (at < end && continues_word(*at))
        at++;
    return at;
}

// As far as the preprocessor takes a number, but for the `..` of a range.
static const char *number_end(const char *start, const char *end)
{
    const bool hex = end - start > 1 && g_ascii_tolower(start[1]) == 'x';
    const char *at = start + 1;
    for (; at < end; at++) {
        const bool point = *at == '.' && (at + 1 == end || at[1] != '.');
        const bool sign = (*at == '+' || *at == '-') && g_ascii_tolower(at[-1]) == (hex ? 'p' : 'e');
        if (!continues_word(*at) && !point && !sign)
            break;
    }
    return at;
}

// NULL if the quote is not closed on its line.
static const char *quote_end(const char *start, const char *end)
{
    for (const char *at = start + 1; at < end && *at != '\n'; at++) {
        if (*at == *start)
            return at + 1;
        if (*at == '\\' && at + 1 < end && at[1] != '\n')
            at++;
    }
    return NULL;
}

static const char *mark_end(const char *start, const char *end)
{
    static const char *const marks[] = {
        "<<<", ">>>", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "::", "->", "..", "//", "/*"};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (*start != *marks[i])
            continue;
        const size_t length = strlen(marks[i]);
        if ((size_t)(end - start) >= length && memcmp(start, marks[i], length) == 0)
            return start + length;
    }
    const char *at = start + 1;
    if (*start == '\\' && at < end && !g_ascii_isspace(*at))
        at++;
    while (at < end && (*at & 0xC0) == 0x80) // The rest of a UTF-8 character.
        at++;
    return at;
}

Token token_peek(Span rest)
{
    const char *start = rest.start;
    while (start < rest.end && g_ascii_isspace(*start))
        start++;
    if (start == rest.end)
        return (Token){TOKEN_END, {start, start}};
    if (g_ascii_isalpha(*start) || *start == '_')
        return (Token){TOKEN_NAME, {start, name_end(start, rest.end)}};
    if (g_ascii_isdigit(*start) || (*start == '.' && start + 1 < rest.end && g_ascii_isdigit(start[1])))
        return (Token){TOKEN_NUMBER, {start, number_end(start, rest.end)}};
    const char *closed = *start == '"' || *start == '\'' ? quote_end(start, rest.end) : NULL;
    if (closed)
        return (Token){TOKEN_QUOTED, {start, closed}};
    return (Token){TOKEN_MARK, {start, mark_end(start, rest.end)}};
}

Token token_next(Span *rest)
{
    const Token token = token_peek(*rest);
    rest->start = token.span.end;
    return token;
}

bool token_accept(Span *rest, const char *text)
{
    const Token token = token_peek(*rest);
    if (!span_is(token.span, text))
        return false;
    rest->start = token.span.end;
    return true;
}

int token_nesting(Token token)
{
    if (token.kind != TOKEN_MARK)
        return 0;
    const char c = *token.span.start;
    return (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
}

bool span_take_group(Span *rest, const char *opener, Span *inside)
{
    Span after = *rest;
    if (!token_accept(&after, opener))
        return false;
    const char *start = after.start;
    int depth = 1;
    for (Token token = token_next(&after); token.kind != TOKEN_END; token = token_next(&after)) {
        depth += token_nesting(token);
        if (depth == 0) {
            *inside = span_trim((Span){start, token.span.start});
            *rest = after;
            return true;
        }
    }
    return false;
}

bool span_cut(Span span, const char *text, Span *before, Span *after)
{
    Span rest = span;
    int depth = 0;
    for (Token token = token_next(&rest); token.kind != TOKEN_END; token = token_next(&rest)) {
        if (depth == 0 && span_is(token.span, text)) {
            *before = span_trim((Span){span.start, token.span.start});
            *after = span_trim(rest);
            return true;
        }
        depth += token_nesting(token);
    }
    return false;
}

// How many of a template's angle brackets are open after `token`.
static ptrdiff_t angles_after(ptrdiff_t angles, Token before, Token token)
{
    if (before.kind == TOKEN_NAME && span_is(token.span, "<"))
        return angles + 1;
    if (*token.span.start == '>' && token.span.end[-1] == '>')
        return MAX(0, angles - (token.span.end - token.span.start));
    return angles;
}

GArray *span_split(Span span, bool templates)
{
    GArray *items = g_array_new(FALSE, FALSE, sizeof(Span));
    if (span_is_empty(span))
        return items;
    const char *start = span.start;
    int depth = 0;
    ptrdiff_t angles = 0;
    Token token = {TOKEN_END, span};
    do {
        const Token before = token;
        token = token_next(&span);
        depth += token_nesting(token);
        if (token.kind == TOKEN_END || (depth == 0 && angles == 0 && span_is(token.span, ","))) {
            const Span item = span_trim((Span){start, token.span.start});
            g_array_append_val(items, item);
            start = token.span.end;
        } else if (templates && depth == 0) {
            angles = angles_after(angles, before, token);
        }
    } while (token.kind != TOKEN_END);
    return items;
}
