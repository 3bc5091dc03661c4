// What is printed to a stream, as a string.
#pragma once

#include "tests/support/support.h"

#include <stdio.h>

// Declares `text`, and sets it to what the statement prints to `out`.
#define PRINTED(text, statement)                                                                                       \
    g_autofree char *(text) = NULL;                                                                                    \
    do {                                                                                                               \
        size_t printed_size = 0;                                                                                       \
        FILE *out = open_memstream(&(text), &printed_size);                                                            \
        statement;                                                                                                     \
        fclose(out);                                                                                                   \
    } while (0)

#define assert_lacks(text, part) ck_assert_msg(!strstr(text, part), "'%s' in:\n%.3000s", part, text)
