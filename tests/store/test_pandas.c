#include "tests/store/saved.h"

// The system's, which has the distribution's packages.
#define PYTHON "/usr/bin/python3"

START_TEST(the_manuals_example_finds_the_best_point_and_the_reasons)
{
    g_autoptr(Run) run = sample_run();
    static const char *const tunes[] = {"block=128", "block=256", "block=512"};
    static const double times_ns[] = {5000, 4620.5, 4800};
    for (size_t i = 0; i < G_N_ELEMENTS(tunes); i++) {
        Point *point = sample_point(run, "trié", "release", "n=1048576", tunes[i]);
        sample_time(run, point, times_ns[i], 10, 4);
        sample_metric(run, point, "dram_utilization", "%", 80.5 + (double)i);
    }
    sample_fail(run, sample_point(run, "trié", "release", "n=1048576", "block=2048"), STATUS_INFEASIBLE, "too many");
    sample_point(run, "trié", "debug", "n=1048576", "block=32");
    g_autofree char *path = save_as(run, "run.h5");

    g_autofree char *example = manual_passage("```python\n(.*?)```");
    g_autofree char *script = test_write("best.py", example);
    g_auto(Outcome) printed = run_program((const char *const[]){PYTHON, "-X", "utf8", script, path, NULL});
    assert_exit(printed, 0);
    ck_assert_str_eq(printed.out, "name,time_ns,dram_utilization\n"
                                  "trié release n=1Mi block=256,4620.5,81.5\n\n"
                                  "name,status,reason\n"
                                  "trié release n=1Mi block=2048,infeasible,too many\n"
                                  "trié debug n=1Mi block=32,built,\n\n");
}
END_TEST

void add_tests(TCase *tests)
{
    const char *const argv[] = {
        PYTHON, "-c", "from importlib.util import find_spec as has; exit(not (has('h5py') and has('pandas')))", NULL};
    int status = -1;
    g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, NULL, NULL, &status, NULL);
    if (status != 0)
        skip_tests(PYTHON " lacks h5py or pandas");
    tcase_add_test(tests, the_manuals_example_finds_the_best_point_and_the_reasons);
}
