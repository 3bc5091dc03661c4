// KERNEL<ARGS><<<GRID, BLOCK, SHARED>>>(ARGS), and the forms of a reference.
#include "bench/suite/syntax.h"

// Takes a name with its namespaces off `rest`.
static bool take_qualified_name(Span *rest, GString *name)
{
    if (token_accept(rest, "::"))
        g_string_append(name, "::");
    for (Token token = token_peek(*rest); token.kind == TOKEN_NAME; token = token_peek(*rest)) {
        g_string_append_len(name, token.span.start, token.span.end - token.span.start);
        token_next(rest);
        if (!token_accept(rest, "::"))
            return true;
        g_string_append(name, "::");
    }
    return false;
}

static bool read_kernel(const Reader *reader, Line *line, LaunchSyntax *launch, Span rest)
{
    g_autoptr(GString) name = g_string_new(NULL);
    if (!take_qualified_name(&rest, name))
        return reader_expected(reader, rest, "a kernel's name");
    launch->kernel = reader_text(reader, span_of(name->str));
    if (span_is_empty(rest))
        return true;
    if (rest.end[-1] != '>' || !token_accept(&rest, "<"))
        return reader_expected(reader, rest, "template arguments or '<<<'");
    launch->templates = pool_list(reader->pool);
    g_autoptr(GArray) items = span_split((Span){rest.start, rest.end - 1}, true);
    for (guint i = 0; i < items->len; i++) {
        const Span item = g_array_index(items, Span, i);
        const Term *term = term_read(reader, line, TERM_SNIPPET, item);
        if (!term)
            return false;
        static const char *const ambiguous[] = {"<", ">", "<=", ">=", "<<", ">>"};
        Span before = item;
        Span after = item;
        for (size_t k = 0; term->expr && k < G_N_ELEMENTS(ambiguous); k++)
            if (span_cut(item, ambiguous[k], &before, &after))
                return complain(reader->diagnostics, item.start,
                                "in template arguments, a comparison or a shift needs parentheses");
        g_ptr_array_add(launch->templates, (Term *)term);
    }
    return true;
}

static bool read_sizes(const Reader *reader, Line *line, Span span, const Term *sizes[3])
{
    Span rest = span;
    Span inside = span;
    const bool named = token_accept(&rest, "dim3");
    if (!(named && span_take_group(&rest, "(", &inside)) && !span_take_group(&rest, "{", &inside))
        return (sizes[0] = term_read(reader, line, TERM_NUMBER, span));
    g_autoptr(GArray) items = span_split(inside, false);
    if (items->len < 1 || items->len > 3 || !span_is_empty(rest))
        return complain(reader->diagnostics, span.start, "a dim3 holds one to three sizes");
    for (guint i = 0; i < items->len; i++)
        if (!(sizes[i] = term_read(reader, line, TERM_NUMBER, g_array_index(items, Span, i))))
            return false;
    return true;
}

static bool read_option(const Reader *reader, Line *line, LaunchSyntax *launch, Span item, guint position)
{
    Span rest = item;
    if (span_is(item, "cooperative") && !launch->cooperative) {
        launch->cooperative = true;
        return true;
    }
    if (token_accept(&rest, "cluster") && token_accept(&rest, "=") && !launch->cluster[0])
        return read_sizes(reader, line, span_trim(rest), launch->cluster);
    if (position == 2)
        return (launch->shared = term_read(reader, line, TERM_NUMBER, item));
    // CUDA's fourth place is the stream's, and every launch runs on cubench's own.
    if (position == 3 && (span_is(item, "stream") || span_is(item, "0")))
        return true;
    return complain(reader->diagnostics, item.start,
                    "expected 'cooperative' or 'cluster = dim3(...)', once each, not '%.*s'", SPAN_FORMAT(item));
}

static bool read_configuration(const Reader *reader, Line *line, LaunchSyntax *launch, Span span)
{
    g_autoptr(GArray) items = span_split(span, false);
    if (items->len < 2)
        return complain(reader->diagnostics, span.start, "a launch needs a grid and a block: <<<GRID, BLOCK>>>");
    bool read = read_sizes(reader, line, g_array_index(items, Span, 0), launch->grid);
    read = read_sizes(reader, line, g_array_index(items, Span, 1), launch->block) && read;
    for (guint i = 2; i < items->len; i++)
        read = read_option(reader, line, launch, g_array_index(items, Span, i), i) && read;
    return read;
}

