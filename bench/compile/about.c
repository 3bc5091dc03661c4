#include "bench/compile/about.h"

#include "bench/compile/wrapper.h"

#include <stdlib.h>
#include <string.h>

// From the C++ runtime, whose header C cannot read.
char *__cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status);

char *about_take(const char *ptx, GHashTable *about)
{
    g_autoptr(GRegex) pointer = g_regex_new("(" ABOUT_PREFIX "\\w+) = (?:generic\\()?([\\w$]+)", G_REGEX_RAW, 0, NULL);
    GString *rest = g_string_sized_new(strlen(ptx));
    for (const char *found; (found = strstr(ptx, ABOUT_PREFIX));) {
        const char *start = found, *end = found + strcspn(found, "\n");
        while (start > ptx && start[-1] != '\n')
            start--;
        g_autofree char *line = g_strndup(start, (size_t)(end - start));
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(pointer, line, 0, &match))
            g_hash_table_insert(about, g_match_info_fetch(match, 1), g_match_info_fetch(match, 2));
        g_string_append_len(rest, ptx, start - ptx);
        // Debugging information gives their addresses.
        if (g_str_has_prefix(g_strchug(line), ".b64"))
            g_string_append(rest, ".b64 0");
        ptx = end;
    }
    return g_string_free(g_string_append(rest, ptx), FALSE);
}

char *about_parameters(const char *kinds)
{
    GString *parameters = g_string_new(NULL);
    const char *list = strstr(kinds, ABOUT_PREFIX "kinds");
    // Each is mangled as an unsigned literal.
    for (const char *at = list; at && (at = strstr(at, "Lj")); at++) {
        const guint64 code = g_ascii_strtoull(at + 2, NULL, 10);
        g_string_append_printf(parameters, "%s%c%u", parameters->len ? " " : "", (char)(code & 0xff),
                               (guint)(code >> 8));
    }
    return g_string_free(parameters, FALSE);
}

// As a person would write it. NULL if it cannot be demangled.
static char *demangled(const char *symbol)
{
    static const struct {
        const char *pattern, *replacement;
    } spellings[] = {
        {"^void |\\(anonymous namespace\\)::|_INTERNAL_\\w+::", ""},
        {"(^|[(<]|, )([\\w: ]+) const\\b", "\\1const \\2"},
        {"([\\w>])([*&])", "\\1 \\2"},
        {" >", ">"},
    };
    // With separable compilation, a static kernel's name gains a prefix.
    const char *mangled = g_str_has_prefix(symbol, "__nv_static_") ? strstr(symbol, "__Z") : NULL;
    mangled = mangled ? mangled + 1 : symbol;
    int status = 0;
    g_autofree char *text = g_str_has_prefix(mangled, "_Z") ? __cxa_demangle(mangled, NULL, NULL, &status) : NULL;
    for (size_t i = 0; text && i < G_N_ELEMENTS(spellings); i++) {
        g_autoptr(GRegex) regex = g_regex_new(spellings[i].pattern, G_REGEX_RAW, 0, NULL);
        g_autofree char *before = text;
        text = g_regex_replace(regex, before, -1, 0, spellings[i].replacement, 0, NULL);
    }
    return g_steal_pointer(&text);
}

char *about_signature(const char *kernel, const char *types)
{
    g_autofree char *variable = demangled(types);
    const char *list = variable ? strchr(variable, '<') : NULL;
    if (!list)
        return g_strdup_printf("%s(...)", kernel);
    return g_strdup_printf("%s(%.*s)", kernel, (int)strlen(list + 1) - 1, list + 1);
}

char *symbol_signature(const char *symbol)
{
    char *signature = demangled(symbol);
    return signature ? signature : g_strdup(symbol);
}
