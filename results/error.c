#include "results/error.h"

#include <string.h>

G_DEFINE_QUARK(cubench_error, cubench_error)

bool fail_with(GError **error, ExitCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(CUBENCH_ERROR, (int)code, format, arguments));
    va_end(arguments);
    return false;
}

enum { LONGEST_WORD = 127, MOST_LETTER_PAIRS = 1 << 20 };

// Insertions, deletions, replacements and swaps of neighbours, whatever the letter case.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][LONGEST_WORD + 1];
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            const size_t differs = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            row[j] = MIN(MIN(above[j], row[j - 1]) + 1, above[j - 1] + differs);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], rows[(i + 1) % 3][j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

const char *nearest_word(const char *word, const char *const *candidates)
{
    const size_t length = strlen(word);
    const char *nearest = NULL;
    size_t least = MAX(1, (length + 1) / 3) + 1;
    for (size_t pairs = 0; *candidates && length <= LONGEST_WORD && pairs < MOST_LETTER_PAIRS; candidates++) {
        const size_t other = strlen(*candidates);
        pairs += length * other;
        const size_t distance = other <= LONGEST_WORD ? edit_distance(word, length, *candidates, other) : least;
        if (distance < least) {
            least = distance;
            nearest = *candidates;
        }
    }
    return nearest;
}
