// cubench init: write a starting suite from a source's kernels.
#include "bench/cli/steps/file_kind.h"
#include "bench/cli/steps/inputs.h"
#include "bench/init/starter.h"
#include "results/escape.h"
#include "results/store/place.h"

#include <stdio.h>
#include <string.h>

static ExitCode execute(const Arguments *arguments, GError **error)
{
    const char *path = arguments->output ? arguments->output : "suite.cfg";
    if (!inputs_check_output(&(Inputs){.paths = arguments->files}, path, arguments->force, error) ||
        !file_kind_check(path, FILE_SUITE, error))
        return EXIT_BAD_INPUT;
    g_autoptr(GString) listing = g_string_new(NULL);
    g_autofree char *text = starter_suite(arguments->files[0], path, listing, error);
    if (!text)
        return EXIT_BAD_INPUT;
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    if (!place_write(path, bytes, error))
        return EXIT_MACHINE;
    g_autofree char *kernels = escape_terminal(listing->str);
    fputs(kernels, stdout);
    fflush(stdout);
    fprintf(stderr, "suite: %s; check its guesses, then measure it with 'cubench run'\n", path);
    return EXIT_PASSED;
}

const Command init_command = {
    .name = "init",
    .operands = "SOURCE.cu",
    .summary = "List a source's kernels, and write a starting suite for them",
    .least_files = 1,
    .most_files = 1,
    .options = (const OptionId[]){OPTION_OUTPUT, OPTION_FORCE, OPTION_END},
    .execute = execute,
    .details =
        "The suite is suite.cfg unless -o names another. It has a bench for each kernel, templates included, with "
        "sizes, data and a grid guessed from the kernel's text. It needs neither a GPU nor a compiler.",
    .example = "init saxpy.cu -o saxpy.cfg",
};
