#include "tests/gpu/gpu.h"

void require_gpu(void)
{
    if (!g_file_test("/dev/nvidiactl", G_FILE_TEST_EXISTS) && !g_file_test("/dev/dxg", G_FILE_TEST_EXISTS))
        skip_tests("this machine has no NVIDIA GPU");
}

void require_gpu_and(Tool tool)
{
    require_gpu();
    g_autoptr(GError) error = NULL;
    g_autofree char *path = tool_find(tool, &error);
    if (!path)
        skip_tests(error->message);
}

Outcome debug_suite(const char *suite, const char *words)
{
    g_autofree char *path = source_path(suite);
    g_autofree char *quoted = g_shell_quote(path);
    g_autofree char *line = g_strjoin(" ", "debug", quoted, words, NULL);
    g_auto(GStrv) arguments = NULL;
    ck_assert(g_shell_parse_argv(line, NULL, &arguments, NULL));
    return run_cubench((const char *const *)arguments);
}
