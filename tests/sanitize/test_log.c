// Reading what the real compute-sanitizer printed.
#include "bench/sanitize/log.h"
#include "tests/support/support.h"

static const struct {
    const char *name, *finding;
} recordings[] = {
    {"memcheck-clean", NULL},
    {"racecheck-clean", NULL},
    {"initcheck-clean", NULL},
    {"memcheck-lines", "invalid __global__ read of size 4 bytes in peek(*), at hazards.cu:20"},
    {"memcheck-bare", "invalid __global__ read of size 4 bytes in peek(*)"},
    {"memcheck-inlined",
     "invalid __global__ atomic of size 4 bytes in inl(*), at sm_20_atomic_functions.hpp:84, called from extra.cu:5"},
    {"racecheck-lines", "a race on shared memory in reverse(*), write at hazards.cu:8, read at hazards.cu:12"},
    {"racecheck-warp",
     "a race on shared memory within a warp in product(*), read at hazards.cu:47, write at hazards.cu:43"},
    {"racecheck-bare", "a race on shared memory within a warp in product(*)"},
    {"initcheck-lines", "uninitialized __global__ memory read of size 4 bytes in stale(*), at hazards.cu:31"},
};

static GString *recording(const char *name)
{
    g_autofree char *path = g_strdup_printf("tests/sanitize/recorded/%s.txt", name);
    g_autofree char *text = read_text(path);
    return g_string_new(text);
}

// A byte at a time, since a pipe may cut the text anywhere.
static ToolLog *log_of(const GString *text)
{
    ToolLog *log = tool_log_new();
    for (size_t i = 0; i < text->len; i++)
        tool_log_add(log, text->str + i, 1);
    return log;
}

START_TEST(a_finding_has_its_kind_kernel_and_lines)
{
    g_autoptr(GString) text = recording(recordings[_i].name);
    g_string_replace(text, "\n========= ", "\nwhat a kernel printed, with no line end========= ", 1);
    g_autoptr(ToolLog) log = log_of(text);
    g_autofree char *finding = tool_log_finding(log);
    const char *expected = recordings[_i].finding;
    ck_assert_int_eq(tool_log_is_clean(log), !expected);
    ck_assert_msg(expected ? finding && g_pattern_match_simple(expected, finding) : !finding, "%s", finding);
    ck_assert_int_eq(tool_log_has_lines(log), expected && strstr(expected, ".cu:"));
}
END_TEST

START_TEST(a_finding_in_cubenchs_own_kernel_is_not_the_points)
{
    g_autoptr(GString) text = recording("initcheck-lines");
    g_string_replace(text, "at stale", "at cubench_copy", 0);
    g_autoptr(ToolLog) log = log_of(text);
    ck_assert_ptr_null(tool_log_finding(log));
    ck_assert(!tool_log_is_clean(log));
}
END_TEST

START_TEST(a_tool_that_complains_has_not_passed_the_point)
{
    g_autoptr(GString) text = recording("memcheck-clean");
    g_string_prepend(text, "========= Internal Sanitizer Error: out of memory\n");
    g_autoptr(ToolLog) log = log_of(text);
    g_autofree char *complaint = tool_log_complaint(log);
    ck_assert_str_eq(complaint, "Internal Sanitizer Error: out of memory");
    ck_assert(!tool_log_is_clean(log));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_finding_has_its_kind_kernel_and_lines, 0, G_N_ELEMENTS(recordings));
    tcase_add_test(tests, a_finding_in_cubenchs_own_kernel_is_not_the_points);
    tcase_add_test(tests, a_tool_that_complains_has_not_passed_the_point);
}
