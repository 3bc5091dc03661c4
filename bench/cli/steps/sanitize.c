#include "bench/cli/steps/sanitize.h"

#include "bench/cli/steps/debug_tools.h"
#include "bench/suite/sanitizers.h"

static const char *const own_options[SANITIZER_COUNT][3] = {
    // The default report comes only when a kernel has ended, and this one as soon as a race is seen.
    [SANITIZER_RACE] = {"--racecheck-report", "hazard"},
    // Copying a struct with padding, or a buffer that is partly used, is no fault.
    [SANITIZER_INIT] = {"--check-api-memory-access", "no"},
};

static const Watcher *sanitizer_watcher(void)
{
    return watcher_find(tool_facts[TOOL_SANITIZER].program, (const char *const[]){NULL}, NULL);
}

static GStrv command_for(Sanitizer check, const char *program, const char *worker)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    // Each process takes a port from a range, which runs on a machine's other GPUs share.
    g_strv_builder_add_many(builder, "--tool", sanitizer_names[check].tool, "--demangle", "simple", "--max-connections",
                            "64", NULL);
    g_strv_builder_addv(builder, (const char **)own_options[check]);
    g_auto(GStrv) given = g_strv_builder_end(builder);
    return watcher_command(sanitizer_watcher(), program, NULL, (const char *const *)given, worker, NULL);
}

bool sanitize_find_tool(SanitizeOptions *options, bool required, GError **error)
{
    g_autofree char *program = tool_find(TOOL_SANITIZER, required ? error : NULL);
    if (!program && required)
        g_prefix_error(error, "--sanitize and the key 'sanitize' need a tool: ");
    if (!program)
        return !required;
    g_autofree char *worker = worker_path(error);
    if (!worker)
        return false;
    g_autofree char *absolute = g_canonicalize_filename(worker, NULL);
    for (Sanitizer check = 0; check < SANITIZER_COUNT; check++)
        options->replayer.commands[check] = command_for(check, program, absolute);
    return true;
}

void sanitize_allow_compiling(SanitizeOptions *options, CompileOptions compile)
{
    options->replayer.compile = compile;
    options->replayer.compile.amend = sanitizer_watcher()->amend;
}

bool sanitize_is_in_suite(Side side)
{
    for (guint i = 0; i < side.run->points->len; i++)
        if (suite_file_sanitizers(side.suite, ((const Point *)g_ptr_array_index(side.run->points, i))->bench) > 0)
            return true;
    return false;
}

bool sanitize_was_given(const Run *run)
{
    g_auto(GStrv) words = NULL;
    return run->command && g_shell_parse_argv(run->command, NULL, &words, NULL) &&
           g_strv_contains((const char *const *)words, "--sanitize");
}
