#include "bench/project/settings.h"

#include "results/error.h"

#include <string.h>

void build_settings_release(BuildSettings *settings)
{
    g_clear_pointer(&settings->pool, pool_free);
    if (settings->header)
        g_string_free(settings->header, TRUE);
}

bool macro_is_plain(const char *macro)
{
    // CUDA's own headers, which nvcc reads after a -D but before an -include, have templates of T and U.
    return g_regex_match_simple("^(?![TU]\\b)\\w+(=[\\w.:+-]*)?\\z", macro, G_REGEX_RAW, 0);
}

// Word `index` of a build's command line `line`, or NULL.
static const char *command_word(Pool *pool, const Build *build, guint line, guint index)
{
    g_auto(GStrv) lines = g_strsplit(build->commands ? build->commands : "", "\n", -1);
    g_auto(GStrv) words = NULL;
    if (line >= g_strv_length(lines) || !g_shell_parse_argv(lines[line], NULL, &words, NULL) ||
        index >= g_strv_length(words))
        return NULL;
    return pool_keep(pool, g_strdup(words[index]));
}

// The origins are those of order_describe().
static void sort_flag(const Flag *flag, BuildSettings *settings, GPtrArray *arguments)
{
    const char *text = flag->text ? flag->text : "", *origin = flag->origin ? flag->origin : "";
    if (g_str_has_prefix(origin, "const ") && g_str_has_prefix(text, "constexpr ")) {
        g_string_append_printf(settings->header, "%s\n", text);
    } else if (g_str_has_prefix(origin, "define ") && g_str_has_prefix(text, "-D") && !macro_is_plain(text + 2)) {
        g_autoptr(GString) macro = g_string_new(text + 2);
        g_string_replace(macro, "=", " ", 1);
        g_string_append_printf(settings->header, "#define %s\n", macro->str);
    } else if (g_str_has_prefix(origin, "libraries") && g_str_has_prefix(text, "-l")) {
        g_ptr_array_add(settings->libraries, (char *)text + 2);
    } else if (g_str_equal(origin, "PTXAS_FLAGS") || g_str_equal(origin, "CUDAFE_FLAGS")) {
        g_ptr_array_add(settings->environment, pool_keep(settings->pool, g_strconcat(origin, "=", text, NULL)));
    } else {
        g_ptr_array_add(arguments, (char *)text);
    }
}

bool build_settings_read(const Build *build, BuildSettings *settings, GError **error)
{
    Pool *pool = pool_new();
    *settings = (BuildSettings){.pool = pool,
                                .folder = command_word(pool, build, 0, 1),
                                .header = g_string_new(NULL),
                                .libraries = pool_list(pool),
                                .environment = pool_list(pool)};
    const char *nvcc = command_word(pool, build, 1, 0);
    if (!settings->folder || !g_path_is_absolute(settings->folder) || !nvcc || !build->arch)
        return fail_with(error, EXIT_BAD_INPUT,
                         "a build has no command line; make the file again with 'cubench build'");
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    for (guint i = 0; i < build->flags->len; i++)
        sort_flag(&g_array_index(build->flags, Flag, i), settings, arguments);
    g_ptr_array_add(arguments, NULL);
    NvccLine *line = nvcc_line_read(pool, settings->folder, (const char *const *)arguments->pdata, error);
    if (line)
        line->nvcc = nvcc;
    settings->line = line;
    return line;
}
