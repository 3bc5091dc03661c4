// Signals from outside. $CUBENCH_KILLS sets how many commands are killed at random moments.
#include "tests/measure/scene.h"

#include <glob.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define SWEEP "axis time = 1000 .. 1099\nlet answer = 0\ntune mishap = 0, 8\nsamples = 4"

static void lead_group(G_GNUC_UNUSED gpointer data)
{
    setpgid(0, 0);
    signal(SIGINT, SIG_DFL);
    signal(SIGHUP, SIG_DFL);
}

// In a process group of its own.
static GPid start(const char *command)
{
    g_autofree char *cubench = program_path("cubench");
    g_autofree char *line = g_strconcat("cubench ", command, " --quiet", NULL);
    g_auto(GStrv) argv = g_strsplit(line, " ", -1);
    g_free(argv[0]);
    argv[0] = g_steal_pointer(&cubench);
    GPid pid = 0;
    ck_assert(g_spawn_async(test_folder(), argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL,
                            lead_group, NULL, &pid, NULL));
    return pid;
}

// Returns how long it took.
static gint64 complete(const char *command)
{
    const gint64 start_us = g_get_monotonic_time();
    ck_assert_int_eq(status_of(start(command)), 0);
    return g_get_monotonic_time() - start_us;
}

static size_t count_files(const char *pattern)
{
    g_autofree char *path = test_path(pattern);
    glob_t found = {0};
    glob(path, GLOB_BRACE, NULL, &found);
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static char *names_and_statuses(const char *name)
{
    g_autoptr(Run) run = load_results(name);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        g_autofree char *key = point_key(point);
        g_string_append_printf(text, "%s %d %u\n", key, point->status, point->samples->len);
    }
    return g_string_free(text, FALSE);
}

// The build compiles each time, since a macro that nothing reads changes. Each command also completes a killed one.
static const char *const commands[] = {
    "run suite.cfg --resume out.h5",
    "build suite.cfg -o out.h5 --force",
    "merge 1.h5 2.h5 -o out.h5 --force",
};

static void prepare_round(int command, guint round)
{
    g_autofree char *out = test_path("out.h5");
    g_autofree char *flag = g_strdup_printf("-DROUND=%u", round);
    if (round % 2 || command == 0)
        unlink(out);
    if (command == 1)
        g_setenv("NVCC_APPEND_FLAGS", flag, TRUE);
}

START_TEST(a_killed_command_leaves_whole_files_and_the_next_completes_it)
{
    const guint kills = (guint)g_ascii_strtoull(g_getenv("CUBENCH_KILLS") ? g_getenv("CUBENCH_KILLS") : "9", NULL, 10);
    write_scene(SWEEP);
    g_free(test_write("tmp/keep", ""));
    g_autofree char *temporary = test_path("tmp");
    g_setenv("TMPDIR", temporary, TRUE);
    // Orphans come to this process.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    complete("run suite.cfg --shard 1/2 -o 1.h5");
    complete("run suite.cfg --shard 2/2 -o 2.h5");
    prepare_round(_i, 0);
    const gint64 whole_us = complete(commands[_i]);
    g_autofree char *expected = names_and_statuses("out.h5");

    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    for (guint round = 1, killed = 0; killed < (kills + 2 - (guint)_i) / 3; round++) {
        prepare_round(_i, round);
        const GPid pid = start(commands[_i]);
        g_usleep((gulong)g_rand_double_range(random, 0, (double)whole_us));
        kill(pid, SIGKILL);
        killed += WIFSIGNALED(status_of(pid));
        while (wait(NULL) > 0)
            ;
        if (count_files("out.h5"))
            run_free(load_results("out.h5"));
        complete(commands[_i]);
        g_autofree char *found = names_and_statuses("out.h5");
        ck_assert(g_str_equal(found, expected));
        ck_assert_uint_eq(count_files("{.cubench*,out.h5?*,tmp/cubench*}"), 0);
    }
}
END_TEST

static void await_samples(size_t count)
{
    while (log_length() <= count)
        g_usleep(5000);
}

START_TEST(a_kill_loses_only_what_came_after_the_last_save)
{
    write_scene(SWEEP);
    g_setenv("SCRIPT_DELAY_MS", "150", TRUE);
    const GPid pid = start(commands[0]);
    while (!count_files("out.h5"))
        g_usleep(5000);
    const size_t taken = log_length();
    g_auto(Outcome) second = CUBENCH("run", "--resume", "out.h5");
    assert_exit(second, 2);
    assert_contains(second.err, "another cubench is writing");
    kill(pid, SIGKILL);
    status_of(pid);
    g_autoptr(Run) run = load_results("out.h5");
    size_t kept = 0;
    for (guint i = 0; i < run->points->len; i++)
        kept += ((const Point *)g_ptr_array_index(run->points, i))->samples->len;
    ck_assert(run->unfinished);
    ck_assert_uint_ge(kept + 24, taken);
    g_unsetenv("SCRIPT_DELAY_MS");
    complete("run --resume out.h5 --no-report");
    g_autoptr(Run) resumed = load_results("out.h5");
    ck_assert(!resumed->unfinished);
    assert_fates(resumed, NULL, 0);
}
END_TEST

// The worker stays in its first launch until the test ends it.
static GPid start_hanging(void)
{
    write_scene("let time = 1000\nlet answer = 0\nlet mishap = 2\ntimeout = 1s");
    g_setenv("SCRIPT_LOG_OPENS", "1", TRUE);
    const GPid pid = start("run -o out.h5");
    await_samples(1);
    g_usleep(50000);
    return pid;
}

// A scheduler may reach the worker first.
START_TEST(a_signal_to_the_whole_job_blames_no_point)
{
    static const int signals[] = {SIGTERM, SIGINT, SIGHUP};
    const GPid pid = start_hanging();
    json_auto_t *log = read_log();
    kill((pid_t)json_integer_value(json_object_get(json_array_get(log, 0), "started")), signals[_i]);
    g_usleep(50000);
    kill(-pid, signals[_i]);
    ck_assert_int_eq(WTERMSIG(status_of(pid)), signals[_i]);
    g_autoptr(Run) run = load_results("out.h5");
    ASSERT_FATES(run, {"*", STATUS_BUILT, NULL});
    ck_assert_uint_eq(count_files(".cubench*"), 0);
}
END_TEST

START_TEST(a_busy_worker_dies_with_its_run)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    const GPid pid = start_hanging();
    kill(pid, SIGKILL);
    status_of(pid);
    int status = 0;
    ck_assert_int_gt(wait(&status), 0);
    ck_assert_int_eq(WTERMSIG(status), SIGKILL);
}
END_TEST

START_TEST(time_spent_suspended_is_no_timeout)
{
    const GPid pid = start_hanging();
    kill(-pid, SIGSTOP);
    g_usleep(1200000);
    kill(-pid, SIGCONT);
    g_usleep(50000);
    kill(pid, SIGTERM);
    status_of(pid);
    g_autoptr(Run) run = load_results("out.h5");
    ASSERT_FATES(run, {"*", STATUS_BUILT, NULL});
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, use_scripted_worker, NULL);
    tcase_add_loop_test(tests, a_killed_command_leaves_whole_files_and_the_next_completes_it, 0,
                        G_N_ELEMENTS(commands));
    tcase_add_test(tests, a_kill_loses_only_what_came_after_the_last_save);
    tcase_add_loop_test(tests, a_signal_to_the_whole_job_blames_no_point, 0, 3);
    tcase_add_test(tests, a_busy_worker_dies_with_its_run);
    tcase_add_test(tests, time_spent_suspended_is_no_timeout);
}
