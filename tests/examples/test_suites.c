// Every suite that the project shows to its users builds. They share one program, and so one compile cache.
#include "tests/support/points.h"

#include <glob.h>
#include <unistd.h>

static GStrv files_matching(const char *pattern)
{
    glob_t found;
    ck_assert_msg(glob(pattern, GLOB_BRACE, NULL, &found) == 0, "no file matches '%s'", pattern);
    GStrv files = g_strdupv(found.gl_pathv);
    globfree(&found);
    return files;
}

// What the pattern's group matches in the file, each time that it does.
static GStrv captures_in(const char *file, const char *pattern)
{
    g_autofree char *text = read_text(file);
    g_autofree char *across_lines = g_strconcat("(?ms)", pattern, NULL);
    GPtrArray *captures = captures_of(text, across_lines);
    g_ptr_array_add(captures, NULL);
    return (GStrv)g_ptr_array_free(captures, FALSE);
}

// Builds one variant, or all if `variant` is NULL.
static void assert_builds(const char *suite, const char *variant)
{
    g_autofree char *path = source_path(suite);
    g_auto(Outcome) built =
        CUBENCH("build", path, "--arch", "90", "-o", "built.h5", "--force", variant ? "--variant" : NULL, variant);
    ck_assert_msg(built.exit_code == 0, "%s: exit %d\n%.1800s\n%.1800s", suite, built.exit_code, built.out, built.err);

    g_autoptr(Run) run = load_results("built.h5");
    ck_assert_uint_gt(run->points->len, 0);
    ASSERT_FATES(run, {"*", STATUS_BUILT, NULL});
}

// Returns how many there are. Each is saved under a name that says where it came from.
static guint assert_blocks_build(const char *page)
{
    g_autofree char *page_name = g_path_get_basename(page);
    g_auto(GStrv) blocks = captures_in(page, "^ *```ini\n(.*?)^ *```");
    for (guint i = 0; blocks[i]; i++) {
        g_autofree char *name = g_strdup_printf("%s-block-%u.cfg", page_name, i + 1);
        g_autofree char *suite = test_write(name, blocks[i]);
        assert_builds(suite, NULL);
    }
    return g_strv_length(blocks);
}

START_TEST(the_root_suite_builds_in_every_variant)
{
    assert_builds("suite.cfg", NULL);
}
END_TEST

START_TEST(every_suite_in_the_docs_builds_from_the_root_of_the_tree)
{
    g_autofree char *kernels = source_path("kernels");
    g_autofree char *link = test_path("kernels");
    ck_assert_int_eq(symlink(kernels, link), 0);

    guint blocks = 0;
    g_auto(GStrv) pages = files_matching("{README.md,docs/*.md}");
    for (size_t i = 0; pages[i]; i++)
        blocks += assert_blocks_build(pages[i]);
    ck_assert_uint_gt(blocks, 0);
}
END_TEST

START_TEST(every_suite_of_the_library_builds_in_its_first_variant)
{
    g_auto(GStrv) suites = files_matching("kernels/*/*.cfg");
    for (size_t i = 0; suites[i]; i++) {
        if (g_str_has_prefix(suites[i], "kernels/tuning/"))
            continue;
        g_auto(GStrv) variants = captures_in(suites[i], "^\\[variant (\\w+)\\]");
        assert_builds(suites[i], variants[0]);
    }
}
END_TEST

START_TEST(a_corner_of_each_tuning_space_builds)
{
    static const char *const corners[][4] = {
        {"kernels/tuning/matmul.cfg", "depth=8", "vector_width=4", "loop_unroll_factor_k=2"},
        {"kernels/tuning/stencil.cfg", "use_shared=1", "adjacent=1", "loop_unroll_factor_x=7"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(corners); i++) {
        g_autofree char *path = source_path(corners[i][0]);
        g_auto(Outcome) built =
            CUBENCH("build", path, "--arch", "90", "-o", "built.h5", "--force", "--set=block_size_x=32",
                    "--set=block_size_y=8", "--set=tile_size_x=4", "--set=tile_size_y=4", "--set=min_blocks=1", "--set",
                    corners[i][1], "--set", corners[i][2], "--set", corners[i][3]);
        assert_exit(built, 0);
        assert_contains(built.out, "1 built");
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_root_suite_builds_in_every_variant);
    tcase_add_test(tests, every_suite_in_the_docs_builds_from_the_root_of_the_tree);
    tcase_add_test(tests, every_suite_of_the_library_builds_in_its_first_variant);
    tcase_add_test(tests, a_corner_of_each_tuning_space_builds);
}
