#include "bench/cli/steps/verdict.h"

#include "bench/cli/steps/file_kind.h"
#include "cupti/sets.h"
#include "results/gate/print.h"
#include "results/store/place.h"

#include <errno.h>
#include <math.h>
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

static bool check_junit(const Arguments *arguments, GError **error)
{
    const char *path = arguments->junit;
    bool taken = place_is_same(path, arguments->against) || place_is_same(path, arguments->output);
    for (GStrv file = arguments->files; *file; file++)
        taken = taken || place_is_same(path, *file);
    if (taken)
        return fail_with(error, EXIT_BAD_INPUT, "the command already uses '%s'; give '--junit' another file", path);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return fail_with(error, EXIT_BAD_INPUT, "'%s' is a folder; give '--junit' a file", path);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && !arguments->force)
        return fail_with(error, EXIT_BAD_INPUT, "'%s' exists; pass --force to replace it", path);
    g_autofree char *folder = g_path_get_dirname(path);
    if (access(path, W_OK) != 0 && (errno != ENOENT || access(folder, W_OK | X_OK) != 0))
        return fail_with(error, EXIT_BAD_INPUT, "cannot write '%s': %s", path, g_strerror(errno));
    return file_kind_check(path, FILE_JUNIT, error);
}

// Identical code passes every rule, so a misspelt one could go unnoticed for long.
static bool check_gated_metrics(const GateOptions *options, GError **error)
{
    g_auto(GStrv) names = gate_metric_names(options);
    for (char **name = names; *name; name++)
        if (!metric_word_check(*name, error))
            return false;
    return true;
}

bool verdict_options_check(const Arguments *arguments, GError **error)
{
    return find_format(arguments->format, error) && gate_options_check(&arguments->gate, error) &&
           check_gated_metrics(&arguments->gate, error) && (!arguments->junit || check_junit(arguments, error));
}

// A script that passes these believes that it is gating.
bool verdict_check_wanted(const Arguments *arguments, bool gated, GError **error)
{
    const GateOptions *gate = &arguments->gate;
    const char *option = !isnan(gate->threshold)  ? "--threshold"
                         : gate->accepts          ? "--accept"
                         : gate->metrics          ? "--gate-metric"
                         : arguments->junit       ? "--junit"
                         : arguments->measure_all ? "--measure-all"
                                                  : NULL;
    if (!gated && arguments->format)
        return fail_with(error, EXIT_BAD_INPUT,
                         "--format shapes a verdict and needs --against; 'cubench export' gives a run's points");
    return gated || !option || fail_with(error, EXIT_BAD_INPUT, "%s needs a baseline; name one with --against", option);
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
