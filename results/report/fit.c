#include "results/report/fit.h"

#include <string.h>

static double character_width(gunichar character)
{
    if (character > 127)
        return FONT_SIZE * (g_unichar_iswide(character) ? 1.0 : 0.7);
    const char ascii = (char)character;
    if (strchr(" .,:;'!|()[]/-fijlrtI", ascii))
        return FONT_SIZE * 0.31;
    if (strchr("mwMW@%", ascii))
        return FONT_SIZE * 0.88;
    return FONT_SIZE * (g_ascii_isupper(ascii) ? 0.72 : 0.57);
}

double text_width(const char *text)
{
    double width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += character_width(g_utf8_get_char(text));
    return width;
}

const char *shortened(Pool *texts, const char *text, double width)
{
    if (text_width(text) <= width)
        return text;
    const char *head = text;
    const char *tail = text + strlen(text);
    for (double room = width - 3 * FONT_SIZE; room > 0 && head < tail; head = g_utf8_next_char(head)) {
        tail = g_utf8_prev_char(tail);
        room -= character_width(g_utf8_get_char(head)) + character_width(g_utf8_get_char(tail));
    }
    return say(texts, "%.*s…%s", (int)(head - text), text, tail);
}

static const char *line_end(const char *text, double width)
{
    const char *space = NULL;
    const char *at = text;
    for (; *at; at = g_utf8_next_char(at)) {
        space = *at == ' ' && at > text ? at : space;
        width -= character_width(g_utf8_get_char(at));
        if (width < 0)
            return space ? space : at;
    }
    return at;
}

GPtrArray *wrapped(Pool *texts, const char *text, double width, guint most)
{
    GPtrArray *lines = g_ptr_array_new();
    while (*text && lines->len + 1 < most) {
        const char *end = line_end(text, width);
        add_text(lines, say(texts, "%.*s", (int)(end - text), text));
        text = end + (*end == ' ');
    }
    if (*text)
        add_text(lines, shortened(texts, text, width));
    return lines;
}

const char *distinguished(Pool *texts, const char *text, const GPtrArray *all)
{
    enum { SHARED_WIDTH = 150 };
    const char *const end = text + strlen(text);
    const char *from = end;
    const char *to = text;
    for (guint i = 0; i < all->len; i++) {
        const char *other = g_ptr_array_index(all, i);
        const char *other_end = other + strlen(other);
        const char *head = text;
        const char *tail = end;
        for (; *head && g_utf8_get_char(head) == g_utf8_get_char(other); head = g_utf8_next_char(head))
            other = g_utf8_next_char(other);
        while (tail > head && other_end > other &&
               g_utf8_get_char(g_utf8_prev_char(tail)) == g_utf8_get_char(g_utf8_prev_char(other_end))) {
            tail = g_utf8_prev_char(tail);
            other_end = g_utf8_prev_char(other_end);
        }
        from = MIN(from, head);
        to = *head || *other ? MAX(to, tail) : to;
    }
    if (from > to)
        return text;
    return say(texts, "%s%.*s%s", shortened(texts, say(texts, "%.*s", (int)(from - text), text), SHARED_WIDTH),
               (int)(to - from), from, shortened(texts, to, SHARED_WIDTH));
}
