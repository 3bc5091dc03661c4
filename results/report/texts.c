#include "results/report/texts.h"

Texts *texts_new(void)
{
    Texts *texts = g_new(Texts, 1);
    texts->strings = g_ptr_array_new_with_free_func(g_free);
    return texts;
}

void texts_free(Texts *texts)
{
    g_ptr_array_unref(texts->strings);
    g_free(texts);
}

const char *keep(Texts *texts, char *text)
{
    g_ptr_array_add(texts->strings, text);
    return text;
}

const char *say(Texts *texts, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return keep(texts, text);
}

const char *say_count(Texts *texts, size_t count, const char *noun)
{
    return say(texts, "%zu %s%s", count, noun, count == 1 ? "" : g_str_has_suffix(noun, "ch") ? "es" : "s");
}

const char *say_list(Texts *texts, const GPtrArray *strings, guint most)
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
