// The verdict as JUnit XML, with a test case for each point.
#include "results/escape.h"
#include "results/gate/print.h"
#include "results/gate/tally.h"

#include <math.h>
#include <string.h>

static char *describe(const Comparison *comparison)
{
    g_autoptr(GString) text = g_string_new(verdict_names[comparison->verdict]);
    g_autofree char *change = format_change(comparison->ratio.value);
    if (!isnan(comparison->ratio.value))
        g_string_append_printf(text, " (%s)", change);
    if (comparison->why)
        g_string_append_printf(text, ": %s", comparison->why);
    return escape_markup(text->str);
}

static void print_case(const Comparison *comparison, FILE *out)
{
    g_autofree char *name = escape_markup(comparison->name);
    g_autofree char *text = describe(comparison);
    const ExitCode code = comparison_exit_code(comparison);
    fprintf(out, "    <testcase classname=\"%.*s\" name=\"%s\">\n", (int)strcspn(name, " "), name, name);
    if (code != EXIT_PASSED) {
        const char *element = code == EXIT_FAILED ? "failure" : "error";
        fprintf(out, "      <%s type=\"%s\" message=\"%.*s\">%s</%s>\n", element, verdict_names[comparison->verdict],
                (int)strcspn(text, "\n"), text, text, element);
    } else if (comparison->accepted) {
        fprintf(out, "      <skipped message=\"accepted: %s\"/>\n", text);
    } else {
        fprintf(out, "      <system-out>%s</system-out>\n", text);
    }
    fputs("    </testcase>\n", out);
}

void verdict_print_junit(const Run *run, FILE *out)
{
    const Tally tally = tally_of(run);
    g_autoptr(GPtrArray) sorted = comparisons_worst_first(run);
    guint counts[EXIT_UNDECIDED + 1] = {0};
    for (guint i = 0; i < sorted->len; i++)
        counts[comparison_exit_code(g_ptr_array_index(sorted, i))]++;
    // A report with no red case would read as a pass.
    const bool idle = !tally.compared;
    g_autofree char *name = escape_markup(run->name);
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"%s\" tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\">\n",
            name, sorted->len + idle, counts[EXIT_FAILED], counts[EXIT_UNDECIDED] + idle, tally.accepted);
    for (guint i = 0; i < sorted->len; i++)
        print_case(g_ptr_array_index(sorted, i), out);
    if (idle)
        fputs("    <testcase classname=\"cubench\" name=\"gate\">\n"
              "      <error type=\"undecided\" message=\"nothing was compared\"/>\n"
              "    </testcase>\n",
              out);
    fputs("  </testsuite>\n</testsuites>\n", out);
}
