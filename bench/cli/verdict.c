#include "bench/cli/verdict.h"

#include "results/gate/print.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static void print_json(const Run *run, G_GNUC_UNUSED bool verbose, FILE *out)
{
    verdict_print_json(run, out);
}

typedef struct {
    const char *name;
    void (*print)(const Run *run, bool verbose, FILE *out);
} Format;

static const Format formats[] = {{"table", verdict_print_table}, {"md", verdict_print_markdown}, {"json", print_json}};

static const Format *find_format(const char *name, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (!name || g_str_equal(name, formats[i].name))
            return &formats[i];
    fail_with(error, EXIT_BAD_INPUT, "a verdict has no format '%s'; use 'table', 'md' or 'json'", name);
    return NULL;
}

// Also for files that are not there yet.
static bool same_file(const char *a, const char *b)
{
    struct stat a_status, b_status;
    if (stat(a, &a_status) == 0 && stat(b, &b_status) == 0)
        return a_status.st_dev == b_status.st_dev && a_status.st_ino == b_status.st_ino;
    g_autofree char *a_path = g_canonicalize_filename(a, NULL);
    g_autofree char *b_path = g_canonicalize_filename(b, NULL);
    return g_str_equal(a_path, b_path);
}

static bool check_junit(const Arguments *arguments, GError **error)
{
    const char *path = arguments->junit;
    bool taken = (arguments->against && same_file(path, arguments->against)) ||
                 (arguments->output && same_file(path, arguments->output));
    for (GStrv file = arguments->files; *file; file++)
        taken = taken || same_file(path, *file);
    if (taken)
        return fail_with(error, EXIT_BAD_INPUT, "the command already uses '%s'; give '--junit' another file", path);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return fail_with(error, EXIT_BAD_INPUT, "'%s' is a folder; give '--junit' a file", path);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && !arguments->force)
        return fail_with(error, EXIT_BAD_INPUT, "'%s' exists; pass --force to replace it", path);
    g_autofree char *folder = g_path_get_dirname(path);
    if (access(path, W_OK) != 0 && (errno != ENOENT || access(folder, W_OK | X_OK) != 0))
        return fail_with(error, EXIT_BAD_INPUT, "cannot write '%s': %s", path, g_strerror(errno));
    return true;
}

bool verdict_options_check(const Arguments *arguments, GError **error)
{
    return find_format(arguments->format, error) && gate_options_check(&arguments->gate, error) &&
           (!arguments->junit || check_junit(arguments, error));
}

static bool write_junit(const Run *run, const char *path, GError **error)
{
    FILE *file = fopen(path, "we");
    if (file) {
        verdict_print_junit(run, file);
        const bool complete = !ferror(file);
        if (fclose(file) == 0 && complete)
            return true;
    }
    return fail_with(error, EXIT_MACHINE, "cannot write '%s': %s", path, g_strerror(errno));
}

ExitCode verdict_report(const Run *run, const Arguments *arguments, GError **error)
{
    const Format *format = find_format(arguments->format, error);
    if (!format)
        return EXIT_BAD_INPUT;
    format->print(run, arguments->verbose, stdout);
    return arguments->junit && !write_junit(run, arguments->junit, error) ? EXIT_MACHINE : gate_exit_code(run);
}
