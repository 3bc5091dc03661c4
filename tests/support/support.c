#include "tests/support/support.h"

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

json_t *export_json_of(const char *file)
{
    g_auto(Outcome) exported = CUBENCH("export", file, "--format", "json");
    assert_exit(exported, 0);
    json_t *root = json_loads(exported.out, 0, NULL);
    ck_assert_ptr_nonnull(root);
    return root;
}
