// Errors that point into a text, gathered so that all are reported together.
#pragma once

#include "bench/expr/token.h"
#include "results/pool.h"

typedef struct {
    const char *path;
    const char *shown; // What messages quote.
    char *text;        // The same, for a reader to blank comments in. Positions are pointers into this.
    size_t length;
    GArray *line_starts; // size_t.
} Document;

// Copies `text`, which holds no NUL. A byte-order mark is dropped, a lone CR ends a line, and a no-break space, as
// text pasted from the web has them, is a space.
Document *document_new(Pool *pool, const char *path, const char *text, size_t length);

// Both count from 1, the column in characters.
guint document_line(const Document *document, const char *at);
guint document_column(const Document *document, const char *at);

typedef struct Diagnostics Diagnostics;

Diagnostics *diagnostics_new(const Document *document);
void diagnostics_free(Diagnostics *diagnostics);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diagnostics, diagnostics_free)

// Adds an error and returns false. A position keeps only its first error. NULL diagnostics keep none.
bool complain(Diagnostics *diagnostics, const char *at, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Whether complain() would keep an error at this position.
bool diagnostics_wants(const Diagnostics *diagnostics, const char *at);

// Whether there is still time to look for a slip in a word that is no error yet. A huge suite would take seconds.
bool diagnostics_may_guess(Diagnostics *diagnostics, const char *word, guint candidates);

// Whether there are so many errors that looking for more is of no use.
bool diagnostics_full(const Diagnostics *diagnostics);

// True if there are no errors. Otherwise sets `error` to all of them, each with its line and a caret.
bool diagnostics_pass(Diagnostics *diagnostics, GError **error);

// The message of the first error and its position, or NULL.
const char *diagnostics_first(const Diagnostics *diagnostics, const char **at);

// "; did you mean 'block'?", or an empty string. `candidates` ends with NULL. The caller frees it.
char *suggestion(const char *word, const char *const *candidates);

// Where a parser keeps what it makes, and what it finds wrong.
typedef struct {
    Pool *pool;
    Diagnostics *diagnostics;
} Reader;

const char *reader_text(const Reader *reader, Span span);

// Complains that `rest` does not start with `expected`, which is in words.
bool reader_expected(const Reader *reader, Span rest, const char *expected);
