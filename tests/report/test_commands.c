// `cubench report` and `cubench plot`.
#include "tests/report/scenes.h"

#include "results/store/store.h"
#include "tests/support/points.h"

#include <unistd.h>

static void save(Run *run, const char *name)
{
    g_free(test_write(name, "")); // Makes its folder.
    g_free(save_as(run, name));
    run_free(run);
}

// NULL if there is no such file.
static char *contents(const char *name)
{
    g_autofree char *path = test_path(name);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : NULL;
}

static void assert_holds(const char *name, const char *part)
{
    g_autofree char *text = contents(name);
    assert_contains(text, part);
}

static void assert_absent(const char *name)
{
    g_autofree char *text = contents(name);
    ck_assert_msg(!text, "'%s' exists", name);
}

// Runs cubench, which must exit with `code` and say `words`.
#define EXPECT(code, words, ...) expect(code, words, (const char *const[]){__VA_ARGS__, NULL})

static void expect(int code, const char *words, const char *const *arguments)
{
    g_auto(Outcome) outcome = run_cubench(arguments);
    assert_exit(outcome, code);
    assert_contains(code ? outcome.err : outcome.out, words);
}

START_TEST(a_report_goes_beside_the_newest_run_and_is_renewed)
{
    save(scene_flags(), "runs/a.h5");
    EXPECT(0, "runs/a.html\n", "report");
    assert_holds("runs/a.html", "separable makes relax 6.9x slower");
    EXPECT(0, "runs/a.html\n", "report", "runs/a.h5", "--variant", "lto,debug");
    assert_holds("runs/a.html", "debug makes relax 60x slower than lto");
}
END_TEST

START_TEST(other_files_are_replaced_only_by_force_and_inputs_never)
{
    save(scene_single(), "a.h5");
    g_free(test_write("a.html", "my own page"));
    g_autofree char *link = test_path("link.svg");
    ck_assert_int_eq(symlink("a.h5", link), 0);
    EXPECT(2, "--force", "report", "a.h5");
    assert_holds("a.html", "my own page");
    EXPECT(0, "a.html", "report", "a.h5", "--force");
    EXPECT(0, "b.html", "report", "a.h5", "-o", "b.html");
    EXPECT(2, "--force", "report", "a.h5", "-o", "b.html");
    EXPECT(2, "is an input", "report", "a.h5", "-o", "./a.h5", "--force");
    EXPECT(2, "is an input", "plot", "a.h5", "-o", "link.svg", "--force");
    EXPECT(2, "a folder that exists", "report", "a.h5", "-o", "nowhere/b.html");
    EXPECT(0, "c.svg", "plot", "a.h5", "-o", "c.svg");
    EXPECT(2, "--force", "plot", "a.h5", "-o", "c.svg");
    g_free(test_write("d.svg.gp", "my own script"));
    EXPECT(2, "d.svg.gp' exists", "plot", "a.h5", "-o", "d.svg", "--keep", ".");
}
END_TEST

START_TEST(of_several_files_one_need_match_the_selection)
{
    save(scene_flags(), "a.h5");
    save(scene_single(), "b.h5");
    EXPECT(0, "report.html", "report", "a.h5", "b.h5", "--bench", "copy");
    assert_holds("report.html", "b.h5: copy takes 4.62 us.");
    EXPECT(2, "no point is selected", "report", "a.h5", "b.h5", "--bench", "nothing", "--force");
}
END_TEST

START_TEST(the_kept_script_has_the_files_values_and_draws_the_same_picture)
{
    save(scene_flags(), "a.h5");
    EXPECT(0, "kept/chart.svg.gp", "plot", "a.h5", "--variant", "separable", "-o", "chart.svg", "--keep", "kept");
    assert_holds("kept/chart.svg.gp", "\n128 41.4 128 128 41.37 41.43\n256 35.88 256 256 35.85 35.91\n");
    g_autofree char *drawn = contents("chart.svg");
    g_free(test_write("chart.svg", ""));
    // In an ASCII locale, gnuplot warns that it has no degree sign.
    g_setenv("LC_ALL", "C.UTF-8", TRUE);
    g_auto(Outcome) again = run_program((const char *const[]){"gnuplot", "-d", "kept/chart.svg.gp", NULL});
    assert_exit(again, 0);
    ck_assert_str_eq(again.err, "");
    g_autofree char *redrawn = contents("chart.svg");
    ck_assert(g_str_equal(drawn, redrawn));
}
END_TEST

START_TEST(x_y_and_series_choose_the_chart)
{
    save(scene_blocks(), "a.h5");
    EXPECT(0, "a.svg", "plot", "a.h5", "-o", "a.svg");
    assert_holds("a.svg", "triad n=64Mi: time against block");
    EXPECT(0, "b.svg", "plot", "a.h5", "--x", "n", "--y", "dram_utilization", "--series", "block", "--set",
           "block=64,256", "-o", "b.svg");
    assert_holds("b.svg", "dram_utilization (%)");
    assert_holds("b.svg", ">debug block=64<");
    EXPECT(0, "c.svg", "plot", "a.h5", "--x", "variant", "--set", "n=4Mi", "-o", "c.svg");
    assert_holds("c.svg", ">18.56 us<");
    EXPECT(0, "d.svg", "plot", "a.h5", "--chart", "roofline", "-o", "d.svg");
    assert_holds("d.svg", "intensity (FLOP/B)");
}
END_TEST

