#include "results/escape.h"
#include "results/text_table.h"
#include "tests/results/printed.h"

#include <pty.h>
#include <unistd.h>

static const struct {
    char *(*escape)(const char *text);
    const char *text, *escaped;
} cases[] = {
    {escape_csv, "plain é", "plain é"},
    {escape_csv, NULL, ""},
    {escape_csv, "a,\"b\"\nc", "\"a,\"\"b\"\"\nc\""},
    {escape_csv, "=1+1", "'=1+1"},
    {escape_csv, " \t@SUM(A1,A2)", "\"' \t@SUM(A1,A2)\""},
    {escape_csv, "+A1", "'+A1"},
    {escape_csv, "-O3", "'-O3"},
    {escape_csv, "-1+2", "'-1+2"},
    {escape_csv, "-inf", "'-inf"},
    {escape_csv, "-2.5e-3", "-2.5e-3"},
    {escape_markdown, "a|b_c `d` <e> [f](g) *h* \\", "a\\|b\\_c \\`d\\` \\<e\\> \\[f\\](g) \\*h\\* \\\\"},
    {escape_markdown, "one\r\n# two", "one<br>\\# two"},
    {escape_markup, "<a b=\"c\">&é", "&lt;a b=&quot;c&quot;&gt;&amp;é"},
    {escape_markup, "\033[1ma\001\uFFFF\n\tb", "[1ma\n\tb"},
    {escape_terminal, "cut \xe8", "cut \uFFFD"},
    {escape_terminal, "\033[2Ja\r\xc2\x9b\n", "\uFFFD[2Ja\uFFFD\uFFFD\n"},
};

START_TEST(text_stays_text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *escaped = cases[i].escape(cases[i].text);
        ck_assert_str_eq(escaped, cases[i].escaped);
    }
}
END_TEST

static TextTable *small_table(void)
{
    static const char *const rows[][4] = {{"行é", "-", "1", "x"}, {"a\n|b", NULL, "1000", "y"}};
    TextTable *table = text_table_new();
    text_table_add_column(table, "name", ALIGN_LEFT);
    text_table_add_column(table, "nothing", ALIGN_LEFT);
    text_table_add_column(table, "n", ALIGN_RIGHT);
    text_table_add_spare_column(table, "more", ALIGN_LEFT);
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        text_table_add_row(table, STYLE_BOLD);
        for (size_t j = 0; j < G_N_ELEMENTS(rows[i]); j++)
            text_table_add_cell(table, rows[i][j]);
    }
    return table;
}

START_TEST(columns_align_by_their_width_on_screen_and_empty_ones_go)
{
    g_autoptr(TextTable) table = small_table();
    PRINTED(text, text_table_print(table, 1, out));
    ck_assert_str_eq(text, " name     n  more\n"
                           " 行é      1  x\n"
                           " a |b  1000  y\n");
    PRINTED(markdown, text_table_print_markdown(table, out));
    ck_assert_str_eq(markdown, "| name | n | more |\n|---|--:|---|\n| 行é | 1 | x |\n| a \\|b | 1000 | y |\n");
}
END_TEST

START_TEST(only_spare_columns_are_dropped_to_fit)
{
    g_autoptr(TextTable) table = small_table();
    ck_assert_uint_eq(text_table_fit(table, 16), 0);
    ck_assert_uint_eq(text_table_fit(table, 1), 1);
    ck_assert_uint_eq(text_table_width(table), 10);
}
END_TEST

START_TEST(a_terminal_gets_styles_unless_no_color_is_set)
{
    int reader = -1;
    int writer = -1;
    ck_assert_int_eq(openpty(&reader, &writer, NULL, NULL, NULL), 0);
    FILE *terminal = fdopen(writer, "w");
    g_unsetenv("NO_COLOR");
    text_print(terminal, STYLE_BOLD, 0, "bold");
    g_setenv("NO_COLOR", "1", TRUE);
    text_print(terminal, STYLE_BOLD, 0, "plain");
    fclose(terminal);
    char shown[64] = "";
    FILE *screen = fdopen(reader, "r");
    ck_assert_uint_gt(fread(shown, 1, sizeof shown - 1, screen), 0);
    fclose(screen);
    ck_assert_str_eq(shown, "\033[1mbold\033[0m\r\nplain\r\n");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, text_stays_text);
    tcase_add_test(tests, columns_align_by_their_width_on_screen_and_empty_ones_go);
    tcase_add_test(tests, only_spare_columns_are_dropped_to_fit);
    tcase_add_test(tests, a_terminal_gets_styles_unless_no_color_is_set);
}
