#include "bench/cli/print/progress.h"
#include "tests/support/support.h"

// What a stage of `total` steps prints when each takes `step_us`, if it stops after `done`. The caller frees it.
static char *shown(bool terminal, size_t done, size_t total, gint64 step_us)
{
    char *text = NULL;
    size_t length = 0;
    Progress progress = progress_init(false);
    progress.stream = open_memstream(&text, &length);
    progress.terminal = terminal;
    for (size_t step = 0; step <= done; step++)
        progress_update(&progress, "measuring", step, total, (gint64)step * step_us);
    progress_clear(&progress);
    fclose(progress.stream);
    return text;
}

START_TEST(a_log_gets_a_few_plain_lines)
{
    g_autofree char *text = shown(false, 4000, 4000, G_USEC_PER_SEC / 100);
    ck_assert_str_eq(text, "measuring 0/4000\n"
                           "measuring 1500/4000, 25 s left\n"
                           "measuring 3000/4000, 10 s left\n"
                           "measuring 4000/4000 in 40 s\n");
}
END_TEST

START_TEST(a_terminal_gets_a_bar_with_the_time_left)
{
    g_autofree char *text = shown(true, 4, 4, 50L * G_USEC_PER_SEC);
    assert_contains(text, "\r\033[Kmeasuring [######------------------] 1/4, 2 min 30 s left\r");
    ck_assert(g_str_has_suffix(text, "\r\033[Kmeasuring 4/4 in 3 min 20 s\n"));
}
END_TEST

START_TEST(an_unfinished_bar_is_erased)
{
    g_autofree char *text = shown(true, 1, 4, G_USEC_PER_SEC);
    ck_assert(g_str_has_suffix(text, "left\r\033[K"));
}
END_TEST

START_TEST(a_stage_without_work_prints_nothing)
{
    g_autofree char *text = shown(true, 0, 0, 1);
    ck_assert_str_eq(text, "");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_log_gets_a_few_plain_lines);
    tcase_add_test(tests, a_terminal_gets_a_bar_with_the_time_left);
    tcase_add_test(tests, an_unfinished_bar_is_erased);
    tcase_add_test(tests, a_stage_without_work_prints_nothing);
}
