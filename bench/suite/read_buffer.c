// TYPE[COUNT] FILL
#include "bench/suite/syntax.h"

#include <string.h>

typedef struct {
    const char *name;
    guint operands;
    const char *usage;
} FillSyntax;

static const FillSyntax fills[] = {
    [FILL_UNIFORM] = {"uniform", 2, "uniform(LO, HI)"}, [FILL_NORMAL] = {"normal", 2, "normal(MEAN, SD)"},
    [FILL_CONSTANT] = {"constant", 1, "constant(X)"},   [FILL_PERMUTATION] = {"permutation", 0, "permutation"},
    [FILL_FILE] = {"file", 1, "file(\"x.npy\")"},       [FILL_EACH] = {"each", 1, "each(EXPR)"},
};

const char *fill_name(FillKind kind)
{
    return fills[kind].name;
}

static bool read_fill_kind(const Reader *reader, Span word, FillKind *kind)
{
    const char *names[G_N_ELEMENTS(fills)] = {NULL};
    for (*kind = FILL_UNIFORM; *kind < G_N_ELEMENTS(fills); (*kind)++) {
        if (span_is_any_case(word, fills[*kind].name))
            return true;
        names[*kind - 1] = fills[*kind].name;
    }
    g_autofree char *text = span_copy(word);
    g_autofree char *hint = suggestion(text, names);
    g_autofree char *all = g_strjoinv(", ", (char **)names);
    return complain(reader->diagnostics, word.start, "unknown fill '%s'%s%s", text, *hint ? hint : "; there are ",
                    *hint ? "" : all);
}

static bool read_fill(const Reader *reader, Line *line, BufferSyntax *buffer, Span rest)
{
    if (token_peek(rest).kind != TOKEN_NAME)
        return reader_expected(reader, rest, "a fill");
    if (line->key == KEY_OUT)
        return complain(reader->diagnostics, buffer->fill_at,
                        "an 'out' takes no fill, since it starts poisoned; use 'inout' for one that the kernel reads");
    if (!read_fill_kind(reader, token_next(&rest).span, &buffer->fill))
        return false;
    Span inside = {rest.start, rest.start};
    span_take_group(&rest, "(", &inside);
    const bool whole = buffer->fill >= FILL_FILE; // A path or C++ may hold commas.
    g_autoptr(GArray) operands = span_split(inside, false);
    if ((whole ? MIN(operands->len, 1) : operands->len) != fills[buffer->fill].operands)
        return complain(reader->diagnostics, buffer->fill_at, "write this fill as %s", fills[buffer->fill].usage);
    if (!span_is_empty(rest))
        return reader_expected(reader, rest, "the end of the line");

    if (buffer->fill == FILL_FILE) {
        buffer->path = reader_text(reader, span_unquote(inside));
        return true;
    }
    if (buffer->fill == FILL_EACH && strchr(word_at(line->names, 0)->text, ':'))
        return complain(reader->diagnostics, buffer->fill_at, "'each' cannot fill a symbol whose name has '::'");
    if (buffer->fill == FILL_EACH)
        return (buffer->operands[0] = term_read(reader, line, TERM_FORMULA, inside));
    for (guint i = 0; i < operands->len; i++)
        if (!(buffer->operands[i] = term_read(reader, line, TERM_NUMBER, g_array_index(operands, Span, i))))
            return false;
    return true;
}

bool read_buffer(const Reader *reader, Line *line)
{
    Span type = line->value;
    Span count = line->value;
    const bool counted = span_cut(line->value, "[", &type, &count);
    Span rest = {type.end, line->value.end};
    if (!counted || !span_take_group(&rest, "[", &count))
        return complain(reader->diagnostics, line->value.start, "expected TYPE[COUNT], as in '%s'",
                        keys[line->key].example);
    if (type.start < type.end && type.end[-1] == '*')
        return complain(reader->diagnostics, type.end - 1, "give the type of an element, without the '*'");
    if (span_is(token_peek(rest).span, "["))
        return complain(reader->diagnostics, rest.start, "a buffer has one count; multiply them, as in float[m * n]");
    BufferSyntax *buffer = POOL_NEW(reader->pool, BufferSyntax);
    buffer->type = term_read(reader, line, TERM_TYPE, type);
    buffer->count = term_read(reader, line, TERM_NUMBER, count);
    buffer->fill_at = token_peek(rest).span.start;
    line->buffer = buffer;
    return buffer->type && buffer->count && (span_is_empty(rest) || read_fill(reader, line, buffer, rest));
}
