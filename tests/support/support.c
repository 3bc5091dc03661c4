#include "tests/support/support.h"

#include <sys/stat.h>
#include <sys/wait.h>

const char *test_folder(void)
{
    return g_getenv("CUBENCH_TEST_FOLDER");
}

char *test_path(const char *name)
{
    return g_build_filename(test_folder(), name, NULL);
}

char *test_write(const char *name, const char *text)
{
    char *path = test_path(name);
    g_autofree char *folder = g_path_get_dirname(path);
    ck_assert_int_eq(g_mkdir_with_parents(folder, 0700), 0);
    ck_assert(g_file_set_contents(path, text, -1, NULL));
    return path;
}

char *test_write_script(const char *name, const char *text)
{
    char *path = test_write(name, text);
    ck_assert_int_eq(chmod(path, 0700), 0);
    return path;
}

char *read_text(const char *path)
{
    char *text = NULL;
    ck_assert_msg(g_file_get_contents(path, &text, NULL, NULL), "cannot read '%s'", path);
    return text;
}

char *test_read(const char *name)
{
    g_autofree char *path = test_path(name);
    return read_text(path);
}

char *source_path(const char *name)
{
    return g_canonicalize_filename(name, NULL);
}

char *program_path(const char *name)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self);
    return g_build_filename(folder, name, NULL);
}

void outcome_release(Outcome *outcome)
{
    g_clear_pointer(&outcome->out, g_free);
    g_clear_pointer(&outcome->err, g_free);
}

Outcome run_program(const char *const *argv)
{
    Outcome outcome = {0};
    g_autoptr(GError) error = NULL;
    int status = 0;
    g_spawn_sync(test_folder(), (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &outcome.out, &outcome.err,
                 &status, &error);
    assert_no_error(error);
    outcome.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return outcome;
}

Outcome run_cubench(const char *const *arguments)
{
    g_autofree char *cubench = program_path("cubench");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, cubench);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    return run_program((const char *const *)argv);
}

GPtrArray *captures_of(const char *text, const char *pattern)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL))
        g_ptr_array_add(found, g_match_info_fetch(match, 1));
    return found;
}
