// cubench compare: the verdict on two results files.
#include "bench/cli/steps/inputs.h"
#include "bench/cli/steps/verdict.h"
#include "results/shard.h"
#include "results/store/store.h"
#include "results/text_table.h"

static ExitCode compare(const Arguments *arguments, GError **error)
{
    // The selection need not match the baseline, which may lack a new bench.
    g_autoptr(Run) base = verdict_options_check(arguments, error) ? store_load(arguments->files[0], error) : NULL;
    g_autoptr(Run) run = base ? load_selected(arguments->files[1], arguments, error) : NULL;
    if (!run || !shard_check_gate(run->shard, base->shard, error) ||
        !plan_narrow(base, &arguments->selection, false, error))
        return EXIT_BAD_INPUT;
    run->baseline = run_text(run, arguments->files[0]);
    gate_compare(run, base, &arguments->gate, arguments->measure_all);
    for (guint i = 0; i < run->notes->len; i++)
        text_print(stderr, STYLE_PLAIN, 0, "note: %s", (const char *)g_ptr_array_index(run->notes, i));
    return verdict_report(run, arguments, error);
}

const Command compare_command = {
    .name = "compare",
    .operands = "BASE.h5 NEW.h5",
    .summary = "Give the verdict on two stored runs, or on two built files",
    .least_files = 2,
    .most_files = 2,
    .options = (const OptionId[]){OPTION_THRESHOLD, OPTION_ACCEPT, OPTION_GATE_METRIC, OPTION_MEASURE_ALL,
                                  OPTION_FORMAT, OPTION_JUNIT, OPTION_FORCE, OPTION_BENCH, OPTION_VARIANT, OPTION_SET,
                                  OPTION_VERBOSE, OPTION_END},
    .execute = compare,
    .details = "Judges the times with an allowance for the drift between runs; 'cubench run --against' needs none, and "
               "sees smaller changes. If a file was only built, new spills, more stack and lower occupancy fail. The "
               "formats are table, md and json. Exits 1 if a point is slower, failed or missing, and 4 if one is "
               "undecided or changed, or if nothing was compared.",
    .example = "compare base.h5 new.h5 --format md",
};
