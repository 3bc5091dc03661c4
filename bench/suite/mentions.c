// What each kind of term may mention.
#include "bench/suite/model.h"

#include <string.h>

// What a formula can use without the bench's sources.
static bool is_builtin(const char *name)
{
    static const char *const words[] = {
        "i",        "sum",   "auto",   "const",    "constexpr", "static_cast", "reinterpret_cast",
        "decltype", "if",    "else",   "for",      "while",     "do",          "switch",
        "case",     "break", "return", "continue", "default",   "void",        "and",
        "or",       "not",   "M_PI",   "M_E",      "M_SQRT2",   "M_SQRT1_2",   "M_2_SQRTPI",
        "M_LN2",    "NAN",   "isnan",  "isinf",    "isfinite",  "signbit",     "INFINITY",
        "abs",      "llabs", "labs",   "INT_MAX",  "INT_MIN",   "UINT_MAX",    NULL};
    static const char *const maths[] = {
        "acos",  "asin",  "atan",  "atan2", "cbrt",  "ceil", "copysign", "cos",   "cosh",   "cospi",     "erf",
        "erfc",  "exp",   "exp2",  "exp10", "expm1", "fabs", "floor",    "fma",   "fmax",   "fmin",      "fmod",
        "hypot", "ldexp", "log",   "log10", "log1p", "log2", "normcdf",  "pow",   "rint",   "round",     "rsqrt",
        "sin",   "sinh",  "sinpi", "sqrt",  "tan",   "tanh", "trunc",    "lrint", "lround", "nearbyint", NULL};
    g_autofree char *stem = g_strndup(name, strlen(name) - (g_str_has_suffix(name, "f") ? 1 : 0));
    return g_strv_contains(words, name) || g_strv_contains(maths, name) || g_strv_contains(maths, stem) ||
           g_str_has_prefix(name, "__") || (g_str_has_prefix(name, "make_") && type_find(name + strlen("make_")));
}

static bool is_foreign(const Scope *scope, const Mention *mention)
{
    return !scope_find_declared(scope, mention->name) && !mention->local && !is_builtin(mention->name);
}

bool formula_is_foreign(const Scope *scope, const Term *formula)
{
    for (guint i = 0; i < formula->mentions->len; i++)
        if (is_foreign(scope, mention_at(formula, i)))
            return true;
    return formula->qualified;
}

typedef struct {
    const Reader *reader;
    const Scope *scope;
    const Line *line;
    const Term *term;
} Place;

static char *suggest_name(const Place *place, const Mention *mention)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    if (mention->called)
        expr_function_names(names);
    for (guint i = 0; !mention->called && i < place->scope->names->len; i++) {
        const Name *name = name_at(place->scope, i);
        if (name->kind != NAME_WORD || place->term->kind <= TERM_TYPE)
            g_ptr_array_add(names, (char *)name->text);
    }
    if (place->term->kind <= TERM_TYPE)
        type_names(names);
    g_ptr_array_add(names, NULL);
    return suggestion(mention->name, (const char *const *)names->pdata);
}

static void refuse_unknown(const Place *place, const Mention *mention)
{
    if (!diagnostics_wants(place->reader->diagnostics, mention->span.start))
        return;
    const Scope *scope = place->scope;
    g_autofree char *hint = suggest_name(place, mention);
    const char *what = mention->called ? "function" : place->term->kind == TERM_TYPE ? "type" : "name";
    const char *advice = g_str_has_prefix(mention->name, "device.")
                             ? "; there are device.sm_count, device.max_threads and device.shared_bytes"
                         : mention->called || place->term->kind != TERM_NUMBER
                             ? ""
                             : "; declare it with 'let', 'axis' or 'tune', since the sources' names are not seen here";
    const bool inherited = place->line->level < scope->bench->section->level;
    g_autofree char *bench = inherited ? g_strdup_printf(" in bench '%s'", scope->bench->section->name) : g_strdup("");
    complain(place->reader->diagnostics, mention->span.start, "unknown %s '%s'%s%s", what, mention->name, bench,
             *hint ? hint : advice);
}

// The sources may declare it, but a plain lower-case word that is nearly one of the suite's is taken for a slip.
static void check_foreign(const Place *place, const Mention *mention)
{
    g_autofree char *lower = g_ascii_strdown(mention->name, -1);
    if (mention->called || mention->qualifies || !g_str_equal(lower, mention->name) ||
        !is_foreign(place->scope, mention) ||
        !diagnostics_may_guess(place->reader->diagnostics, mention->name, place->scope->names->len))
        return;
    g_autofree char *hint = suggest_name(place, mention);
    if (*hint)
        complain(place->reader->diagnostics, mention->span.start, "unknown name '%s'%s (write '::%s' for the source's)",
                 mention->name, hint, mention->name);
}

