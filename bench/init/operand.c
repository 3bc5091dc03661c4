#include "bench/init/operand.h"

#include <string.h>

static void operand_clear(gpointer data)
{
    Operand *operand = data;
    g_free(operand->type_name);
    g_free(operand->default_value);
}

static bool is_one_of(const char *token, const char *words)
{
    g_auto(GStrv) list = g_strsplit(words, " ", -1);
    return g_strv_contains((const char *const *)list, token);
}

bool stretch_has(const Scan *scan, Stretch stretch, const char *token, const char *next)
{
    for (guint at = stretch.first; at < stretch.end; at++) {
        const guint after = at + 1 + scan_is(scan, at + 1, ".");
        if (scan_is(scan, at, token) && (!next || scan_is(scan, after, next)))
            return true;
    }
    return false;
}

// What `typedef TYPE NAME;` or `using NAME = TYPE;` makes of a name, if the suite knows that type. An enum is an int.
static const Type *aliased_type(const Scan *scan, const char *name)
{
    for (guint at = 0; at < scan->tokens->len; at++) {
        if (scan_is(scan, at, "enum") && scan_is(scan, at + 1 + scan_is(scan, at + 1, "class"), name))
            return type_find("int");
        const bool is_using = scan_is(scan, at, "using");
        if (!is_using && !scan_is(scan, at, "typedef"))
            continue;
        guint end = at;
        while (end < scan->tokens->len && !scan_is(scan, end, ";"))
            end++;
        g_autofree char *spelling = scan_spell(scan, is_using ? (Stretch){at + 3, end} : (Stretch){at + 1, end - 1});
        if (scan_is(scan, is_using ? at + 1 : end - 1, name))
            return type_find(spelling);
    }
    return NULL;
}

typedef enum { USE_READ, USE_OWN_ELEMENT, USE_OTHER } Use;

// What the mention of a pointer at `at` does. Its own element is one that a plain variable indexes.
static Use use_at(const Scan *scan, guint at)
{
    const bool addressed = scan_is(scan, at - 1, "&") && !scan_is(scan, at - 2, "&");
    const bool stepped = is_one_of(scan_token(scan, at - 1), "+ -") && scan_is(scan, at - 2, scan_token(scan, at - 1));
    if (!scan_is(scan, at + 1, "[") || addressed || stepped)
        return USE_OTHER;
    const guint closing = scan_closing(scan, at + 1);
    const guint after = closing + (scan_is(scan, closing + 1, ".") ? 3 : 1);
    const char *first = scan_token(scan, after), *second = scan_token(scan, after + 1);
    if (g_str_equal(first, "=") && !g_str_equal(second, "="))
        return closing == at + 3 && after == closing + 1 && is_identifier(scan_token(scan, at + 2)) ? USE_OWN_ELEMENT
                                                                                                    : USE_OTHER;
    const bool doubled = is_one_of(first, "+ - < >") && g_str_equal(first, second);
    const bool updates = is_one_of(first, "+ - * / % & | ^") && g_str_equal(second, "=");
    return updates || doubled || first[0] == '[' ? USE_OTHER : USE_READ;
}

// `inout` is right for any use, so the others need proof.
static Role role_of(const Scan *scan, Stretch body, const char *name)
{
    bool uses[USE_OTHER + 1] = {false};
    for (guint at = body.first; name && at < body.end; at++)
        if (scan_is(scan, at, name) && !scan_is(scan, at - 1, "."))
            uses[use_at(scan, at)] = true;
    if (uses[USE_OTHER] || uses[USE_READ] == uses[USE_OWN_ELEMENT])
        return ROLE_INOUT;
    return uses[USE_READ] ? ROLE_IN : ROLE_OUT;
}

static bool bounds_an_index(const Scan *scan, Stretch body, const char *name)
{
    for (guint at = body.first; name && at < body.end; at++)
        if (scan_is(scan, at, name) &&
            (scan_is(scan, at - 1, "<") || (scan_is(scan, at - 1, "=") && scan_is(scan, at - 2, ">"))))
            return true;
    return false;
}

static Operand read_operand(const Scan *scan, const ScannedKernel *kernel, Stretch part)
{
    Operand operand = {0};
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    bool constant = false;
    for (guint at = part.first; at < part.end && !operand.default_value; at++) {
        const char *token = scan_token(scan, at);
        if (token[0] == '=')
            operand.default_value = scan_spell(scan, (Stretch){at + 1, part.end});
        operand.pointers += is_one_of(token, "* [");
        constant |= g_str_equal(token, "const") && !operand.pointers;
        if (is_one_of(token, "[ < ("))
            at = scan_closing(scan, at);
        else if (is_identifier(token) && !scan_is(scan, at + 1, "::") &&
                 !is_one_of(token, "const volatile struct enum __restrict__ __restrict __grid_constant__"))
            g_ptr_array_add(words, (char *)token);
    }
    if (words->len > 1 && !is_one_of(words->pdata[words->len - 1], "char short int long"))
        operand.name = g_ptr_array_steal_index(words, words->len - 1);
    g_ptr_array_add(words, NULL);
    operand.type_name = g_strjoinv(" ", (char **)words->pdata);
    operand.type = type_find(operand.type_name);
    if (!operand.type)
        operand.type = aliased_type(scan, operand.type_name);
    operand.role = constant ? ROLE_IN : role_of(scan, kernel->body, operand.name);
    operand.bounds_an_index = bounds_an_index(scan, kernel->body, operand.name);
    return operand;
}

GArray *operands_read(const Scan *scan, const ScannedKernel *kernel, Stretch list)
{
    GArray *operands = g_array_new(FALSE, FALSE, sizeof(Operand));
    g_array_set_clear_func(operands, operand_clear);
    if (list.end == list.first + 1 && scan_is(scan, list.first, "void"))
        return operands;
    g_autoptr(GArray) parts = scan_split(scan, list);
    for (guint i = 0; i < parts->len; i++) {
        const Operand operand = read_operand(scan, kernel, g_array_index(parts, Stretch, i));
        g_array_append_val(operands, operand);
    }
    return operands;
}