// As deep as the brackets, which are limited. A type before braces is passed over: the kernel's signature decides.
static bool read_values(const Reader *reader, Line *line, Span span, GString *shape, GPtrArray *values)
{
    Span rest = span;
    Span inside = span;
    g_autoptr(GString) type = g_string_new(NULL);
    take_qualified_name(&rest, type);
    if (!span_take_group(&rest, "{", &inside)) {
        const Term *term = term_read(reader, line, TERM_ARGUMENT, span);
        g_ptr_array_add(values, (Term *)term);
        g_string_append_c(shape, '$');
        return term;
    }
    if (!span_is_empty(rest))
        return reader_expected(reader, rest, "',' after a struct");
    g_autoptr(GArray) items = span_split(inside, false);
    g_string_append_c(shape, '{');
    for (guint i = 0; i < items->len; i++)
        if (!read_values(reader, line, g_array_index(items, Span, i), g_string_append(shape, i ? ", " : ""), values))
            return false;
    g_string_append_c(shape, '}');
    return true;
}

static bool read_arguments(const Reader *reader, Line *line, LaunchSyntax *launch, Span rest)
{
    Span inside = rest;
    if (!span_take_group(&rest, "(", &inside))
        return reader_expected(reader, rest, "the kernel's arguments in parentheses");
    if (!span_is_empty(rest))
        return reader_expected(reader, rest, "the end of the line (each launch has a line of its own)");
    g_autoptr(GArray) items = span_split(inside, false);
    bool read = true;
    for (guint i = 0; i < items->len; i++) {
        const Span item = g_array_index(items, Span, i);
        g_autoptr(GString) shape = g_string_new(NULL);
        ArgumentSyntax argument = {.at = item.start, .values = pool_list(reader->pool)};
        read = read_values(reader, line, item, shape, argument.values) && read;
        argument.shape = *shape->str == '{' ? reader_text(reader, span_of(shape->str)) : NULL;
        g_array_append_val(launch->arguments, argument);
    }
    return read;
}

bool read_launch(const Reader *reader, Line *line)
{
    Span kernel = line->value;
    Span configuration = line->value;
    Span rest = line->value;
    if (!span_cut(line->value, "<<<", &kernel, &rest) || !span_cut(rest, ">>>", &configuration, &rest))
        return complain(reader->diagnostics, line->value.start,
                        "expected KERNEL<<<GRID, BLOCK>>>(ARGUMENTS); host code goes in a 'call'");
    LaunchSyntax *launch = POOL_NEW(reader->pool, LaunchSyntax);
    launch->arguments = pool_array(reader->pool, sizeof(ArgumentSyntax));
    line->launch = launch;
    bool read = read_kernel(reader, line, launch, kernel);
    read = read_configuration(reader, line, launch, configuration) && read;
    return read_arguments(reader, line, launch, rest) && read;
}

static bool is_one_launch(Span span)
{
    Span before = span;
    Span after = span;
    if (span_cut(span, ";", &before, &after) || !span_cut(span, "<<<", &before, &after))
        return false;
    g_autoptr(GString) name = g_string_new(NULL);
    return take_qualified_name(&before, name) && (span_is_empty(before) || token_accept(&before, "<"));
}

static bool is_bench_name(Span span)
{
    for (const char *c = span.start; c < span.end; c++)
        if (g_ascii_isspace(*c) || *c == '(')
            return false;
    return true;
}

bool read_reference(const Reader *reader, Line *line)
{
    Span rest = line->value;
    if (is_one_launch(rest))
        return read_launch(reader, line);
    if (is_bench_name(rest)) {
        const Word child = {reader_text(reader, rest), rest.start};
        line->words = g_array_append_val(pool_array(reader->pool, sizeof(Word)), child);
        return true;
    }
    line->on_host = token_accept(&rest, "host");
    return term_read(reader, line, TERM_HOST, span_trim(rest));
}
