#include "results/escape.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

static bool is_unprintable(gunichar c)
{
    const bool control = c < 0x20 || (c >= 0x7f && c < 0xa0);
    return (control && c != '\t' && c != '\n') || c == 0xfffe || c == 0xffff;
}

static GString *replace_unprintable(const char *text, const char *replacement)
{
    GString *clean = g_string_new(NULL);
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    const char *kept = valid;
    for (const char *at = kept; *at; at = g_utf8_next_char(at)) {
        if (!g_ascii_isprint(*at) && is_unprintable(g_utf8_get_char(at))) {
            g_string_append(g_string_append_len(clean, kept, at - kept), replacement);
            kept = g_utf8_next_char(at);
        }
    }
    return g_string_append(clean, kept);
}

char *escape_terminal(const char *text)
{
    return g_string_free(replace_unprintable(text, "\uFFFD"), FALSE);
}

char *escape_markup(const char *text)
{
    g_autoptr(GString) clean = replace_unprintable(text, "");
    return g_markup_escape_text(clean->str, -1);
}

char *escape_markdown(const char *text)
{
    g_autoptr(GString) clean = replace_unprintable(text, "");
    GString *escaped = g_string_new(NULL);
    for (const char *at = clean->str; *at; at++) {
        if (strchr("\\`*_[]<>|&~$#", *at))
            g_string_append_c(escaped, '\\');
        if (*at == '\n')
            g_string_append(escaped, "<br>");
        else
            g_string_append_c(escaped, *at);
    }
    return g_string_free(escaped, FALSE);
}

static bool looks_like_formula(const char *text)
{
    const char first = text[strspn(text, " \t\r\n")];
    if (!first || !strchr("=+-@", first))
        return false;
    char *end = NULL;
    const double number = g_ascii_strtod(text, &end);
    return *end || !isfinite(number);
}

char *escape_csv(const char *text)
{
    GString *field = g_string_new(text);
    if (looks_like_formula(field->str))
        g_string_prepend_c(field, '\'');
    if (strpbrk(field->str, ",\"\r\n")) {
        g_string_replace(field, "\"", "\"\"", 0);
        g_string_append_c(g_string_prepend_c(field, '"'), '"');
    }
    return g_string_free(field, FALSE);
}

char *escape_command(const char *const *argv)
{
    GString *line = g_string_new(NULL);
    for (; *argv; argv++) {
        const bool plain = **argv && !(*argv)[strspn(*argv, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "%+,-./:=@_")];
        g_autofree char *word = plain ? g_strdup(*argv) : g_shell_quote(*argv);
        g_string_append_printf(line, "%s%s", line->len ? " " : "", word);
    }
    return g_string_free(line, FALSE);
}
