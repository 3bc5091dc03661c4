// The winners as a C header, whatever their names and values.
#include "bench/tune/winners.h"
#include "tests/support/support.h"

#include <math.h>

static Ranking won_with(Run *run, const char *problem, const Param *params, guint count)
{
    Point *point = run_add_point(run);
    point->bench = point->family = "a-b";
    point->variant = "x+y";
    g_array_append_vals(point->params, params, count);
    const Ranking ranking = {problem, g_ptr_array_new(), 1, true, true, false, 0};
    g_ptr_array_add(ranking.ranked, point);
    return ranking;
}

START_TEST(the_header_compiles_and_keeps_each_value)
{
    const Param params[] = {
        {"minus", "-3", -3, PARAM_TUNE},
        {"least", "-9223372036854775808", -0x1p63, PARAM_TUNE},
        {"real", "0.5", 0.5, PARAM_TUNE},
        {"lto", "on", NAN, PARAM_VARIANT},
        {"T", "double", NAN, PARAM_TUNE},
        {"op", "ops::Max", NAN, PARAM_TUNE},
        {"words", "-O1 \"*/ ?\?/ \xc3\xa9\\", NAN, PARAM_VARIANT},
        {"reserved", "__VA_ARGS__", NAN, PARAM_TUNE},
        {"BENCH", "7", 7, PARAM_TUNE},
    };
    const Param other = {"minus", "4", 4, PARAM_TUNE};
    g_autoptr(Run) run = run_new();
    const Ranking all[] = {won_with(run, "a-b", params, G_N_ELEMENTS(params)),
                           won_with(run, "a_b", &other, 1),
                           {"c w=*/\n#error \\", g_ptr_array_new(), 0, true, true, false, 0}};
    g_autoptr(GArray) rankings = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Ranking)), all, 3);
    g_autofree char *path = test_path("tuned.h");
    FILE *file = fopen(path, "we");
    winners_print_header(&(Winners){run, &(Objective){0}, rankings}, file);
    fclose(file);
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        g_ptr_array_unref(all[i].ranked);

    g_free(test_write("use.c",
                      "#include \"tuned.h\"\n#include <stdio.h>\n#define TEXT(x) #x\n#define SPELT(x) TEXT(x)\n"
                      "int main(void) { TUNED_a_b_T real = TUNED_a_b_real;\n"
                      "printf(\"%d %d %ld %g %d %s %s %d %s\", 1-TUNED_a_b_minus, TUNED_a_b_minus_, "
                      "TUNED_a_b_least, real, TUNED_a_b_lto, SPELT(TUNED_a_b_op), TUNED_a_b_words, "
                      "TUNED_a_b_BENCH, TUNED_a_b_BENCH_); }\n"));
    g_auto(Outcome) built =
        run_program((const char *const[]){"cc", "-std=c11", "-pedantic", "-Wall", "-Werror", "use.c", NULL});
    assert_exit(built, 0);
    g_autofree char *program = test_path("a.out");
    g_auto(Outcome) used = run_program((const char *const[]){program, NULL});
    ck_assert_str_eq(used.out, "4 4 -9223372036854775808 0.5 1 ops::Max -O1 \"*/ ?\?/ \xc3\xa9\\ 7 a-b");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_header_compiles_and_keeps_each_value);
}
