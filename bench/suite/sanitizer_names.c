#include "bench/suite/sanitizer_names.h"

#include <glib.h>

const SanitizerName sanitizer_names[SANITIZER_COUNT] = {
    [SANITIZER_MEMORY] = {"memory", "memcheck"},
    [SANITIZER_RACE] = {"race", "racecheck"},
    [SANITIZER_INIT] = {"init", "initcheck"},
};

Sanitizer sanitizer_of_reason(const char *reason)
{
    Sanitizer check = 0;
    while (check < SANITIZER_COUNT && !(reason && g_str_has_prefix(reason, sanitizer_names[check].tool)))
        check++;
    return check;
}

char *sanitizer_tools(unsigned checks, const char *last)
{
    GString *text = g_string_new(NULL);
    for (Sanitizer check = 0; check < SANITIZER_COUNT; check++) {
        const char *separator = !text->len ? "" : checks >> (check + 1) ? ", " : last;
        if (checks & 1U << check)
            g_string_append_printf(text, "%s%s", separator, sanitizer_names[check].tool);
    }
    return g_string_free(text, FALSE);
}
