#include "bench/compile/scan.h"

#include <string.h>

static bool is_word_char(char c)
{
    return g_ascii_isalnum(c) || c == '_' || (guchar)c >= 0x80;
}

bool is_identifier(const char *token)
{
    return is_word_char(token[0]) && !g_ascii_isdigit(token[0]);
}

static const char *past(const char *text, const char *end)
{
    const char *found = strstr(text, end);
    return found ? found + strlen(end) : text + strlen(text);
}

// Skips blanks, comments and spliced newlines, but not the end of a line.
static const char *skip_space(const char *c)
{
    for (;;) {
        if (*c != '\n' && g_ascii_isspace(*c))
            c++;
        else if (g_str_has_prefix(c, "\xEF\xBB\xBF"))
            c += 3;
        else if (c[0] == '\\' && (c[1] == '\n' || (c[1] == '\r' && c[2] == '\n')))
            c = past(c, "\n");
        else if (c[0] == '/' && c[1] == '*')
            c = past(c + 2, "*/");
        else if (c[0] == '/' && c[1] == '/')
            c += strcspn(c, "\n");
        else
            return c;
    }
}

static const char *quoted_end(const char *c, char closing)
{
    for (c++; *c && *c != closing && *c != '\n'; c++)
        if (c[0] == '\\' && c[1])
            c++;
    return *c == closing ? c + 1 : c;
}

static const char *token_end(const char *c)
{
    if (*c == '"' || *c == '\'')
        return quoted_end(c, *c);
    if (!is_word_char(*c))
        return c + (c[0] == ':' && c[1] == ':' ? 2 : 1);
    const bool number = g_ascii_isdigit(*c);
    while (is_word_char(*c) || (number && (*c == '.' || *c == '\'')))
        c++;
    if (c[0] != '"' || c[-1] != 'R')
        return c;
    g_autofree char *closing = g_strdup_printf(")%.*s\"", (int)MIN(strcspn(c + 1, "("), 16), c + 1);
    return past(c, closing);
}

static const char *keep(Scan *scan, const char *start, const char *end)
{
    return g_string_chunk_insert_len(scan->texts, start, end - start);
}

// `conditions` has, for each open conditional, the name that it needs to be undefined, or "".
static void follow_conditions(GPtrArray *conditions, Directive *directive, const GPtrArray *words)
{
    const char *name = "";
    if (g_str_equal(directive->word, "ifndef"))
        name = directive->operand;
    else if (words->len > 3 && g_str_equal(directive->operand, "!") && g_str_equal(words->pdata[2], "defined"))
        name = words->len == 4 ? words->pdata[3] : words->len == 6 ? words->pdata[4] : "";
    const bool turns = g_str_has_prefix(directive->word, "el");
    if (conditions->len && (turns || g_str_equal(directive->word, "endif")))
        g_ptr_array_remove_index(conditions, conditions->len - 1);
    if (turns || g_str_has_prefix(directive->word, "if"))
        g_ptr_array_add(conditions, (char *)name);
    directive->guarded = g_ptr_array_find_with_equal_func(conditions, directive->operand, g_str_equal, NULL);
}

static const char *read_directive(Scan *scan, const char *text, const char *start, guint line, GPtrArray *conditions)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    const char *c = skip_space(start + 1);
    while (*c && *c != '\n') {
        const bool header = *c == '<' && words->len == 1 && g_str_equal(words->pdata[0], "include");
        const char *end = header ? quoted_end(c, '>') : token_end(c);
        g_ptr_array_add(words, (char *)keep(scan, c, end));
        c = skip_space(end);
    }
    Directive directive = {
        .word = words->len > 0 ? words->pdata[0] : "",
        .operand = words->len > 1 ? words->pdata[1] : "",
        .start = (size_t)(start - text),
        .end = (size_t)(c - text),
        .line = line,
    };
    follow_conditions(conditions, &directive, words);
    g_array_append_val(scan->directives, directive);
    return c;
}

