// What comparators for sorting share.
#pragma once

#include <glib.h>

// -1, 0 or 1, as `a` is less than, equal to or greater than `b`; 0 if either is NAN. It evaluates each twice.
#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

// For an array of strings.
static inline gint compare_texts(gconstpointer a, gconstpointer b)
{
    return g_strcmp0(*(const char *const *)a, *(const char *const *)b);
}
