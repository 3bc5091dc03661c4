// From physical lines to logical ones.
#include "bench/suite/syntax.h"

#include <string.h>

typedef struct {
    Document *document;
    Diagnostics *diagnostics;
    Span rest;
    // Of the line that is being read:
    LogicalLine line;
    bool cpp;
    bool fresh; // No token since the last line break.
    const char *backslash;
    const char *openers[EXPR_MOST_NESTING];
    size_t depth;
} Scanner;

static const char *line_end(const char *at)
{
    return at + strcspn(at, "\n");
}

static void blank(Scanner *scanner, const char *start, const char *end)
{
    memset(scanner->document->text + (start - scanner->document->text), ' ', (size_t)(end - start));
}

static void break_line(Scanner *scanner, const char *at, const char *message)
{
    if (!scanner->line.broken)
        complain(scanner->diagnostics, at, "%s", message);
    scanner->line.broken = true;
}

// The end of the comment that `token` starts, or NULL.
static const char *comment_end(Scanner *scanner, Token token)
{
    const char *at = token.span.start;
    if (*at == '#' || (*at == ';' && scanner->fresh) || (scanner->cpp && span_is(token.span, "//")))
        return line_end(at);
    if (!scanner->cpp || !span_is(token.span, "/*"))
        return NULL;
    const char *end = strstr(token.span.end, "*/");
    if (!end)
        break_line(scanner, at, "this comment is never closed");
    return end ? end + 2 : line_end(at);
}

// The next token that is not in a comment. It stays in `rest`.
static Token peek_past_comments(Scanner *scanner)
{
    for (;;) {
        const Token token = token_peek(scanner->rest);
        if (memchr(scanner->rest.start, '\n', (size_t)(token.span.start - scanner->rest.start)))
            scanner->fresh = true;
        scanner->rest.start = token.span.start;
        const char *end = token.kind == TOKEN_MARK ? comment_end(scanner, token) : NULL;
        if (!end)
            return token;
        blank(scanner, token.span.start, end);
        scanner->rest.start = end;
    }
}

static bool starts_section(Span rest)
{
    if (!token_accept(&rest, "["))
        return false;
    const Span kind = token_next(&rest).span;
    return span_is_any_case(kind, "bench") || span_is_any_case(kind, "variant") || span_is_any_case(kind, "suite");
}

static void track_brackets(Scanner *scanner, Token token)
{
    const char *at = token.span.start;
    const int nesting = token_nesting(token);
    if (nesting > 0 && scanner->depth == EXPR_MOST_NESTING)
        break_line(scanner, at, "brackets are nested past the limit of 64 levels; name a part with 'let'");
    if (nesting > 0 && scanner->depth++ < EXPR_MOST_NESTING)
        scanner->openers[scanner->depth - 1] = at;
    if (nesting < 0 && scanner->depth == 0)
        break_line(scanner, at, "this bracket closes nothing");
    if (nesting < 0 && scanner->depth > 0 && --scanner->depth < EXPR_MOST_NESTING) {
        const char pair[] = {*scanner->openers[scanner->depth], *at, '\0'};
        if (!strstr("()[]{}", pair))
            break_line(scanner, at, "this bracket does not match the one that is open");
    }
}

static void take(Scanner *scanner, Token token)
{
    if (scanner->backslash && scanner->fresh)
        blank(scanner, scanner->backslash, scanner->backslash + 1);
    scanner->backslash = span_is(token.span, "\\") ? token.span.start : NULL;
    scanner->fresh = false;
    scanner->rest.start = token.span.end;
    scanner->line.span.end = token.span.end;
    const char *invalid = NULL;
    if (!g_utf8_validate_len(token.span.start, (gsize)(token.span.end - token.span.start), &invalid))
        break_line(scanner, invalid, "this is not UTF-8 text; save the file as UTF-8");
    if (span_is(token.span, "\""))
        break_line(scanner, token.span.start, "this quote is not closed on its line");
    track_brackets(scanner, token);
}

static LogicalLine scan_line(Scanner *scanner, Token token)
{
    const KeyId key = key_find(token.span);
    const bool header = span_is(token.span, "[");
    scanner->line = (LogicalLine){.span = token.span};
    scanner->cpp = key != KEY_COUNT && keys[key].cpp;
    scanner->backslash = NULL;
    scanner->depth = 0;
    bool goes_on = false;
    do {
        take(scanner, token);
        token = peek_past_comments(scanner);
        goes_on = (scanner->depth > 0 || scanner->backslash) && !header;
    } while (token.kind != TOKEN_END && (!scanner->fresh || (goes_on && !starts_section(scanner->rest))));

    LogicalLine *line = &scanner->line;
    if (scanner->depth > 0) {
        // What follows was not meant as a part of this line.
        break_line(scanner, scanner->openers[0], "this bracket is never closed");
        line->span.end = scanner->rest.start = line_end(scanner->openers[0]);
    } else if (scanner->backslash) {
        line->span.end = scanner->backslash;
    }
    line->span = span_trim(line->span);
    while (line->span.end > line->span.start && line->span.end[-1] == ';')
        line->span = span_trim((Span){line->span.start, line->span.end - 1});
    scanner->cpp = false;
    return *line;
}

GArray *document_lines(Document *document, Diagnostics *diagnostics)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(LogicalLine));
    Scanner scanner = {.document = document,
                       .diagnostics = diagnostics,
                       .rest = {document->text, document->text + document->length},
                       .fresh = true};
    for (Token token = peek_past_comments(&scanner); token.kind != TOKEN_END && !diagnostics_full(diagnostics);
         token = peek_past_comments(&scanner)) {
        const LogicalLine line = scan_line(&scanner, token);
        if (!span_is_empty(line.span))
            g_array_append_val(lines, line);
    }
    return lines;
}