static void read_tokens(Scan *scan, const char *text)
{
    g_autoptr(GPtrArray) conditions = g_ptr_array_new();
    const char *counted = text;
    guint line = 1;
    bool line_start = true;
    for (const char *c = skip_space(text); *c; c = skip_space(c)) {
        if (*c == '\n') {
            line_start = true;
            c++;
        } else if (*c == '#' && line_start) {
            for (; counted < c; counted++)
                line += *counted == '\n';
            c = read_directive(scan, text, c, line, conditions);
        } else {
            const char *end = token_end(c);
            g_ptr_array_add(scan->tokens, (char *)keep(scan, c, end));
            line_start = false;
            c = end;
        }
    }
}

const char *scan_token(const Scan *scan, guint index)
{
    return index < scan->tokens->len ? g_ptr_array_index(scan->tokens, index) : "";
}

bool scan_is(const Scan *scan, guint index, const char *token)
{
    return g_str_equal(scan_token(scan, index), token);
}

static bool is_among(const Scan *scan, guint index, const char *marks)
{
    const char *token = scan_token(scan, index);
    return token[0] && !token[1] && strchr(marks, token[0]);
}

guint scan_closing(const Scan *scan, guint open)
{
    const bool angle = scan_is(scan, open, "<");
    guint depth = 0, angles = 0, at = open;
    for (; at < scan->tokens->len; at++) {
        if (is_among(scan, at, "([{"))
            depth++;
        else if (is_among(scan, at, ")]}") && depth)
            depth--;
        else if (angle && !depth && is_among(scan, at, "<>"))
            angles = scan_is(scan, at, "<") ? angles + 1 : angles - 1;
        if (!depth && !angles)
            break;
    }
    return at;
}

GArray *scan_split(const Scan *scan, Stretch list)
{
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(Stretch));
    for (guint at = list.first; at < list.end; at++) {
        Stretch part = {at, at};
        while (at < list.end && !scan_is(scan, at, ","))
            at = (is_among(scan, at, "([{<") ? scan_closing(scan, at) : at) + 1;
        part.end = MIN(at, list.end);
        g_array_append_val(parts, part);
    }
    return parts;
}

char *scan_spell(const Scan *scan, Stretch span)
{
    GString *text = g_string_new(NULL);
    for (guint at = span.first; at < span.end; at++) {
        const char *token = scan_token(scan, at), *last = scan_token(scan, at - 1);
        const bool after_word = is_word_char(last[0]) || last[0] == '>';
        const bool apart = (after_word && (is_word_char(token[0]) || is_among(scan, at, "*&"))) ||
                           is_among(scan, at - 1, ",=") || token[0] == '=';
        g_string_append_printf(text, "%s%s", apart && at > span.first ? " " : "", token);
    }
    return g_string_free(text, FALSE);
}

char *scan_signature(const Scan *scan, const ScannedKernel *kernel)
{
    g_autofree char *templates = scan_spell(scan, kernel->templates);
    g_autofree char *parameters = scan_spell(scan, kernel->parameters);
    return kernel->is_template ? g_strdup_printf("%s<%s>(%s)", kernel->name, templates, parameters)
                               : g_strdup_printf("%s(%s)", kernel->name, parameters);
}

static void acquaint(Scan *scan, guint index, Acquaintance level)
{
    char *name = g_ptr_array_index(scan->tokens, index);
    if (is_identifier(name) && level > GPOINTER_TO_UINT(g_hash_table_lookup(scan->names, name)))
        g_hash_table_insert(scan->names, name, GUINT_TO_POINTER(level));
}

