#include "results/report/texts.h"

const char *keep(Pool *texts, char *text)
{
    return pool_keep(texts, text);
}

const char *say(Pool *texts, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return keep(texts, text);
}

const char *say_count(Pool *texts, size_t count, const char *noun)
{
    return say(texts, "%zu %s%s", count, noun, count == 1 ? "" : g_str_has_suffix(noun, "ch") ? "es" : "s");
}

const char *say_list(Pool *texts, const GPtrArray *strings, guint most)
{
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < MIN(strings->len, most); i++) {
        if (i)
            g_string_append(list, i + 1 == strings->len ? " and " : ", ");
        g_string_append(list, g_ptr_array_index(strings, i));
    }
    if (strings->len > most)
        g_string_append_printf(list, " and %u more", strings->len - most);
    return keep(texts, g_string_free(list, FALSE));
}

void add_text(GPtrArray *strings, const char *text)
{
    g_ptr_array_add(strings, (char *)text);
}
