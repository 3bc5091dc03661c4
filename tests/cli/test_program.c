// The built program, as a shell sees it.
#include "bench/cli/manual/manual.h"
#include "bench/cli/options.h"
#include "tests/support/support.h"

// Runs a script of bash, in which $0 is the built cubench.
static Outcome run_bash(const char *script)
{
    g_autofree char *cubench = program_path("cubench");
    return run_program((const char *const[]){"bash", "-c", script, cubench, NULL});
}

START_TEST(help_covers_every_command_and_option)
{
    g_auto(Outcome) overview = CUBENCH("--help");
    assert_exit(overview, EXIT_PASSED);
    for (const Command *const *command = commands; *command; command++) {
        g_autofree char *entry = g_strconcat("\n  ", (*command)->name, " ", NULL);
        assert_contains(overview.out, entry);
        g_auto(Outcome) help = CUBENCH("help", (*command)->name);
        g_auto(Outcome) flag = CUBENCH((*command)->name, "--help");
        assert_exit(flag, EXIT_PASSED);
        ck_assert_str_eq(help.out, flag.out);
        for (const OptionId *id = (*command)->options; *id; id++)
            assert_contains(help.out, option_table[*id].name);
    }
}
END_TEST

START_TEST(every_example_parses)
{
    for (const Command *const *command = commands; *command; command++) {
        if (!(*command)->example)
            continue;
        g_autofree char *line = g_strconcat("cubench ", (*command)->example, NULL);
        line[strcspn(line, ">|")] = '\0';
        g_autoptr(GError) error = NULL;
        g_auto(GStrv) argv = NULL;
        g_auto(Arguments) arguments = {0};
        ck_assert(g_shell_parse_argv(line, NULL, &argv, NULL));
        ck_assert_str_eq(argv[1], (*command)->name);
        arguments_parse(&arguments, *command, (const char *const *)argv, &error);
        assert_no_error(error);
    }
}
END_TEST

START_TEST(the_version_is_printed)
{
    g_auto(Outcome) outcome = CUBENCH("--version");
    assert_exit(outcome, EXIT_PASSED);
    ck_assert_str_eq(outcome.out, "cubench " CUBENCH_VERSION "\n");
}
END_TEST

START_TEST(a_wrong_or_missing_command_is_bad_input)
{
    g_auto(Outcome) misspelt = CUBENCH("hlep");
    assert_exit(misspelt, EXIT_BAD_INPUT);
    ck_assert_str_eq(misspelt.err, "cubench: error: unknown command 'hlep'; did you mean 'help'?\n");
    ck_assert_str_eq(misspelt.out, "");

    g_auto(Outcome) missing = run_bash("\"$0\"");
    assert_exit(missing, EXIT_BAD_INPUT);
    assert_contains(missing.err, "--help");
}
END_TEST

START_TEST(messages_keep_non_ascii_text_in_the_c_locale)
{
    g_auto(Outcome) outcome = run_bash("LC_ALL=C \"$0\" help größe");
    assert_exit(outcome, EXIT_BAD_INPUT);
    assert_contains(outcome.err, "'größe'");
}
END_TEST

START_TEST(a_failed_write_is_an_error)
{
    g_auto(Outcome) outcome = run_bash("\"$0\" --help >/dev/full");
    assert_exit(outcome, EXIT_MACHINE);
    assert_contains(outcome.err, "cannot write to standard output: No space left");
}
END_TEST

START_TEST(a_closed_pipe_is_quiet)
{
    g_auto(Outcome) outcome = run_bash("exec 3> >(:); wait $!; \"$0\" --help >&3");
    assert_exit(outcome, EXIT_PASSED);
    ck_assert_str_eq(outcome.err, "");
}
END_TEST

START_TEST(bash_completes_commands_options_and_sets)
{
    g_autoptr(GString) script = g_string_new(NULL);
    manual_bash(script);
    g_string_append(script,
                    "try() { COMP_WORDS=(cubench \"$@\"); COMP_CWORD=$#; _cubench; echo \"${COMPREPLY[*]}\"; }\n"
                    "try met; try metrics --a; try run --metrics st; try run --jobs ''");
    g_auto(Outcome) outcome = run_bash(script->str);
    assert_exit(outcome, EXIT_PASSED);
    ck_assert_str_eq(outcome.out, "metrics\n--arch\nstalls\n\n");
}
END_TEST

START_TEST(the_man_page_has_every_command)
{
    g_autoptr(GString) page = g_string_new(NULL);
    manual_man(page);
    for (const Command *const *command = commands; *command; command++) {
        g_autofree char *heading = g_strconcat("\n.SS ", (*command)->name, "\n", NULL);
        assert_contains(page->str, heading);
    }
    assert_contains(page->str, "\n.TP\n\\fB\\-\\-arch ARCH\\fR\n");
}
END_TEST

START_TEST(the_docs_match_the_tables)
{
    g_autoptr(GString) wanted = g_string_new(NULL);
    manual_markdown(wanted);
    g_autofree char *page = read_text("docs/commands.md");
    ck_assert_msg(g_str_equal(page, wanted->str), "docs/commands.md is stale; build the target cubench_docs");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, help_covers_every_command_and_option);
    tcase_add_test(tests, every_example_parses);
    tcase_add_test(tests, the_version_is_printed);
    tcase_add_test(tests, a_wrong_or_missing_command_is_bad_input);
    tcase_add_test(tests, messages_keep_non_ascii_text_in_the_c_locale);
    tcase_add_test(tests, a_failed_write_is_an_error);
    tcase_add_test(tests, a_closed_pipe_is_quiet);
    tcase_add_test(tests, bash_completes_commands_options_and_sets);
    tcase_add_test(tests, the_man_page_has_every_command);
    tcase_add_test(tests, the_docs_match_the_tables);
}
