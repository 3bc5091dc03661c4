#include "results/store/sidecar.h"
#include "tests/store/saved.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

static void enter_test_folder(void)
{
    ck_assert_int_eq(chdir(test_folder()), 0);
}

static Claim *claim(const char *requested, const char *suite, bool force)
{
    g_autoptr(GError) error = NULL;
    Claim *claimed = store_claim(requested, suite, force, &error);
    assert_no_error(error);
    return claimed;
}

static void assert_not_claimed(const char *requested, bool force, ExitCode code, const char *why)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(store_claim(requested, "suite", force, &error));
    assert_error(error, (int)code, why);
}

static guint count_entries(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    guint count = 0;
    while (g_dir_read_name(folder))
        count++;
    return count;
}

START_TEST(runs_of_one_second_get_names_of_their_own)
{
    enter_test_folder();
    g_autoptr(GPtrArray) claims = g_ptr_array_new_with_free_func((GDestroyNotify)store_unclaim);
    g_autoptr(Run) run = sample_sweep(1, 1);
    for (guint i = 0; i < 5; i++) {
        Claim *claimed = claim(NULL, "yardstick", false);
        ck_assert(g_regex_match_simple("^runs/yardstick-\\d{8}T\\d{6}Z(-\\d)?\\.h5$", claimed->path, 0, 0));
        g_ptr_array_add(claims, claimed);
    }
    while (claims->len) {
        ck_assert(store_save(run, ((Claim *)g_ptr_array_index(claims, 0))->path, NULL));
        g_ptr_array_remove_index(claims, 0);
        store_unclaim(claim(NULL, "yardstick", false));
    }
    ck_assert_uint_eq(count_entries("runs"), 5);
}
END_TEST

START_TEST(any_suite_name_makes_a_plain_file_name)
{
    enter_test_folder();
    g_autoptr(Claim) odd = claim(NULL, "../a/b c\né", false);
    ck_assert_msg(g_str_has_prefix(odd->path, "runs/_._a_b_c_é-"), "%s", odd->path);
    g_autofree char *long_name = g_strnfill(1000, 'n');
    g_autoptr(Claim) longest = claim(NULL, long_name, false);
    g_autoptr(Run) run = sample_sweep(1, 1);
    ck_assert(store_save(run, longest->path, NULL));
}
END_TEST

START_TEST(an_existing_file_needs_force_and_stays_whole_until_saved)
{
    enter_test_folder();
    g_autoptr(Run) run = sample_sweep(2, 1);
    g_autofree char *path = save_as(run, "old.h5");
    assert_not_claimed("old.h5", false, EXIT_BAD_INPUT, "--force");
    store_unclaim(claim("old.h5", "suite", true));
    g_autoptr(Run) kept = load_or_fail(path);
    ck_assert_uint_eq(kept->points->len, 2);
}
END_TEST

START_TEST(a_claim_is_exclusive_until_it_is_given_back)
{
    enter_test_folder();
    Claim *claimed = claim("new.h5", "suite", false);
    ck_assert(!g_file_test("new.h5", G_FILE_TEST_EXISTS));
    assert_not_claimed("new.h5", false, EXIT_BAD_INPUT, "another cubench is writing");
    assert_not_claimed("./new.h5", true, EXIT_BAD_INPUT, "another cubench is writing");
    store_unclaim(claimed);
    ck_assert_uint_eq(count_entries("."), 0);
}
END_TEST

// Leaves the claim and the part of a command that was killed on that machine while it saved.
static void abandon(const char *output, const char *machine)
{
    g_autofree char *marker = sidecar_claim_path(output);
    g_autofree char *part = sidecar_part_path(output);
    g_free(test_write(marker, machine));
    g_free(test_write(part, "half"));
}

START_TEST(a_claim_removes_what_killed_commands_of_this_machine_left)
{
    enter_test_folder();
    abandon("new.h5", g_get_host_name());
    abandon("other.h5", g_get_host_name());
    g_free(test_write(".cubench-notes", "a user's"));
    store_unclaim(claim("new.h5", "suite", false));
    ck_assert_uint_eq(count_entries("."), 1);
}
END_TEST

