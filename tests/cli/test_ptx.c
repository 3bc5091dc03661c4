// What `show --sass` does on any machine.
#include "tests/support/support.h"

static void build_variant(const char *variant)
{
    g_autofree char *suite = source_path("tests/yardstick/flags.cfg");
    g_auto(Outcome) built = CUBENCH("build", suite, "--arch", "90", "--variant", variant);
    assert_exit(built, 0);
    g_free(test_write_script("nvdisasm", "#!/bin/sh\necho too old >&2\nexit 1\n"));
    g_setenv("PATH", test_folder(), TRUE);
}

START_TEST(ptx_alone_is_shown_with_no_disassembler)
{
    build_variant("ptx");
    g_auto(Outcome) shown = CUBENCH("show", "--sass");
    assert_exit(shown, 0);
    assert_contains(shown.out, "// no machine code: the driver makes it from this PTX");
    assert_contains(shown.out, ".entry _Z5relaxPfPKfi(");
}
END_TEST

START_TEST(a_disassembler_that_fails_exits_3_with_its_words)
{
    build_variant("whole");
    g_auto(Outcome) shown = CUBENCH("show", "--sass");
    assert_exit(shown, 3);
    assert_contains(shown.err, "use that of the toolkit that built it:\ntoo old");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, ptx_alone_is_shown_with_no_disassembler);
    tcase_add_test(tests, a_disassembler_that_fails_exits_3_with_its_words);
}
