// Runs the tests of one program in a temporary folder.
#include "tests/support/support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXIT_SKIPPED = 77, TEST_TIMEOUT_S = 600 };

void skip_tests(const char *reason)
{
    printf("skipped: %s\n", reason);
    exit(EXIT_SKIPPED);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int kind,
                        G_GNUC_UNUSED struct FTW *walk)
{
    return remove(path);
}

static void make_test_folder(void)
{
    g_autofree char *folder = g_build_filename(g_getenv("CUBENCH_TEST_ROOT"), "test-XXXXXX", NULL);
    ck_assert_ptr_nonnull(g_mkdtemp(folder));
    g_setenv("CUBENCH_TEST_FOLDER", folder, TRUE);
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    Suite *suite = suite_create(argv[0]);
    TCase *tests = tcase_create("tests");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    tcase_set_timeout(tests, TEST_TIMEOUT_S);
    tcase_add_checked_fixture(tests, make_test_folder, NULL);
    add_tests(tests);

    g_autofree char *root = g_dir_make_tmp("cubench-tests-XXXXXX", NULL);
    if (!root)
        return EXIT_FAILURE;
    g_autofree char *cache = g_build_filename(root, "cache", NULL);
    g_setenv("CUBENCH_TEST_ROOT", root, TRUE);
    g_setenv("CUBENCH_CACHE", cache, TRUE);

    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
