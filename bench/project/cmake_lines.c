#include "bench/project/cmake_lines.h"

#include "bench/project/settings.h"
#include "results/error.h"
#include "results/escape.h"

#include <string.h>

enum { MOST_NAMED_POINTS = 4 };

// Each has to come before those that its replacement holds. The last three are for generator expressions alone.
static const char *const escapes[][2] = {
    {"\\", "\\\\"},
    {"\"", "\\\""},
    {"$", "\\$"},
    {"\r", "\\r"},
    {">", "$<ANGLE-R>"},
    {"\\$<", "$<1:$><"},
    {";", "\\\\$<SEMICOLON>"},
};
enum { PLAIN_ESCAPES = 4 };

// For the inside of a quoted argument. `expression` is for a list whose generator expressions are evaluated.
static void append_text(GString *out, const char *text, bool expression)
{
    g_autofree char *shown = escape_terminal(text);
    g_autoptr(GString) escaped = g_string_new(shown);
    for (size_t i = 0; i < (expression ? G_N_ELEMENTS(escapes) : PLAIN_ESCAPES); i++)
        g_string_replace(escaped, escapes[i][0], escapes[i][1], 0);
    g_string_append(out, escaped->str);
}

static void append_argument(GString *out, const char *text, bool expression)
{
    const bool plain = g_regex_match_simple("^[\\w./:=+-]+\\z", text, G_REGEX_RAW, 0);
    append_text(g_string_append(out, plain ? " " : " \""), text, expression);
    g_string_append(out, plain ? "" : "\"");
}

G_GNUC_PRINTF(2, 3) static void append_comment(GString *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *shown = escape_terminal(text);
    g_string_append_printf(out, "# %s\n", g_strdelimit(shown, "\n", ' '));
}

static void append_command(GString *out, const char *command, const char *target, const char *scope,
                           const GPtrArray *items)
{
    if (items->len == 0)
        return;
    g_string_append_printf(out, "%s(%s %s", command, target, scope);
    for (guint i = 0; i < items->len; i++)
        append_argument(out, items->pdata[i], true);
    g_string_append(out, ")\n");
}

// A build's flags, by the command that takes them.
typedef struct {
    GPtrArray *definitions, *includes, *system_includes, *link_folders, *options;
    const char *standard;
} Sorted;

static Sorted sort_flags(const BuildSettings *settings)
{
    Pool *pool = settings->pool;
    Sorted sorted = {pool_list(pool), pool_list(pool), pool_list(pool), pool_list(pool), pool_list(pool), NULL};
    if (settings->line->debug)
        g_ptr_array_add(sorted.options, "-G");
    for (guint i = 0; i < settings->line->flags->len; i++) {
        const NvccFlag *flag = &g_array_index(settings->line->flags, NvccFlag, i);
        char *value = (char *)flag->value;
        // It stays among the options too: CMake before 3.25.2 would fall back from C++20 in silence.
        if (g_str_equal(flag->option, "-std=") && g_regex_match_simple("^c\\+\\+\\d\\d\\z", value, G_REGEX_RAW, 0))
            sorted.standard = value + strlen("c++");
        if (g_str_equal(flag->option, "-D") && macro_is_plain(value))
            g_ptr_array_add(sorted.definitions, value);
        else if (flag->kind == NVCC_FOLDER)
            g_ptr_array_add(g_str_equal(flag->option, "-I")   ? sorted.includes
                            : g_str_equal(flag->option, "-L") ? sorted.link_folders
                                                              : sorted.system_includes,
                            value);
        else if (!g_str_equal(flag->option, "-forward-unknown-to-host-compiler"))
            g_ptr_array_add(sorted.options, pool_keep(pool, g_strconcat(flag->option, value, NULL)));
    }
    return sorted;
}

static void append_properties(GString *out, const char *target, const Build *build, const NvccLine *line,
                              const char *standard)
{
    g_string_append_printf(out, "set_target_properties(%s PROPERTIES CUDA_ARCHITECTURES", target);
    append_argument(out, build->arch, false);
    g_string_append_printf(out, " CUDA_SEPARABLE_COMPILATION %s", line->separable ? "ON" : "OFF");
    if (line->lto)
        g_string_append(out, " INTERPROCEDURAL_OPTIMIZATION ON");
    if (standard)
        g_string_append_printf(out, " CUDA_STANDARD %s", standard);
    g_string_append(out, ")\n");
}

// In one SHELL: group, since CMake would drop an argument that is repeated.
static void append_options(GString *out, const char *start, GPtrArray *options)
{
    g_ptr_array_add(options, NULL);
    g_autofree char *line = escape_command((const char *const *)options->pdata);
    g_ptr_array_set_size(options, (gint)options->len - 1);
    append_text(g_string_append(out, start), line, true);
    g_string_append(out, ">\")\n");
}

static void append_header(GString *out, const char *target, const char *header)
{
    g_autofree char *path = g_strdup_printf("${CMAKE_CURRENT_BINARY_DIR}/%s_tuning.cuh", target);
    g_string_append_printf(out, "file(WRITE \"%s\" \"\n", path);
    append_text(out, header, false);
    g_string_append_printf(out, "\")\ntarget_compile_options(%s PRIVATE \"$<$<COMPILE_LANGUAGE:CUDA>:-include=%s>\")\n",
                           target, path);
}

