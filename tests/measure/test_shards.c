// --shard and merge as a user meets them, and the script that drives them under Slurm.
#include "tests/measure/scene.h"

#define FIVE_PROBLEMS "axis time = 1000 .. 5000 step 1000\nlet answer = 0\ntune mishap = 0, 8\n"

#define EXPECT(code, part, ...)                                                                                        \
    do {                                                                                                               \
        g_auto(Outcome) outcome = CUBENCH(__VA_ARGS__);                                                                \
        g_autofree char *words = g_strconcat(outcome.out, outcome.err, NULL);                                          \
        assert_exit(outcome, code);                                                                                    \
        assert_contains(words, part);                                                                                  \
    } while (0)

static void assert_whole(const char *name)
{
    g_autoptr(Run) run = load_results(name);
    ck_assert_uint_eq(run->points->len, 10);
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        const guint time_ns = 1000 * (1 + i / 2);
        ck_assert_int_eq(point->status, STATUS_OK);
        ck_assert_double_eq_tol(point->time_ns.value, time_ns, 5);
        ck_assert_double_eq(point_param(point, "mishap")->number, i % 2 ? 8 : 0);
    }
}

START_TEST(shards_of_a_suite_and_of_built_files_merge)
{
    write_scene(FIVE_PROBLEMS);
    EXPECT(0, "", "build", "-o", "built.h5");
    EXPECT(0, "shard 3/3", "build", "--shard", "3/3", "-o", "built-3.h5");
    EXPECT(0, "4 points", "run", "--shard", "1/3", "-o", "1.h5");
    EXPECT(0, "4 points", "run", "built.h5", "--shard", "2/3", "--resume", "2.h5", "--device", "1");
    EXPECT(2, "shard 3/3 is missing", "merge", "1.h5", "2.h5");
    EXPECT(2, "only built", "merge", "1.h5", "2.h5", "built-3.h5");
    EXPECT(0, "2 points", "run", "built-3.h5", "-o", "3.h5");
    EXPECT(2, "also an input", "merge", "1.h5", "2.h5", "3.h5", "-o", "3.h5", "--force");
    EXPECT(2, "no shard", "merge", "built.h5");
    EXPECT(0, "10 points: 10 ok", "merge", "3.h5", "1.h5", "2.h5", "-o", "all.h5");
    assert_whole("all.h5");
    g_autoptr(Run) run = load_results("all.h5");
    ck_assert_uint_eq(run->builds->len, 1);
    ck_assert_uint_eq(point_named(run, "b default time=1000 mishap=0")->device, 0);
    ck_assert_uint_eq(point_named(run, "b default time=2000 mishap=0")->device, 1);
    EXPECT(2, "another --shard", "run", "built.h5", "--shard", "1/3", "--resume", "2.h5");
    EXPECT(2, "is not shard 1/3", "run", "--shard", "1/3", "--resume", "2.h5");
    EXPECT(2, "is not shard 1/2", "run", "2.h5", "--shard", "1/2");
}
END_TEST

START_TEST(shards_of_other_code_do_not_merge)
{
    write_scene(FIVE_PROBLEMS);
    EXPECT(0, "", "build", "--shard", "1/2", "-o", "1.h5");
    g_setenv("NVCC_APPEND_FLAGS", "-G", TRUE);
    EXPECT(0, "", "build", "--shard", "2/2", "-o", "2.h5");
    EXPECT(2, "their code", "merge", "1.h5", "2.h5");
}
END_TEST

START_TEST(a_shard_may_be_empty_or_all_infeasible)
{
    write_scene("let time = 1000\nlet answer = 0\naxis mishap = 0, 6");
    EXPECT(0, "1 ok", "run", "--shard", "1/3", "-o", "1.h5");
    EXPECT(0, "1 infeasible", "run", "--shard", "2/3", "-o", "2.h5");
    EXPECT(0, "0 points", "run", "--shard", "3/3", "-o", "3.h5");
    EXPECT(0, "2 points", "merge", "1.h5", "2.h5", "3.h5");
    EXPECT(0, "1 infeasible", "run", "--set", "mishap=6", "--shard", "1/1", "-o", "only.h5");
    EXPECT(1, "1 infeasible", "merge", "only.h5");
}
END_TEST

