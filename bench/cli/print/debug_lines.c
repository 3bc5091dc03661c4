#include "bench/cli/print/debug_lines.h"

#include "bench/cli/print/table_details.h"
#include "bench/suite/plan.h"
#include "bench/suite/sanitizer_names.h"
#include "results/escape.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_LINES = 12 };

static bool wants_sanitizer(const Point *point)
{
    return point->status == STATUS_CRASHED || sanitizer_of_reason(point->reason) != SANITIZER_COUNT ||
           (point->reason && strstr(point->reason, "it wrote outside "));
}

static bool suite_is_at_hand(const Run *run)
{
    struct stat status;
    g_autofree char *text = NULL;
    return run->suite_path && run->suite_text && stat(run->suite_path, &status) == 0 && S_ISREG(status.st_mode) &&
           (size_t)status.st_size == strlen(run->suite_text) &&
           g_file_get_contents(run->suite_path, &text, NULL, NULL) && g_str_equal(text, run->suite_text);
}

// Whether a suite would be built for another target without --arch.
static bool needs_arch(const Run *run, const Point *point)
{
    if (!point->arch || point->device >= run->devices->len)
        return false;
    g_autofree char *native = g_strdup_printf("%" PRId64, g_array_index(run->devices, Device, point->device).cc);
    return !g_str_equal(point->arch, native);
}

// The suite has to take its flags from where the run took them.
static void add_project_options(const Run *run, GStrvBuilder *builder)
{
    g_auto(GStrv) words = NULL;
    g_shell_parse_argv(run->command ? run->command : "", NULL, &words, NULL);
    for (char **word = words; word && *word; word++)
        if (g_str_has_prefix(*word, "--compile-commands") || g_str_has_prefix(*word, "--cmake-target"))
            g_strv_builder_add_many(builder, *word, strchr(*word, '=') ? NULL : word[1], NULL);
}

static void print_line(const Run *run, const Point *point, const char *operand, FILE *out)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *path = g_strconcat(operand[0] == '-' ? "./" : "", operand, NULL);
    g_strv_builder_add_many(builder, "cubench", "debug", path, NULL);
    selection_spell(point, builder);
    if (operand != run->file && needs_arch(run, point))
        g_strv_builder_add_many(builder, "--arch", point->arch, NULL);
    if (operand != run->file)
        add_project_options(run, builder);
    if (wants_sanitizer(point))
        g_strv_builder_add_many(builder, "--tool", "sanitizer", NULL);
    const Sanitizer check = sanitizer_of_reason(point->reason);
    if (check != SANITIZER_COUNT && check != SANITIZER_MEMORY)
        g_strv_builder_add_many(builder, "--", "--tool", sanitizer_names[check].tool, NULL);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autofree char *line = escape_command((const char *const *)words);
    text_print(out, STYLE_PLAIN, TABLE_INDENT, "%s", line);
}

// The set of those to print: the first of each bench, variant and tool, and then the first of the rest.
static GHashTable *choose(const GPtrArray *failed, guint most)
{
    GHashTable *chosen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) kinds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < failed->len && g_hash_table_size(chosen) < most; i++) {
        Point *point = g_ptr_array_index(failed, i);
        if (g_hash_table_add(kinds, g_strdup_printf("%s %s %d", point->bench, point->variant, wants_sanitizer(point))))
            g_hash_table_add(chosen, point);
    }
    for (guint i = 0; i < failed->len && g_hash_table_size(chosen) < most; i++)
        g_hash_table_add(chosen, g_ptr_array_index(failed, i));
    return chosen;
}

void debug_lines_print(const Run *run, bool all, FILE *out)
{
    g_autoptr(GPtrArray) failed = g_ptr_array_new();
    for (guint i = 0; i < run->points->len; i++) {
        Point *point = g_ptr_array_index(run->points, i);
        if (point->status == STATUS_CRASHED || point->status == STATUS_WRONG)
            g_ptr_array_add(failed, point);
    }
    if (!failed->len)
        return;
    // Only a suite can be built with debugging information.
    const char *operand = run->file && !suite_is_at_hand(run) ? run->file : run->suite_path;
    if (!operand)
        return;
    g_autoptr(GHashTable) chosen = choose(failed, all ? failed->len : MOST_LINES);
    text_print(out, STYLE_BOLD, 0, "\nTo debug what crashed or was wrong");
    for (guint i = 0; i < failed->len; i++)
        if (g_hash_table_contains(chosen, g_ptr_array_index(failed, i)))
            print_line(run, g_ptr_array_index(failed, i), operand, out);
    if (g_hash_table_size(chosen) < failed->len)
        text_print(out, STYLE_DIM, TABLE_INDENT, "and %u more, which 'cubench show --verbose' lists",
                   failed->len - g_hash_table_size(chosen));
}
