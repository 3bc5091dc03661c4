#include "cupti/catalog.h"

#include "cupti/chip.h"
#include "cupti/sets.h"

#include <stdio.h>

// The caller frees the name.
static char *choose_chip(const char *word, GError **error)
{
    gint64 cc = 0;
    const bool is_cc = g_ascii_string_to_signed(word, 10, 0, G_MAXINT, &cc, NULL);
    if (is_cc && cc == 0) {
        char *chip = chip_of_device(0, error);
        if (!chip)
            g_prefix_error(error, "to list CUPTI's metrics, name a GPU, as in '--arch 90', since ");
        return chip;
    }
    const char *wanted = is_cc ? chip_of_cc((int)cc) : word;
    g_auto(GStrv) chips = chip_names();
    for (char **chip = chips; wanted && *chip; chip++)
        if (g_ascii_strcasecmp(*chip, wanted) == 0)
            return g_strdup(*chip);
    g_autofree char *known = g_strjoinv(", ", chips);
    fail_with(error, EXIT_BAD_INPUT, "CUPTI knows no GPU '%s'; give an architecture such as 90, or one of %s", word,
              known);
    return NULL;
}

static void print_metric(ChipMetrics *metrics, const char *base, bool with_spellings)
{
    MetricFacts facts;
    if (!chip_base_facts(metrics, base, &facts))
        return;
    printf("  %s%s\n      %s\n", base, usual_rollup(facts.type), facts.description);
    g_auto(GStrv) spellings = with_spellings ? chip_spellings(metrics, base) : NULL;
    for (char **spelling = spellings; spelling && *spelling; spelling++)
        if (chip_metric_facts(metrics, *spelling, &facts))
            printf("      %s (%s)\n", *spelling, facts.unit);
}

static bool list_metrics(const char *chip_or_cc, const char *pattern, GError **error)
{
    g_autofree char *chip = cupti_usable(error) ? choose_chip(chip_or_cc, error) : NULL;
    g_autoptr(ChipMetrics) metrics = chip ? chip_metrics_new(chip, error) : NULL;
    if (!metrics)
        return false;
    g_auto(GStrv) bases = chip_base_names(metrics);
    guint matches = 0;
    printf("CUPTI's metrics for %s\n", chip);
    for (char **base = bases; *base; base++) {
        if (metric_name_matches(*base, pattern)) {
            print_metric(metrics, *base, g_str_equal(*base, pattern));
            matches++;
        }
    }
    printf("%u of %u metrics\n", matches, g_strv_length(bases));
    return true;
}

ExitCode catalog_main(int argc, char **argv, GError **error)
{
    if (argc == 1 || argc == 2)
        list_metrics(argv[0], argc == 2 ? argv[1] : "", error);
    else
        fail_with(error, EXIT_BAD_INPUT, "usage: cubench-worker --list-metrics CHIP_OR_CC [PATTERN]");
    return *error ? (ExitCode)(*error)->code : EXIT_PASSED;
}