START_TEST(a_gate_in_shards_misses_only_what_the_suite_has_lost)
{
    write_scene("axis time = 1000, 2000, 3000\nlet answer = 0\nlet mishap = 0");
    EXPECT(0, "", "build", "-o", "base.h5");
    write_scene("axis time = 1000, 2000\nlet answer = 0\nlet mishap = 0");
    EXPECT(1, "missing", "run", "--shard", "1/3", "--against", "base.h5", "-o", "1.h5");
    EXPECT(0, "", "run", "--shard", "2/3", "--against", "base.h5", "-o", "2.h5");
    EXPECT(0, "", "run", "--shard", "3/3", "--against", "base.h5", "-o", "3.h5");
    EXPECT(1, "time=3000", "merge", "2.h5", "1.h5", "3.h5", "-o", "all.h5", "--format", "md");
    g_autoptr(Run) run = load_results("all.h5");
    static const Verdict verdicts[] = {VERDICT_SAME, VERDICT_SAME, VERDICT_MISSING};
    ck_assert_uint_eq(run->comparisons->len, G_N_ELEMENTS(verdicts));
    for (guint i = 0; i < run->comparisons->len; i++)
        ck_assert_int_eq(((const Comparison *)g_ptr_array_index(run->comparisons, i))->verdict, verdicts[i]);
    EXPECT(2, "both sides whole", "run", "2.h5", "--against", "base.h5");
    EXPECT(2, "both sides whole", "run", "--against", "2.h5");
    EXPECT(2, "both sides whole", "compare", "2.h5", "all.h5");
}
END_TEST

// It runs each job at once, from a copy of the script, and each task of an array twice, as if it were requeued.
static const char sbatch[] = "#!/bin/bash\n"
                             "set -e; tasks=1\n"
                             "for ((; $#; )); do case $1 in\n"
                             "  --array=*) tasks=\"$(seq ${1##*-}) $(seq ${1##*-})\";; --*) ;; *) break;;\n"
                             "esac; shift; done\n"
                             "cp \"$1\" spooled; shift\n"
                             "for task in $tasks; do SLURM_ARRAY_TASK_ID=$task ./spooled \"$@\" >&2; done\n"
                             "echo '7;cluster'\n";

START_TEST(the_slurm_script_builds_runs_and_merges)
{
    write_scene(FIVE_PROBLEMS "samples = 3");
    g_free(test_write_script("bin/sbatch", sbatch));
    g_autofree char *programs = program_path("");
    g_autofree char *path = g_strconcat(test_folder(), "/bin:", programs, ":", g_getenv("PATH"), NULL);
    g_setenv("PATH", path, TRUE);
    g_autofree char *script = source_path("scripts/cubench-slurm");
    g_auto(Outcome) outcome =
        run_program((const char *const[]){script, "suite.cfg", "3", "my results", "--metrics", "none", NULL});
    assert_exit(outcome, 0);
    assert_whole("my results/merged.h5");
    json_auto_t *log = read_log();
    size_t samples = 0;
    for (size_t i = 0; i < json_array_size(log); i++)
        samples += json_is_integer(json_array_get(log, i));
    ck_assert_uint_eq(samples, 30);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, use_scripted_worker, NULL);
    tcase_add_test(tests, shards_of_a_suite_and_of_built_files_merge);
    tcase_add_test(tests, shards_of_other_code_do_not_merge);
    tcase_add_test(tests, a_shard_may_be_empty_or_all_infeasible);
    tcase_add_test(tests, a_gate_in_shards_misses_only_what_the_suite_has_lost);
    tcase_add_test(tests, the_slurm_script_builds_runs_and_merges);
}