// Reads a declaration at namespace scope, up to its `;` or through its braces. Returns the index after it.
static guint read_declaration(Scan *scan, guint at, const char *scope)
{
    ScannedKernel kernel = {.is_template = scan_is(scan, at, "template") && scan_is(scan, at + 1, "<")};
    if (kernel.is_template) {
        kernel.templates = (Stretch){at + 2, scan_closing(scan, at + 1)};
        at = kernel.templates.end + 1;
    }
    const guint first = at;
    bool global = false, external = false;
    // Attributes have parentheses too, but the parameters' come last.
    guint name = G_MAXUINT;
    for (; at < scan->tokens->len && !is_among(scan, at, ";{}"); at++) {
        global |= scan_is(scan, at, "__global__");
        external |= scan_is(scan, at, "extern");
        if (is_among(scan, at + 1, "[=;{,"))
            acquaint(scan, at, external ? NAME_DECLARED : NAME_DEFINED);
        if (scan_is(scan, at, "(")) {
            name = at - 1;
            kernel.parameters = (Stretch){at + 1, scan_closing(scan, at)};
            at = kernel.parameters.end;
        }
    }
    kernel.defined = scan_is(scan, at, "{");
    if (kernel.defined) {
        kernel.body = (Stretch){at + 1, scan_closing(scan, at)};
        at = kernel.body.end;
    }
    if (!is_identifier(scan_token(scan, name)))
        return at + 1;
    acquaint(scan, name, kernel.defined ? NAME_DEFINED : NAME_DECLARED);
    if (global) {
        guint qualified = name;
        while (qualified >= first + 2 && scan_is(scan, qualified - 1, "::"))
            qualified -= 2;
        g_autofree char *own = scan_spell(scan, (Stretch){qualified, name + 1});
        g_autofree char *full = g_strconcat(scope, own, NULL);
        kernel.name = g_string_chunk_insert(scan->texts, full);
        g_array_append_val(scan->kernels, kernel);
    }
    return at + 1;
}

static void read_outline(Scan *scan)
{
    g_autoptr(GString) scope = g_string_new(NULL);
    g_autoptr(GArray) outer_lengths = g_array_new(FALSE, FALSE, sizeof(gsize));
    for (guint at = 0; at < scan->tokens->len;) {
        const guint word = at + scan_is(scan, at, "inline");
        guint brace = word + 1;
        while (scan_is(scan, word, "namespace") &&
               (is_identifier(scan_token(scan, brace)) || scan_is(scan, brace, "::")))
            brace++;
        if (scan_is(scan, word, "namespace") && scan_is(scan, brace, "{")) {
            g_autofree char *name = scan_spell(scan, (Stretch){word + 1, brace});
            g_array_append_val(outer_lengths, scope->len);
            g_string_append_printf(scope, "%s%s", name, name[0] ? "::" : "");
            at = brace + 1;
        } else if (scan_is(scan, at, "extern") && scan_is(scan, at + 2, "{")) {
            g_array_append_val(outer_lengths, scope->len);
            at += 3;
        } else if (scan_is(scan, at, "}") && outer_lengths->len) {
            g_string_truncate(scope, g_array_index(outer_lengths, gsize, outer_lengths->len - 1));
            g_array_set_size(outer_lengths, outer_lengths->len - 1);
            at++;
        } else {
            at = read_declaration(scan, at, scope->str);
        }
    }
}

Scan *scan_new(const char *text)
{
    Scan *scan = g_new(Scan, 1);
    *scan = (Scan){
        .tokens = g_ptr_array_new(),
        .directives = g_array_new(FALSE, FALSE, sizeof(Directive)),
        .kernels = g_array_new(FALSE, FALSE, sizeof(ScannedKernel)),
        .names = g_hash_table_new(g_str_hash, g_str_equal),
        .texts = g_string_chunk_new(4096),
    };
    read_tokens(scan, text);
    for (guint i = 0; i < scan->tokens->len; i++)
        acquaint(scan, i, NAME_MENTIONED);
    read_outline(scan);
    return scan;
}

void scan_free(Scan *scan)
{
    g_ptr_array_unref(scan->tokens);
    g_array_unref(scan->directives);
    g_array_unref(scan->kernels);
    g_hash_table_unref(scan->names);
    g_string_chunk_free(scan->texts);
    g_free(scan);
}