START_TEST(wrong_names_list_the_valid_ones)
{
    save(scene_blocks(), "a.h5");
    EXPECT(2, "did you mean 'block'? the choices are: n, block, file, bench, variant", "plot", "a.h5", "--x", "blok",
           "-o", "a.svg");
    EXPECT(2, "the choices are: n, block,", "plot", "a.h5", "--series", "colour", "-o", "a.svg");
    EXPECT(2, "the choices are: time, bandwidth, flops, registers,", "plot", "a.h5", "--y", "items", "-o", "a.svg");
    EXPECT(2, "the choices are: cost, roofline, rivals, tune,", "plot", "a.h5", "--chart", "gate", "-o", "a.svg");
    EXPECT(2, "give either", "plot", "a.h5", "--chart", "cost", "--x", "n", "-o", "a.svg");
    EXPECT(2, ".svg, .png or .pdf", "plot", "a.h5", "-o", "a.jpg", "--keep", "kept");
    g_autofree char *kept = test_path("kept");
    ck_assert(!g_file_test(kept, G_FILE_TEST_EXISTS));
    EXPECT(2, "add -o", "plot", "a.h5");
    assert_absent("a.svg");
}
END_TEST

static const struct {
    const char *name, *start;
} formats[] = {{"|touch pwned #`touch pwned`'\"$x.svg", "<?xml"}, {"a.PNG", "\x89PNG"}, {"a.pdf", "%PDF"}};

START_TEST(hostile_text_and_paths_stay_text_in_every_format)
{
    save(scene_hostile(), "<`touch pwned`>.h5");
    EXPECT(0, formats[_i].name, "plot", "<`touch pwned`>.h5", "-o", formats[_i].name, "--keep", "kept");
    g_autofree char *picture = contents(formats[_i].name);
    ck_assert(g_str_has_prefix(picture, formats[_i].start));
    g_autofree char *script = g_strdup_printf("kept/%s.gp", formats[_i].name);
    g_auto(Outcome) again = run_program((const char *const[]){"gnuplot", "-d", script, NULL});
    assert_exit(again, 0);
    assert_absent("pwned");
}
END_TEST

START_TEST(without_a_working_gnuplot_both_exit_3_and_change_nothing)
{
    save(scene_single(), "a.h5");
    g_free(test_write("old.html", "as it was"));
    g_setenv("PATH", test_folder(), TRUE);
    EXPECT(3, "install gnuplot", "report", "a.h5");
    EXPECT(3, "install gnuplot", "plot", "a.h5", "-o", "a.svg");
    g_free(test_write_script("gnuplot", "#!/bin/sh\necho unknown terminal >&2\nexit 1\n"));
    EXPECT(3, "unknown terminal", "report", "a.h5", "-o", "old.html", "--force");
    assert_holds("old.html", "as it was");
    assert_absent("a.html");
    assert_absent("a.svg");
}
END_TEST

START_TEST(errors_are_plotted_and_reported)
{
    save(scene_accuracy(), "a.h5");
    EXPECT(0, "a.svg", "plot", "a.h5", "--chart", "error", "-o", "a.svg");
    assert_holds("a.svg", "gemm n=4096: max error against time");
    EXPECT(0, "b.svg", "plot", "a.h5", "--y", "error_max", "-o", "b.svg");
    assert_holds("b.svg", "rounding units, log scale");
    assert_holds("b.svg", "grey strip");
    assert_holds("b.svg", "failed or infeasible");
    EXPECT(0, "c.svg", "plot", "a.h5", "--x", "variant", "--y", "error_mean", "-o", "c.svg");
    assert_holds("c.svg", "gemm n=4096: mean error");
    EXPECT(0, "a.html", "report", "a.h5");
    assert_holds("a.html", "max error against time");
    g_autofree char *page = contents("a.html");
    ck_assert_uint_eq(count_of(page, "<button>max error<"), 2);
    assert_contains(page, "<td data-n>4000<td data-n>500");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_report_goes_beside_the_newest_run_and_is_renewed);
    tcase_add_test(tests, other_files_are_replaced_only_by_force_and_inputs_never);
    tcase_add_test(tests, of_several_files_one_need_match_the_selection);
    tcase_add_test(tests, the_kept_script_has_the_files_values_and_draws_the_same_picture);
    tcase_add_test(tests, x_y_and_series_choose_the_chart);
    tcase_add_test(tests, wrong_names_list_the_valid_ones);
    tcase_add_loop_test(tests, hostile_text_and_paths_stay_text_in_every_format, 0, G_N_ELEMENTS(formats));
    tcase_add_test(tests, without_a_working_gnuplot_both_exit_3_and_change_nothing);
    tcase_add_test(tests, errors_are_plotted_and_reported);
}
