#include "bench/cli/steps/git.h"
#include "results/error.h"
#include "tests/support/support.h"

static char *shell(const char *script)
{
    g_auto(Outcome) outcome = run_program((const char *[]){"sh", "-ec", script, NULL});
    assert_exit(outcome, 0);
    return g_strchomp(g_steal_pointer(&outcome.out));
}

// Two commits of "bench/suite.cfg" after one without it, with a submodule.
static void make_repository(void)
{
    g_autofree char *config = test_write("gitconfig", "[user]\nname = test\nemail = test@example.invalid\n"
                                                      "[protocol \"file\"]\nallow = always\n");
    g_setenv("GIT_CONFIG_GLOBAL", config, TRUE);
    g_setenv("GIT_CEILING_DIRECTORIES", test_folder(), TRUE);
    g_free(shell("unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE; mkdir plain;"
                 "git init -q lib; cd lib; echo one >lib.h; git add .; git commit -qm one; cd ..;"
                 "git init -q 'my repo'; cd 'my repo'; echo '* export-ignore' >.gitattributes;"
                 "git add .; git commit -qm empty; mkdir bench; git submodule -q add ../lib 'third/é lib';"
                 "echo old >bench/suite.cfg; git add .; git commit -qm old;"
                 "(cd 'third/é lib'; echo two >lib.h; git commit -qam two);"
                 "echo new >bench/suite.cfg; git commit -qam new"));
}

static void record(const char *suite, Run *run)
{
    g_autofree char *path = test_path(suite);
    g_autoptr(GitQuery) query = git_query_start(path);
    git_query_finish(query, run);
}

static void assert_holds(const char *folder, const char *name, const char *expected)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = read_text(path);
    ck_assert_str_eq(text, expected);
}

START_TEST(a_run_records_the_commit_and_changes_to_tracked_files)
{
    make_repository();
    g_autofree char *head = shell("cd 'my repo'; touch untracked; git rev-parse HEAD");
    g_autoptr(Run) run = run_new();
    record("plain/suite.cfg", run);
    ck_assert_ptr_null(run->git_commit);
    record("my repo/bench/suite.cfg", run);
    ck_assert_str_eq(run->git_commit, head);
    ck_assert(!run->git_dirty);
    g_free(test_write("my repo/bench/suite.cfg", "edited"));
    record("my repo/bench/suite.cfg", run);
    ck_assert(run->git_dirty);
}
END_TEST

START_TEST(without_git_a_run_has_no_commit_and_a_ref_is_refused)
{
    make_repository();
    g_setenv("PATH", test_folder(), TRUE);
    g_autoptr(Run) run = run_new();
    record("my repo/bench/suite.cfg", run);
    ck_assert_ptr_null(run->git_commit);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(git_tree_new("suite.cfg", "HEAD", &error));
    ck_assert_int_eq(error->code, EXIT_MACHINE);
}
END_TEST

START_TEST(a_commit_is_laid_out_and_the_repository_stays_as_it_was)
{
    static const char fingerprint[] = "find 'my repo' -type f -exec cksum {} + | sort | cksum";
    make_repository();
    g_free(shell("cd 'my repo'; echo staged >bench/suite.cfg; git add ."));
    g_autofree char *before = shell(fingerprint);
    g_autofree char *suite = test_path("my repo/bench/suite.cfg");
    g_autoptr(GError) error = NULL;
    GitTree *tree = git_tree_new(suite, "HEAD~1", &error);
    assert_no_error(error);
    g_autofree char *folder = g_path_get_dirname(tree->suite_path);
    g_autofree char *root = g_strdup(tree->folder->path);
    g_autofree char *commit = shell("git -C 'my repo' rev-parse HEAD~1");
    ck_assert_str_eq(tree->commit, commit);
    assert_holds(folder, "suite.cfg", "old\n");
    assert_holds(folder, "../third/é lib/lib.h", "one\n");
    git_tree_free(tree);
    ck_assert(!g_file_test(root, G_FILE_TEST_EXISTS));
    g_autofree char *after = shell(fingerprint);
    ck_assert_str_eq(after, before);
}
END_TEST

START_TEST(a_ref_that_gives_no_suite_is_bad_input)
{
    static const char *const rows[][3] = {
        {"my repo/bench/suite.cfg", "nowhere", "has no commit 'nowhere'"},
        {"my repo/bench/suite.cfg", "^HEAD", "has no commit '^HEAD'"},
        {"my repo/bench/suite.cfg", "HEAD~2", "has no suite 'bench/suite.cfg'"},
        {"my repo/bench/suite.cfg", "--all", "names no commit"},
        {"my repo/bench/suite.cfg", "", "names no commit"},
        {"shallow/bench/suite.cfg", "HEAD~1", "fetch-depth"},
        {"plain/suite.cfg", "HEAD", "needs the suite's repository"},
    };
    make_repository();
    g_free(shell("git clone -q --no-local --depth 1 'my repo' shallow"));
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *suite = test_path(rows[i][0]);
        g_autoptr(GError) error = NULL;
        ck_assert_ptr_null(git_tree_new(suite, rows[i][1], &error));
        ck_assert_int_eq(error->code, EXIT_BAD_INPUT);
        assert_contains(error->message, rows[i][2]);
    }

    // Its submodule was never fetched.
    g_autofree char *suite = test_path("shallow/bench/suite.cfg");
    g_autoptr(GitTree) tree = git_tree_new(suite, "HEAD", NULL);
    ck_assert_ptr_nonnull(tree);
}
END_TEST

void add_tests(TCase *tests)
{
    g_autofree char *git = g_find_program_in_path("git");
    if (!git)
        skip_tests("git is not installed");
    tcase_add_test(tests, a_run_records_the_commit_and_changes_to_tracked_files);
    tcase_add_test(tests, without_git_a_run_has_no_commit_and_a_ref_is_refused);
    tcase_add_test(tests, a_commit_is_laid_out_and_the_repository_stays_as_it_was);
    tcase_add_test(tests, a_ref_that_gives_no_suite_is_bad_input);
}
