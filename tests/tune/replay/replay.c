// search-replay JOBS SEEDS: how many points the search needs to come within 1% of a recording's best, for each seed.
//
// Standard input has the knobs' sizes on its first line, and then a line with the number and the time of each point.
#include "tests/tune/landscape.h"

#include <stdio.h>
#include <stdlib.h>

static Landscape *read_landscape(void)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents("/dev/stdin", &text, NULL, NULL))
        return NULL;
    g_auto(GStrv) lines = g_strsplit(g_strstrip(text), "\n", -1);
    if (!lines[0])
        return NULL;
    Landscape *landscape = landscape_new(lines[0]);
    for (char **line = lines + 1; *line; line++) {
        char *rest = NULL;
        const uint64_t number = g_ascii_strtoull(*line, &rest, 10);
        landscape_record(landscape, number, g_ascii_strtod(rest, NULL));
    }
    return landscape;
}

int main(int argc, char **argv)
{
    g_autoptr(Landscape) landscape = argc == 3 ? read_landscape() : NULL;
    if (!landscape) {
        fputs("usage: search-replay JOBS SEEDS < RECORDING\n", stderr);
        return EXIT_FAILURE;
    }
    const guint jobs = (guint)g_ascii_strtoull(argv[1], NULL, 10);
    for (uint32_t seed = 1; seed <= g_ascii_strtoull(argv[2], NULL, 10); seed++)
        printf("%u\n", landscape_climb(landscape, seed, jobs, 1.01 * landscape->best, G_MAXUINT));
    return EXIT_SUCCESS;
}