static void check_formula_buffer(const Place *place, const Mention *mention, const Name *buffer)
{
    const Role role = buffer_role(buffer);
    const Name *filled = place->line->buffer ? scope_find(place->scope, word_at(place->line->names, 0)->text) : NULL;
    const char *at = mention->span.start;
    // A table of pointers may point anywhere.
    if (filled && mention->addressed && role != ROLE_SYMBOL)
        return;
    if (role == ROLE_OUT)
        complain(place->reader->diagnostics, at,
                 "'%s' is an output, and the truth cannot depend on the kernel's answer", buffer->text);
    else if (role == ROLE_SCRATCH && !buffer->line->broken && buffer->line->buffer->fill == FILL_NONE)
        complain(place->reader->diagnostics, at, "'%s' has no fill, so there is nothing to read", buffer->text);
    else if (filled && buffer >= filled)
        complain(place->reader->diagnostics, at, "'each' reads only buffers that are declared above it, not '%s'",
                 buffer->text);
}

static void check_buffer(const Place *place, const Mention *mention, const Name *buffer)
{
    const TermKind kind = place->term->kind;
    if (kind == TERM_FORMULA && !mention->local)
        check_formula_buffer(place, mention, buffer);
    else if (kind == TERM_ARGUMENT && buffer_role(buffer) == ROLE_SYMBOL)
        complain(place->reader->diagnostics, mention->span.start,
                 "'%s' is a symbol, which a kernel reads by name; an argument needs an 'in' buffer", buffer->text);
    else if (kind != TERM_ARGUMENT && kind < TERM_HOST)
        complain(place->reader->diagnostics, mention->span.start, "'%s' is a buffer, and has no value here",
                 buffer->text);
}

static void check_mention(const Place *place, const Mention *mention)
{
    const TermKind kind = place->term->kind;
    const char *at = mention->span.start;
    Diagnostics *diagnostics = place->reader->diagnostics;
    const Name *name = kind <= TERM_SNIPPET ? scope_find(place->scope, mention->name)
                                            : scope_find_declared(place->scope, mention->name);
    const bool compiled = kind == TERM_TYPE || kind == TERM_SNIPPET || kind == TERM_FLAGS;
    if (!name && (kind <= TERM_TYPE || kind == TERM_FLAGS || strchr(mention->name, '.')))
        refuse_unknown(place, mention);
    else if (!name && kind == TERM_FORMULA && place->line->sum && !mention->local && g_str_equal(mention->name, "i"))
        complain(diagnostics, at, "a sum has no element 'i'; add up with sum(j, COUNT, EXPR)");
    else if (!name && kind != TERM_HOST)
        check_foreign(place, mention);
    else if (name && mention->sum_index)
        complain(diagnostics, at, "the index '%s' is a name of the suite; choose another", name->text);
    else if (name && name->kind == NAME_BUFFER)
        check_buffer(place, mention, name);
    else if (name && compiled && name->follows & FOLLOWS_DEVICE)
        complain(diagnostics, at, "'%s' is known only when a point runs, so it cannot reach a compilation", name->text);
}

// A snippet with nothing but numbers in it was meant as an expression, and must not reach the compiler as 2^20.
static void check_snippet(const Place *place)
{
    const Term *term = place->term;
    for (guint i = 0; i < term->mentions->len; i++)
        if (!scope_find_declared(place->scope, mention_at(term, i)->name))
            return;
    Span rest = term->span;
    const Token first = token_peek(rest);
    if (!term->qualified && first.kind != TOKEN_QUOTED && !span_is(first.span, "{") && rest.end[-1] != '*' &&
        rest.end[-1] != '>')
        expr_parse(place->reader, term->span);
}

void scope_check_mentions(const Reader *reader, const Scope *scope)
{
    for (guint i = 0; i < scope->lines->len && !diagnostics_full(reader->diagnostics); i++) {
        const Line *line = line_at(scope->lines, i);
        for (guint t = 0; t < line->terms->len; t++) {
            const Place place = {reader, scope, line, term_at(line->terms, t)};
            for (guint m = 0; m < place.term->mentions->len; m++)
                check_mention(&place, mention_at(place.term, m));
            if (place.term->kind == TERM_SNIPPET && !place.term->expr)
                check_snippet(&place);
        }
    }
}
