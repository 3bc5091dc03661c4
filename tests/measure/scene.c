#include "tests/measure/scene.h"

#include <sys/wait.h>

void use_scripted_worker(void)
{
    g_autofree char *worker = program_path("scripted-worker");
    g_autofree char *log = test_path("log.txt");
    g_setenv("CUBENCH_WORKER", worker, TRUE);
    g_autofree char *uuid = g_uuid_string_random();
    g_setenv("SCRIPT_UUID", uuid, TRUE);
    g_setenv("SCRIPT_LOG", log, TRUE);
}

void write_scene(const char *lines)
{
    g_autofree char *source = source_path("tests/measure/scripted.cu");
    g_autofree char *suite = g_strdup_printf("[bench b]\nsource = \"%s\"\n%s\nout y = float[1]\n"
                                             "launch = scripted<<<1, 1>>>(y, time, answer, mishap)\n",
                                             source, lines);
    g_free(test_write("suite.cfg", suite));
}

Run *play(int exit_code, const char *const *arguments)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "run", "-o", "run.h5", "--force", "--no-report", NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) all = g_strv_builder_end(builder);
    g_auto(Outcome) outcome = run_cubench((const char *const *)all);
    assert_exit(outcome, exit_code);
    return load_results("run.h5");
}

json_t *read_log(void)
{
    g_autofree char *path = test_path("log.txt");
    g_autofree char *text = NULL;
    json_t *lines = json_array();
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return lines;
    g_auto(GStrv) parts = g_strsplit(text, "\n", -1);
    for (char **part = parts; *part; part++)
        json_array_append_new(lines, json_loads(*part, JSON_DECODE_ANY, NULL));
    return lines;
}

size_t log_length(void)
{
    json_auto_t *log = read_log();
    return json_array_size(log);
}

int status_of(GPid pid)
{
    int status = 0;
    ck_assert_int_eq(waitpid(pid, &status, 0), pid);
    return status;
}