START_TEST(another_machines_claim_stands_until_it_is_forced)
{
    enter_test_folder();
    abandon("far.h5", "another machine");
    assert_not_claimed("far.h5", false, EXIT_BAD_INPUT, "--force");
    ck_assert_uint_eq(count_entries("."), 2);
    Claim *claimed = claim("far.h5", "suite", true);
    g_autoptr(Run) run = sample_sweep(1, 1);
    g_free(save_as(run, "far.h5"));
    store_unclaim(claimed);
    ck_assert_uint_eq(count_entries("."), 1);
}
END_TEST

START_TEST(only_a_file_in_a_folder_that_exists_can_be_claimed)
{
    enter_test_folder();
    assert_not_claimed("no/such.h5", false, EXIT_BAD_INPUT, "a folder that exists");
    assert_not_claimed("new/", false, EXIT_BAD_INPUT, "a folder that exists");
    assert_not_claimed(".", true, EXIT_BAD_INPUT, "is a folder");
    ck_assert_int_eq(mkfifo("fifo", 0600), 0);
    assert_not_claimed("fifo", true, EXIT_BAD_INPUT, "not a regular file");
    g_autoptr(Run) run = sample_run();
    ck_assert(!store_save(run, "fifo", NULL));
    g_free(test_write("runs", "a file"));
    assert_not_claimed(NULL, false, EXIT_MACHINE, "Not a directory");
}
END_TEST

START_TEST(a_link_is_written_through_and_its_target_stays_private)
{
    enter_test_folder();
    g_autofree char *target = test_write("kept/target.h5", "old");
    ck_assert_int_eq(chmod(target, 0600), 0);
    ck_assert_int_eq(symlink("kept/target.h5", "link.h5"), 0);
    assert_not_claimed("link.h5", false, EXIT_BAD_INPUT, "exists");
    g_autoptr(Run) run = sample_sweep(2, 1);
    g_autofree char *link = save_as(run, "link.h5");
    ck_assert(g_file_test(link, G_FILE_TEST_IS_SYMLINK));
    g_autoptr(Run) loaded = load_or_fail(target);
    ck_assert_uint_eq(loaded->points->len, 2);
    struct stat status;
    ck_assert_int_eq(stat(target, &status), 0);
    ck_assert_uint_eq(status.st_mode & ACCESSPERMS, 0600);
}
END_TEST

START_TEST(a_full_disk_leaves_the_last_save_whole)
{
    g_autoptr(Run) small = sample_sweep(2, 1);
    g_autofree char *path = save_as(small, "run.h5");
    signal(SIGXFSZ, SIG_IGN);
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 16, before.rlim_max}), 0);
    g_autoptr(Run) large = sample_sweep(500, 10);
    g_autoptr(GError) error = NULL;
    store_save(large, path, &error);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_error(error, EXIT_MACHINE, "run.h5': File too large");
    g_autoptr(Run) kept = load_or_fail(path);
    ck_assert_uint_eq(kept->points->len, 2);
    ck_assert_uint_eq(count_entries(test_folder()), 1);
}
END_TEST

START_TEST(the_newest_run_is_the_last_written_that_is_not_empty)
{
    enter_test_folder();
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(store_newest(&error));
    assert_error(error, EXIT_BAD_INPUT, "no results file in 'runs/'");
    static const char *const names[] = {"runs/z.h5", "runs/a.h5", "runs/claimed.h5", "runs/a.html"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = test_write(names[i], strstr(names[i], "claimed") ? "" : "contents");
        ck_assert_int_eq(utime(path, &(struct utimbuf){.modtime = 1000 + (time_t)i}), 0);
    }
    g_autofree char *newest = store_newest(NULL);
    ck_assert_str_eq(newest, "runs/a.h5");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, runs_of_one_second_get_names_of_their_own);
    tcase_add_test(tests, any_suite_name_makes_a_plain_file_name);
    tcase_add_test(tests, an_existing_file_needs_force_and_stays_whole_until_saved);
    tcase_add_test(tests, a_claim_is_exclusive_until_it_is_given_back);
    tcase_add_test(tests, a_claim_removes_what_killed_commands_of_this_machine_left);
    tcase_add_test(tests, another_machines_claim_stands_until_it_is_forced);
    tcase_add_test(tests, only_a_file_in_a_folder_that_exists_can_be_claimed);
    tcase_add_test(tests, a_link_is_written_through_and_its_target_stays_private);
    tcase_add_test(tests, a_full_disk_leaves_the_last_save_whole);
    tcase_add_test(tests, the_newest_run_is_the_last_written_that_is_not_empty);
}
