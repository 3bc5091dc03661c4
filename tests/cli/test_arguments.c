#include "bench/cli/options.h"
#include "tests/support/support.h"

#include <math.h>

#define LINE(...) ((const char *const[]){"/some/where/cubench", "try", __VA_ARGS__, NULL})

static const Command try = {
    .name = "try",
    .operands = "FILE [FILE]",
    .least_files = 1,
    .most_files = 2,
    .options = (const OptionId[]){OPTION_OUTPUT, OPTION_FORCE, OPTION_BENCH, OPTION_SET, OPTION_DEVICE, OPTION_JOBS,
                                  OPTION_QUIET, OPTION_VERBOSE, OPTION_THRESHOLD, OPTION_END},
};

static Arguments parse(const char *const *argv)
{
    g_autoptr(GError) error = NULL;
    Arguments arguments;
    arguments_parse(&arguments, &try, argv, &error);
    assert_no_error(error);
    return arguments;
}

START_TEST(options_and_operands_mix_in_any_order)
{
    g_auto(Arguments) arguments = parse(LINE("--bench", "a", "one", "-qv", "--set=n=1,2", "-j4", "two", "--bench=b",
                                             "-o", "out.h5", "--threshold", "0.5%", "--device", "1"));
    ck_assert(g_strv_equal((const char *const *)arguments.files, (const char *const[]){"one", "two", NULL}));
    ck_assert(g_strv_equal((const char *const *)arguments.selection.benches, (const char *const[]){"a", "b", NULL}));
    ck_assert_str_eq(arguments.selection.sets[0], "n=1,2");
    ck_assert_str_eq(arguments.output, "out.h5");
    ck_assert_double_eq(arguments.gate.threshold, 0.005);
    ck_assert(arguments.quiet && arguments.verbose && !arguments.force);
    ck_assert_int_eq(arguments.jobs, 4);
    ck_assert_str_eq(arguments.device, "1");
}
END_TEST

START_TEST(what_is_not_given_is_absent)
{
    g_auto(Arguments) arguments = parse(LINE("one"));
    ck_assert(isnan(arguments.gate.threshold));
    ck_assert(!arguments.output && !arguments.selection.benches && !arguments.jobs);
}
END_TEST

START_TEST(two_dashes_end_the_options)
{
    g_auto(Arguments) arguments = parse(LINE("--", "--force", "-j4"));
    ck_assert(g_strv_equal((const char *const *)arguments.files, (const char *const[]){"--force", "-j4", NULL}));
    ck_assert(!arguments.force);
}
END_TEST

START_TEST(any_bytes_survive_in_the_c_locale_and_in_the_quoted_command_line)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 500; round++) {
        char word[12] = "x";
        for (size_t i = 1; i < sizeof word - 1; i++)
            word[i] = (char)g_rand_int_range(random, 1, 256);
        g_auto(Arguments) arguments = parse(LINE(word, "-o", word, "--bench", word));
        ck_assert_str_eq(arguments.files[0], word);
        ck_assert_str_eq(arguments.output, word);
        ck_assert_str_eq(arguments.selection.benches[0], word);

        g_auto(GStrv) again = NULL;
        ck_assert(g_shell_parse_argv(arguments.command_line, NULL, &again, NULL));
        ck_assert(g_strv_equal((const char *const *)again + 1, LINE(word, "-o", word, "--bench", word) + 1));
    }
}
END_TEST

static const struct {
    const char *words[4];
    const char *message;
} refusals[] = {
    {{"f", "--threshold", "0.02"}, "write '0.02%' or '2%'"},
    {{"f", "--threshold", "-1%"}, "takes a percentage"},
    {{"f", "--threshold", "nan%"}, "takes a percentage"},
    {{"f", "--threshold", "1%%"}, "takes a percentage"},
    {{"f", "--threshold", "1,5%"}, "takes a percentage"},
    {{"f", "--jobs", "0"}, "whole number from 1, not '0'"},
    {{"f", "--jobs", "2x"}, "not '2x'"},
    {{"f", "--jobs", "4294967296"}, "whole number from 1"},
    {{"f", "--froce"}, "did you mean '--force'?"},
    {{"f", "--junit", "x"}, "'try' has no option '--junit'"},
    {{"f", "-z"}, "no option '-z'"},
    {{"f", "-bench", "a"}, "did you mean '--bench'?"},
    {{"f", "-output", "a"}, "did you mean '--output'?"},
    {{"f", "--force=no"}, "takes no value"},
    {{"f", "--output"}, "'--output' needs a value"},
    {{"f", "--output", "--force"}, "'--output' needs a value"},
    {{"f", "-o", "-"}, "stands for no stream"},
    {{"f", "--output="}, "empty value"},
    {{"f", "-oa", "-ob"}, "given twice"},
    {{"--force"}, "usage: cubench try FILE [FILE]"},
    {{"a", "b", "c"}, "unexpected argument 'c'"},
};

START_TEST(a_bad_command_line_is_explained)
{
    const char *const *words = refusals[_i].words;
    g_autoptr(GError) error = NULL;
    g_auto(Arguments) arguments = {0};
    ck_assert(!arguments_parse(&arguments, &try, LINE(words[0], words[1], words[2]), &error));
    ck_assert_int_eq(error->code, EXIT_BAD_INPUT);
    assert_contains(error->message, refusals[_i].message);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, options_and_operands_mix_in_any_order);
    tcase_add_test(tests, what_is_not_given_is_absent);
    tcase_add_test(tests, two_dashes_end_the_options);
    tcase_add_test(tests, any_bytes_survive_in_the_c_locale_and_in_the_quoted_command_line);
    tcase_add_loop_test(tests, a_bad_command_line_is_explained, 0, G_N_ELEMENTS(refusals));
}
