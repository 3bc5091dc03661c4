// Text as C's tokens. Every byte belongs to some token, so scanning never fails.
#pragma once

#include <glib.h>
#include <stdbool.h>

// A piece of a document. Its pointers are also its position there.
typedef struct {
    const char *start, *end;
} Span;

// For "%.*s", cut to a length that suits a message.
#define SPAN_FORMAT(span) (int)MIN((span).end - (span).start, 80), (span).start

typedef enum { TOKEN_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_QUOTED, TOKEN_MARK } TokenKind;

typedef struct {
    TokenKind kind;
    Span span;
} Token;

Span span_of(const char *text);
Span span_trim(Span span);
bool span_is_empty(Span span); // But for white space.
bool span_is(Span span, const char *text);
bool span_is_any_case(Span span, const char *text);
char *span_copy(Span span);

// Without its quotes, if it is one quoted token.
Span span_unquote(Span span);

// Takes the first token off `rest`.
Token token_next(Span *rest);
Token token_peek(Span rest);

// Takes the first token off `rest` if it is `text`.
bool token_accept(Span *rest, const char *text);

// 1 for an opening bracket, -1 for a closing one, otherwise 0.
int token_nesting(Token token);

// If `rest` starts with `opener` and that is closed, takes the group off and gives what it holds.
bool span_take_group(Span *rest, const char *opener, Span *inside);

// Cuts `span` at the first token `text` outside brackets. If there is none, it changes nothing.
bool span_cut(Span span, const char *text, Span *before, Span *after);

// The trimmed spans between commas outside brackets; none if `span` is empty. With `templates`, NAME<...> is a bracket.
GArray *span_split(Span span, bool templates);
