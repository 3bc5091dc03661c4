#include "bench/cli/steps/debug_tools.h"

#include "bench/protocol/channel.h"
#include "results/error.h"

#include <math.h>
#include <string.h>

#define ORIGIN "cubench debug"

// A block's registers, which are handed out by the warp and in eights, on every GPU since Kepler.
enum { BLOCK_REGISTERS = 65536, REGISTER_STEP = 8, THREAD_STEP = 128 };

static const char *const line_flags[] = {"-lineinfo", "--generate-line-info", NULL};
static const char *const debug_flags[] = {"-G", "--device-debug", NULL};

// The index of the first, or -1.
static int find_flag(const GArray *flags, const char *const *spellings)
{
    for (guint i = 0; i < flags->len; i++)
        if (g_strv_contains(spellings, g_array_index(flags, Flag, i).text))
            return (int)i;
    return -1;
}

static void add_flag(Recipe *recipe, const char *text)
{
    const Flag flag = {g_string_chunk_insert(recipe->texts, text), ORIGIN};
    g_array_append_val(recipe->flags, flag);
}

// Warps are spread over an SM's four quarters, each with its share of the registers.
static double most_registers(const Point *point)
{
    return floor(BLOCK_REGISTERS / (ceil(point->threads / THREAD_STEP) * THREAD_STEP) / REGISTER_STEP) * REGISTER_STEP;
}

bool lacks_registers(const Point *point)
{
    return point->resources.registers > most_registers(point);
}

static void amend_for_stepping(Recipes *recipes, const Point *point)
{
    Recipe *recipe = recipes->build;
    g_clear_pointer(&recipes->reference, recipe_free);
    recipe->debug = true;
    recipe->lto = false;
    // nvcc warns of the two together, and a suite may make warnings errors.
    for (int index; (index = find_flag(recipe->flags, line_flags)) >= 0;)
        g_array_remove_index(recipe->flags, (guint)index);
    if (lacks_registers(point)) {
        g_autofree char *limit = g_strdup_printf("-maxrregcount=%.0f", most_registers(point));
        add_flag(recipe, limit);
    }
}

static void amend_for_lines(Recipes *recipes, G_GNUC_UNUSED const Point *point)
{
    Recipe *recipe = recipes->build;
    g_clear_pointer(&recipes->reference, recipe_free);
    if (!recipe->debug && find_flag(recipe->flags, debug_flags) < 0 && find_flag(recipe->flags, line_flags) < 0)
        add_flag(recipe, line_flags[0]);
}

static bool has_prefixed(const char *const *given, const char *prefix)
{
    for (; *given; given++)
        if (g_str_has_prefix(*given, prefix))
            return true;
    return false;
}

// The sanitizer and ncu refuse an option that comes twice.
static void add_default(GStrvBuilder *argv, const char *const *given, const char *option, const char *value)
{
    if (!has_prefixed(given, option))
        g_strv_builder_add_many(argv, option, value, NULL);
}

// A call may launch kernels that its build does not list, and a name in C may also be a function's on the host.
static bool kernels_have_own_names(const Build *build)
{
    for (guint i = 0; i < build->kernels->len; i++)
        if (!g_regex_match_simple("^\\w*_Z\\w+$", g_array_index(build->kernels, Kernel, i).symbol, G_REGEX_RAW, 0))
            return false;
    return !build->host;
}

static void add_gdb_options(GStrvBuilder *argv, const Build *build, G_GNUC_UNUSED const char *const *given)
{
    g_strv_builder_add_many(argv, "-q", "-return-child-result", "-ex", "set breakpoint pending on", NULL);
    if (!kernels_have_own_names(build)) {
        g_strv_builder_add_many(argv, "-ex", "catch signal " REPLAY_SIGNAL_NAME, "-ex", "run", "-ex",
                                "set cuda break_on_launch application", "-ex", "continue", NULL);
        return;
    }
    g_strv_builder_add_many(argv, "-ex", "handle " REPLAY_SIGNAL_NAME " nostop noprint", NULL);
    // A breakpoint that stayed would stop every warp.
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < build->kernels->len; i++) {
        const char *symbol = g_array_index(build->kernels, Kernel, i).symbol;
        g_autofree char *command = g_strconcat("tbreak ", symbol, NULL);
        if (g_hash_table_add(seen, (char *)symbol))
            g_strv_builder_add_many(argv, "-ex", command, NULL);
    }
    g_strv_builder_add_many(argv, "-ex", "run", NULL);
}

bool asks_for_initcheck(const char *const *given)
{
    return g_strv_contains(given, "initcheck") || g_strv_contains(given, "--tool=initcheck");
}

static void add_sanitizer_options(GStrvBuilder *argv, G_GNUC_UNUSED const Build *build, const char *const *given)
{
    add_default(argv, given, "--error-exitcode", "1");
    // The worker reports those itself, and its own frames say nothing of the kernel.
    add_default(argv, given, "--report-api-errors", "no");
    add_default(argv, given, "--show-backtrace", "device");
    // An access that lands in another buffer is no error to the tool, so 16 MiB are left free after each.
    add_default(argv, given, "--padding", "16777216");
    // initcheck has to see the worker's kernels write the inputs. A user's kernel may have "cubench_" within its
    // symbol.
    if (!asks_for_initcheck(given))
        g_strv_builder_add_many(argv, "--kernel-name-exclude", "regex=^cubench_", NULL);
}

static void add_ncu_options(GStrvBuilder *argv, G_GNUC_UNUSED const Build *build, const char *const *given)
{
    g_strv_builder_add_many(argv, "--clock-control", "none", NULL);
    add_default(argv, given, "--profile-from-start", "off");
}

static const Watcher watchers[] = {
    {"gdb", TOOL_GDB, amend_for_stepping, add_gdb_options},
    {"sanitizer", TOOL_SANITIZER, amend_for_lines, add_sanitizer_options},
    {"ncu", TOOL_NCU, amend_for_lines, add_ncu_options},
};

const Watcher *watcher_find(const char *word, const char *const *given, GError **error)
{
    for (const Watcher *watcher = watchers; watcher < watchers + G_N_ELEMENTS(watchers); watcher++) {
        if (word && !g_str_equal(word, watcher->word) && !g_str_equal(word, tool_facts[watcher->tool].program))
            continue;
        if (watcher->tool != TOOL_NCU || !has_prefixed(given, "--clock"))
            return watcher;
        fail_with(error, EXIT_BAD_INPUT,
                  "cubench never changes a GPU's clocks, so ncu always has '--clock-control none'; leave that option "
                  "out, or edit the command that --print gives");
        return NULL;
    }
    fail_with(error, EXIT_BAD_INPUT, "'--tool' takes gdb, sanitizer or ncu, not '%s'", word);
    return NULL;
}

GStrv watcher_command(const Watcher *watcher, const char *program, const Build *build, const char *const *given,
                      const char *worker, const char *replay)
{
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_strv_builder_add(argv, program);
    watcher->add_options(argv, build, given);
    g_strv_builder_addv(argv, (const char **)given);
    if (watcher->tool == TOOL_GDB)
        g_strv_builder_add(argv, "--args");
    g_strv_builder_add_many(argv, worker, "--replay", replay, NULL);
    return g_strv_builder_end(argv);
}

const char *watcher_blindness(const Watcher *watcher, const Build *build)
{
    if (find_flag(build->flags, debug_flags) >= 0)
        return NULL;
    if (find_flag(build->flags, line_flags) < 0)
        return "no source lines";
    return watcher->tool == TOOL_GDB ? "no variables" : NULL;
}
