// cubench merge: join the shards of a run.
#include "results/store/merge.h"
#include "bench/cli/print/table.h"
#include "bench/cli/steps/output.h"
#include "bench/cli/steps/verdict.h"

static Run *join(const Arguments *arguments, GError **error)
{
    g_autoptr(Merger) merger = merger_new();
    for (GStrv path = arguments->files; *path; path++) {
        g_autoptr(Run) shard = store_load(*path, error);
        if (!shard || !merger_add(merger, shard, *path, error))
            return NULL;
    }
    return merger_finish(merger, error);
}

static ExitCode execute(const Arguments *arguments, GError **error)
{
    g_autoptr(Run) run = verdict_options_check(arguments, error) ? join(arguments, error) : NULL;
    g_auto(Output) output = {0};
    if (!run || !verdict_check_wanted(arguments, run->baseline, error) ||
        !output_claim(&output, arguments, run, run->name, error))
        return EXIT_BAD_INPUT;
    if (!output_save(&output, error))
        return EXIT_MACHINE;
    return output_show(&output, arguments, error);
}

const Command merge_command = {
    .name = "merge",
    .operands = "FILES...",
    .summary = "Join the shards of a run into one results file",
    .least_files = 1,
    .most_files = G_MAXUINT,
    .options = (const OptionId[]){OPTION_OUTPUT, OPTION_FORCE, OPTION_FORMAT, OPTION_JUNIT, OPTION_QUIET,
                                  OPTION_VERBOSE, OPTION_END},
    .execute = execute,
    .details = "It takes every file that --shard made, in any order, and refuses shards that are unfinished, overlap, "
               "or differ in suite, data, code or GPU model. It then prints and exits as the whole run would have, "
               "with the verdict if the shards were gated.",
    .example = "merge shard-*.h5 -o all.h5",
};
