// Strings that are freed together, so that a sentence can be put together from its parts in one expression.
#pragma once

#include <glib.h>

typedef struct {
    GPtrArray *strings;
} Texts;

Texts *texts_new(void);
void texts_free(Texts *texts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Texts, texts_free)

// Takes `text` over, and returns it.
const char *keep(Texts *texts, char *text);

const char *say(Texts *texts, const char *format, ...) G_GNUC_PRINTF(2, 3);

// "1 point", "2 points".
const char *say_count(Texts *texts, size_t count, const char *noun);

// "a", "a and b", "a, b and c"; past `most` strings, "a, b and 3 more".
const char *say_list(Texts *texts, const GPtrArray *strings, guint most);

// Appends to an array of strings that a Texts or a run owns.
void add_text(GPtrArray *strings, const char *text);
