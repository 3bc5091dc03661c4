#include "bench/expr/diagnostics.h"

#include "results/error.h"
#include "results/order.h"

#include <string.h>

enum { MOST_ERRORS = 50, EXCERPT_REACH = 120, MOST_GUESS_WORK = 1 << 24 };

typedef struct {
    const char *at;
    char *message;
} Complaint;

struct Diagnostics {
    const Document *document;
    GArray *complaints;
    size_t guess_work;
};

Document *document_new(Pool *pool, const char *path, const char *text, size_t length)
{
    static const char mark[] = "\xEF\xBB\xBF";
    const size_t skipped = length >= strlen(mark) && memcmp(text, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
    Document *document = POOL_NEW(pool, Document);
    document->path = pool_keep(pool, g_strdup(path));
    g_autofree char *copy = g_strndup(text + skipped, length - skipped);
    g_auto(GStrv) pieces = g_strsplit(copy, "\xC2\xA0", -1);
    document->text = pool_keep(pool, g_strjoinv(" ", pieces));
    document->length = strlen(document->text);
    document->line_starts = g_array_set_size(pool_array(pool, sizeof(size_t)), 1);
    for (size_t next = 1; next <= document->length; next++) {
        char *c = &document->text[next - 1];
        if (c[0] == '\r' && c[1] != '\n')
            *c = '\n';
        if (*c == '\n')
            g_array_append_val(document->line_starts, next);
    }
    document->shown = pool_keep(pool, g_strdup(document->text));
    return document;
}

guint document_line(const Document *document, const char *at)
{
    guint low = 0;
    guint high = document->line_starts->len;
    while (high - low > 1) {
        const guint middle = (low + high) / 2;
        if (document->text + g_array_index(document->line_starts, size_t, middle) <= at)
            low = middle;
        else
            high = middle;
    }
    return low + 1;
}

// The line of `at` as it is shown, up to there.
static Span shown_before(const Document *document, const char *at)
{
    const size_t start = g_array_index(document->line_starts, size_t, document_line(document, at) - 1);
    return (Span){document->shown + start, document->shown + (at - document->text)};
}

static bool starts_character(char c)
{
    return (c & 0xC0) != 0x80;
}

guint document_column(const Document *document, const char *at)
{
    const Span before = shown_before(document, at);
    guint column = 1;
    for (const char *c = before.start; c < before.end; c++)
        column += starts_character(*c);
    return column;
}

Diagnostics *diagnostics_new(const Document *document)
{
    Diagnostics *diagnostics = g_new(Diagnostics, 1);
    *diagnostics = (Diagnostics){.document = document, .complaints = g_array_new(FALSE, FALSE, sizeof(Complaint))};
    return diagnostics;
}

void diagnostics_free(Diagnostics *diagnostics)
{
    for (guint i = 0; i < diagnostics->complaints->len; i++)
        g_free(g_array_index(diagnostics->complaints, Complaint, i).message);
    g_array_unref(diagnostics->complaints);
    g_free(diagnostics);
}

bool diagnostics_full(const Diagnostics *diagnostics)
{
    return diagnostics->complaints->len >= MOST_ERRORS;
}

bool diagnostics_wants(const Diagnostics *diagnostics, const char *at)
{
    if (!diagnostics || diagnostics_full(diagnostics))
        return false;
    for (guint i = 0; i < diagnostics->complaints->len; i++)
        if (g_array_index(diagnostics->complaints, Complaint, i).at == at)
            return false;
    return true;
}

bool diagnostics_may_guess(Diagnostics *diagnostics, const char *word, guint candidates)
{
    return diagnostics &&
           (diagnostics->guess_work += candidates * strlen(word) * (strlen(word) + 8)) <= MOST_GUESS_WORK;
}

bool complain(Diagnostics *diagnostics, const char *at, const char *format, ...)
{
    if (!diagnostics_wants(diagnostics, at))
        return false;
    va_list arguments;
    va_start(arguments, format);
    const Complaint complaint = {at, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_strdelimit(complaint.message, "\r\n", ' ');
    g_array_append_val(diagnostics->complaints, complaint);
    return false;
}

static void append_excerpt(GString *out, const Document *document, const char *at)
{
    Span before = shown_before(document, at);
    before.start = before.end - MIN(before.end - before.start, EXCERPT_REACH);
    const char *end = before.end + MIN(strcspn(before.end, "\r\n"), EXCERPT_REACH);
    g_string_append(out, "\n    ");
    for (const char *c = before.start; c < end; c++)
        g_string_append_c(out, g_ascii_iscntrl(*c) && *c != '\t' ? '?' : *c);
    g_string_append(out, "\n    ");
    for (const char *c = before.start; c < before.end; c++)
        if (starts_character(*c))
            g_string_append_c(out, *c == '\t' ? '\t' : ' ');
    g_string_append_c(out, '^');
}

static gint compare_positions(gconstpointer a, gconstpointer b)
{
    const char *left = ((const Complaint *)a)->at;
    const char *right = ((const Complaint *)b)->at;
    return ORDER_OF(left, right);
}

bool diagnostics_pass(Diagnostics *diagnostics, GError **error)
{
    if (diagnostics->complaints->len == 0)
        return true;
    const Document *document = diagnostics->document;
    g_array_sort(diagnostics->complaints, compare_positions);
    g_autoptr(GString) out = g_string_new(NULL);
    for (guint i = 0; i < diagnostics->complaints->len; i++) {
        const Complaint *complaint = &g_array_index(diagnostics->complaints, Complaint, i);
        g_string_append_printf(out, "%s%s:%u:%u: error: %s", i > 0 ? "\n" : "", document->path,
                               document_line(document, complaint->at), document_column(document, complaint->at),
                               complaint->message);
        append_excerpt(out, document, complaint->at);
    }
    if (diagnostics_full(diagnostics))
        g_string_append_printf(out, "\n%s: stopped after %d errors", document->path, MOST_ERRORS);
    g_autofree char *valid = g_utf8_make_valid(out->str, -1);
    return fail_with(error, EXIT_BAD_INPUT, "%s", valid);
}

const char *diagnostics_first(const Diagnostics *diagnostics, const char **at)
{
    if (diagnostics->complaints->len == 0)
        return NULL;
    const Complaint *first = &g_array_index(diagnostics->complaints, Complaint, 0);
    *at = first->at;
    return first->message;
}

char *suggestion(const char *word, const char *const *candidates)
{
    const char *nearest = nearest_word(word, candidates);
    return nearest ? g_strdup_printf("; did you mean '%s'?", nearest) : g_strdup("");
}

const char *reader_text(const Reader *reader, Span span)
{
    return pool_keep(reader->pool, span_copy(span));
}

bool reader_expected(const Reader *reader, Span rest, const char *expected)
{
    const Token found = token_peek(rest);
    const char *at = found.span.start;
    if (found.kind == TOKEN_END)
        return complain(reader->diagnostics, rest.start, "expected %s", expected);
    // A typographic dash or quote looks like the character that was meant.
    const gunichar character = g_utf8_get_char_validated(at, found.span.end - at);
    if (character > 0x7F && g_unichar_validate(character))
        return complain(reader->diagnostics, at, "expected %s, not the character U+%04X; retype it in ASCII", expected,
                        character);
    const bool comment = span_is(found.span, ";") || span_is(found.span, "//") || span_is(found.span, "/*");
    return complain(reader->diagnostics, at, "expected %s, not '%.*s'%s", expected, SPAN_FORMAT(found.span),
                    comment ? "; a comment starts with '#'" : "");
}
