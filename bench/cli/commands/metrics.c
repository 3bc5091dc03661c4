// cubench metrics: the sets from cubench's own table, then CUPTI's metrics from the worker.
#include "bench/cli/print/help.h"
#include "bench/measure/worker.h"
#include "bench/suite/syntax.h"
#include "cupti/sets.h"

#include <stdio.h>
#include <sys/wait.h>

enum { EXPLANATION_COLUMN = 32 };

static void print_set(const MetricSet *set, const char *pattern)
{
    const bool whole = metric_name_matches(set->name, pattern);
    bool wanted = whole;
    for (const MetricFormula *metric = set->metrics; metric->name; metric++)
        wanted |= metric_name_matches(metric->name, pattern);
    if (!wanted)
        return;
    printf("%s: %s\n", set->name, set->explanation);
    for (const MetricFormula *metric = set->metrics; metric->name; metric++) {
        g_autofree char *text = g_strdup_printf("%s (%s)", metric->explanation, metric->unit);
        if (whole || metric_name_matches(metric->name, pattern))
            help_print_entry(metric->name, EXPLANATION_COLUMN, text);
    }
    putchar('\n');
}

// As the worker takes it. What is no architecture may be a chip's name. The caller frees it.
static char *chip_or_cc(const char *arch_text)
{
    Arch arch = {0};
    if (!arch_text || g_str_equal(arch_text, "native") || arch_parse(arch_text, &arch))
        return g_strdup_printf("%d", arch.cc);
    return g_strdup(arch_text);
}

// The worker explains its own failures.
static ExitCode print_cupti_metrics(const char *arch, const char *pattern, GError **error)
{
    g_autofree char *worker = worker_path(error);
    g_autofree char *chip = chip_or_cc(arch);
    g_autofree char *listing = NULL;
    const char *argv[] = {worker, "--list-metrics", chip, pattern, NULL};
    int status = 0;
    fflush(stdout);
    if (!worker ||
        !g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, &listing, NULL, &status, error))
        return EXIT_MACHINE;
    fputs(listing, stdout);
    if (WIFEXITED(status) && WEXITSTATUS(status) <= EXIT_MACHINE)
        return (ExitCode)WEXITSTATUS(status);
    fail_with(error, EXIT_MACHINE, "'%s' could not list CUPTI's metrics; install cubench whole", worker);
    return EXIT_MACHINE;
}

static ExitCode metrics(const Arguments *arguments, GError **error)
{
    const char *pattern = arguments->files[0] ? arguments->files[0] : "";
    for (const MetricSet *set = metric_sets; set->name; set++)
        print_set(set, pattern);
    if (arguments->arch || (*pattern && !metric_set_find(pattern) && !metric_formula_find(pattern)))
        return print_cupti_metrics(arguments->arch, pattern, error);
    puts("Any of CUPTI's own metrics may be named too; 'cubench metrics PATTERN --arch 90' searches them.");
    return EXIT_PASSED;
}

const Command metrics_command = {
    .name = "metrics",
    .operands = "[PATTERN]",
    .summary = "List the metrics on offer",
    .details = "Lists the metric sets with their explanations. With a PATTERN or --arch it also searches CUPTI's own "
               "metrics, for the GPU at hand or for the architecture or chip that --arch names, which needs no GPU. A "
               "PATTERN is a part of a name, and may hold * and ?.",
    .example = "metrics dram --arch 90",
    .most_files = 1,
    .options = (const OptionId[]){OPTION_ARCH, OPTION_END},
    .execute = metrics,
};