static void append_reminders(GString *out, const Run *run, const Build *build, const BuildSettings *settings)
{
    append_comment(out, "Compiled by %s", build->compiler ? build->compiler : "nvcc");
    if (settings->line->host_compiler)
        append_comment(out, "Configure with -DCMAKE_CUDA_HOST_COMPILER=%s", settings->line->host_compiler);
    for (guint i = 0; i < settings->environment->len; i++)
        append_comment(out, "Build with %s in the environment", (const char *)settings->environment->pdata[i]);
    for (guint i = 0; i < build->flags->len; i++) {
        const char *origin = g_array_index(build->flags, Flag, i).origin;
        g_autofree char *prefix =
            origin ? g_strdup_printf("'%.*s' replaces ", (int)strcspn(origin, ","), origin) : NULL;
        for (guint k = 0; prefix && k < run->notes->len; k++) {
            const char *note = g_ptr_array_index(run->notes, k);
            if (g_str_has_prefix(note, prefix))
                append_comment(out, "Change the source too, since %s", note);
        }
    }
}

static char *lines_of(const Run *run, const Build *build, const char *target, GError **error)
{
    g_auto(BuildSettings) settings = {0};
    if (!build_settings_read(build, &settings, error))
        return NULL;
    const Sorted sorted = sort_flags(&settings);
    GString *out = g_string_new(NULL);
    append_reminders(out, run, build, &settings);
    append_properties(out, target, build, settings.line, sorted.standard);
    append_command(out, "target_compile_definitions", target, "PRIVATE", sorted.definitions);
    append_command(out, "target_include_directories", target, "PRIVATE", sorted.includes);
    append_command(out, "target_include_directories", target, "SYSTEM PRIVATE", sorted.system_includes);
    g_autofree char *compile =
        g_strdup_printf("target_compile_options(%s PRIVATE \"$<$<COMPILE_LANGUAGE:CUDA>:SHELL:", target);
    g_autofree char *link = g_strdup_printf("target_link_options(%s PUBLIC \"$<DEVICE_LINK:SHELL:", target);
    if (sorted.options->len > 0)
        append_options(out, compile, sorted.options);
    // With LTO it is the link that makes the machine code.
    if (sorted.options->len > 0 && settings.line->lto)
        append_options(out, link, sorted.options);
    if (settings.header->len > 0)
        append_header(out, target, settings.header->str);
    append_command(out, "target_link_directories", target, "PUBLIC", sorted.link_folders);
    append_command(out, "target_link_libraries", target, "PRIVATE", settings.libraries);
    return g_string_free(out, FALSE);
}

typedef struct {
    char *lines;
    GString *heading;
    guint points;
} Block;

static void block_free(Block *block)
{
    g_free(block->lines);
    g_string_free(block->heading, TRUE);
    g_free(block);
}

// Takes `lines`.
static Block *block_for(char *lines, GPtrArray *blocks, GHashTable *by_lines)
{
    Block *block = g_hash_table_lookup(by_lines, lines);
    if (block) {
        g_free(lines);
        return block;
    }
    block = g_new(Block, 1);
    *block = (Block){lines, g_string_new(NULL), 0};
    g_ptr_array_add(blocks, block);
    g_hash_table_insert(by_lines, lines, block);
    return block;
}

static bool gather_blocks(const Run *run, const char *target, GPtrArray *blocks, GError **error)
{
    g_autoptr(GHashTable) by_build = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_lines = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        if (!point->build)
            continue;
        Block *block = g_hash_table_lookup(by_build, point->build);
        if (!block) {
            char *lines = lines_of(run, point->build, target, error);
            if (!lines)
                return false;
            block = block_for(lines, blocks, by_lines);
            g_hash_table_insert(by_build, point->build, block);
        }
        if (block->points++ >= MOST_NAMED_POINTS)
            continue;
        g_autofree char *name = point_name(point);
        const bool sound = point->status <= STATUS_PRUNED;
        append_comment(block->heading, "%s%s%s", name, sound ? "" : ": ", sound ? "" : status_names[point->status]);
    }
    return blocks->len > 0 || fail_with(error, EXIT_BAD_INPUT, "no selected point has a build");
}

bool cmake_lines_print(const Run *run, const char *target, FILE *out, GError **error)
{
    if (!g_regex_match_simple("^[\\w.+-]+\\z", target, G_REGEX_RAW, 0))
        return fail_with(error, EXIT_BAD_INPUT,
                         "'%s' cannot name a CMake target, which has letters, digits, '_', '.', '+' and '-'", target);
    g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func((GDestroyNotify)block_free);
    if (!gather_blocks(run, target, blocks, error))
        return false;
    if (blocks->len > 1)
        fprintf(out,
                "# These points were compiled in %u ways. Take one, or choose with --bench, --variant and --set.\n",
                blocks->len);
    for (guint i = 0; i < blocks->len; i++) {
        const Block *block = g_ptr_array_index(blocks, i);
        if (block->points > MOST_NAMED_POINTS)
            append_comment(block->heading, "and %u more", block->points - MOST_NAMED_POINTS);
        fprintf(out, "%s%s%s", blocks->len > 1 ? "\n" : "", block->heading->str, block->lines);
    }
    return true;
}
