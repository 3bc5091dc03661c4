// cubench-manual man|markdown|bash FILE: a tool of the build.
#include "bench/cli/manual/manual.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *name;
    void (*write)(GString *out);
} forms[] = {{"man", manual_man}, {"markdown", manual_markdown}, {"bash", manual_bash}};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 3 && i < G_N_ELEMENTS(forms); i++) {
        if (!g_str_equal(argv[1], forms[i].name))
            continue;
        g_autoptr(GString) out = g_string_new(NULL);
        g_autoptr(GError) error = NULL;
        forms[i].write(out);
        if (g_file_set_contents(argv[2], out->str, (gssize)out->len, &error))
            return EXIT_SUCCESS;
        fprintf(stderr, "cubench-manual: %s\n", error->message);
        return EXIT_FAILURE;
    }
    fputs("usage: cubench-manual man|markdown|bash FILE\n", stderr);
    return EXIT_FAILURE;
}
