#include "results/report/gnuplot.h"

#include "results/error.h"
#include "results/temporary.h"

#define REMEDY "install gnuplot 5.4 or later (on Debian and Ubuntu, 'apt-get install gnuplot-nox')"
#define SCRIPT_NAME "charts.gp"

static char *find_gnuplot(GError **error)
{
    char *program = g_find_program_in_path("gnuplot");
    if (!program)
        fail_with(error, EXIT_MACHINE, "cannot draw charts, since 'gnuplot' is not on PATH; " REMEDY);
    return program;
}

char *gnuplot_version(GError **error)
{
    g_autofree char *program = find_gnuplot(error);
    if (!program)
        return NULL;
    char *argv[] = {program, "--version", NULL};
    g_autofree char *banner = NULL;
    g_spawn_sync(NULL, argv, NULL, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &banner, NULL, NULL, NULL);
    g_auto(GStrv) words = g_strsplit_set(banner ? banner : "", " \n", 3);
    const char *version = words[0] && words[1] ? words[1] : "unknown";
    if (g_ascii_strtod(version, NULL) >= 5.4)
        return g_strdup(version);
    fail_with(error, EXIT_MACHINE, "the version of '%s' is %s; " REMEDY, program, version);
    return NULL;
}

static bool run_script(const char *folder, const GString *script, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autofree char *path = g_build_filename(folder, SCRIPT_NAME, NULL);
    if (!g_file_set_contents_full(path, script->str, (gssize)script->len, G_FILE_SET_CONTENTS_NONE, 0600, &cause))
        return fail_with(error, EXIT_MACHINE, "cannot write gnuplot's script: %s", cause->message);

    g_autofree char *program = find_gnuplot(error);
    if (!program)
        return false;
    // -d skips the user's start-up file, which could change the charts.
    char *argv[] = {program, "-d", SCRIPT_NAME, NULL};
    g_autofree char *messages = NULL;
    int status = 0;
    if (g_spawn_sync(folder, argv, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, &messages, &status, &cause) &&
        g_spawn_check_wait_status(status, &cause))
        return true;
    g_autofree char *words = g_utf8_make_valid(messages ? messages : "", -1);
    return fail_with(error, EXIT_MACHINE, "'%s' failed (%s); " REMEDY "%s%s", program, cause->message,
                     *words ? ". It said:\n" : "", g_strstrip(words));
}

static GBytes *read_picture(const char *folder, guint index, GError **error)
{
    g_autofree char *path = g_strdup_printf("%s/%u", folder, index);
    g_autofree char *contents = NULL;
    gsize length = 0;
    if (g_file_get_contents(path, &contents, &length, NULL) && length)
        return g_bytes_new_take(g_steal_pointer(&contents), length);
    fail_with(error, EXIT_MACHINE, "gnuplot drew nothing in '%s'; free some space there, or " REMEDY, folder);
    return NULL;
}

static GPtrArray *draw_in(const char *folder, const GPtrArray *charts, Picture picture, GError **error)
{
    g_autoptr(GString) script = g_string_new(NULL);
    for (guint i = 0; i < charts->len; i++) {
        g_autofree char *output = g_strdup_printf("%u", i);
        script_append(script, g_ptr_array_index(charts, i), picture, output);
    }
    if (!run_script(folder, script, error))
        return NULL;
    g_autoptr(GPtrArray) pictures = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (guint i = 0; i < charts->len; i++) {
        GBytes *bytes = read_picture(folder, i, error);
        if (!bytes)
            return NULL;
        g_ptr_array_add(pictures, bytes);
    }
    return g_steal_pointer(&pictures);
}

GPtrArray *gnuplot_draw(const GPtrArray *charts, Picture picture, GError **error)
{
    g_autoptr(Temporary) folder = temporary_new(error);
    return folder ? draw_in(folder->path, charts, picture, error) : NULL;
}
