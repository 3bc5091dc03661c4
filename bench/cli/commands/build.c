// cubench build: compile every point, and store the code.
#include "bench/cli/steps/git.h"
#include "bench/cli/steps/output.h"
#include "bench/cli/steps/prepare.h"
#include "bench/project/editor.h"
#include "results/shard.h"

static ExitCode execute(const Arguments *arguments, GError **error)
{
    g_autoptr(SuiteFile) suite = prepare_suite(arguments, error);
    g_autoptr(Run) run = run_new();
    g_autoptr(Crew) crew = NULL;
    int64_t native_cc = 0;
    Shard shard = {0};
    if (!suite || !shard_parse(arguments->shard, &shard, error) || !prepare_check_metrics(suite, error) ||
        !prepare_plan(suite, arguments, &crew, run, &native_cc, error))
        return EXIT_BAD_INPUT;
    if (crew)
        crew_dismiss(crew);
    if (shard.count)
        g_hash_table_unref(shard_keep(run, shard));
    if (arguments->dry_run) {
        prepare_print_points(run);
        return EXIT_PASSED;
    }

    g_autoptr(GitQuery) git = git_query_start(suite_operand(arguments));
    g_auto(Output) output = {0};
    prepare_provenance(arguments, run);
    if ((arguments->write_commands && !editor_databases_check(run, arguments->write_commands, error)) ||
        !output_claim(&output, arguments, run, suite_file_name(suite), error) ||
        !prepare_code(suite, arguments, native_cc, &output.monitor, run, error))
        return EXIT_BAD_INPUT;
    git_query_finish(git, run);
    if (!output_save(&output, error) ||
        (arguments->write_commands && !editor_databases_write(suite, run, arguments->write_commands, error)))
        return EXIT_MACHINE;
    return output_show(&output, arguments, error);
}

const Command build_command = {
    .name = "build",
    .operands = "[SUITE.cfg]",
    .summary = "Compile every point, and store its code, registers, spills and shared memory",
    .most_files = 1,
    .options = (const OptionId[]){OPTION_OUTPUT, OPTION_FORCE, OPTION_ARCH, OPTION_BENCH, OPTION_VARIANT, OPTION_SET,
                                  OPTION_DEVICE, OPTION_JOBS, OPTION_DRY_RUN, OPTION_QUIET, OPTION_VERBOSE,
                                  OPTION_COMPILE_COMMANDS, OPTION_CMAKE_TARGET, OPTION_WRITE_COMMANDS, OPTION_SHARD,
                                  OPTION_END},
    .execute = execute,
    .details =
        "With --arch it needs no GPU. 'cubench run' measures the file later, on a machine that needs no nvcc, and "
        "it serves as a baseline. The suite is suite.cfg unless another is named.",
    .example = "build suite.cfg --arch 90 -o built.h5",
};
