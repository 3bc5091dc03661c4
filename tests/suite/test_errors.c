#include "tests/suite/planned.h"

#define WITH_N "launch = k<<<1, 32>>>(n)\n"

// Each has exactly one error, so none drags others along.
static const struct {
    const char *text, *message;
} mistakes[] = {
    // Lines and sections.
    {"", "1:1: error: the suite has no [bench NAME]"},
    {"source = k.cu\nlet n = 1\n", "1:1: error: a suite starts with a section"},
    {"[bnech b]\nsource = k.cu\n" LAUNCH, "1:2: error: unknown section 'bnech'; did you mean 'bench'?"},
    {"[bench]\nsource = k.cu\n" LAUNCH, "needs a name"},
    {"[bench my kernel]\nsource = k.cu\n" LAUNCH, "1:10: error: a section's name holds"},
    {BENCH LAUNCH BENCH LAUNCH, "4:1: error: 'bench b' is given twice; the first is on line 1"},
    {BENCH LAUNCH "[bench bb.x]\n" LAUNCH, "no [bench bb] to be the parent of 'bb.x'; did you mean 'b'?"},
    {BENCH "lanch = k<<<1, 1>>>()\n", "3:1: error: unknown key 'lanch'; did you mean 'launch'?"},
    {BENCH "axsi n = 1, 2\n" WITH_N, "did you mean 'axis'?"},
    {BENCH LAUNCH "max-time = 1s\n", "did you mean 'max_time'?"},
    {BENCH LAUNCH "n = 5\n", "a name needs 'axis', 'tune' or 'let'"},
    {BENCH LAUNCH "timeout 1s\n", "expected '='"},
    {BENCH LAUNCH "timeout = 1s\nTimeout = 2s\n", "5:1: error: 'timeout' is given twice"},
    {BENCH LAUNCH "debug = on\n", "'debug' belongs in [suite] or [variant NAME]"},
    {BENCH "[bench b.c]\naxis n = 1\n" WITH_N, "'axis' belongs in the parent"},
    {BENCH "let n = (1 + 2\n" WITH_N, "3:9: error: this bracket is never closed"},
    {BENCH LAUNCH "out y = float[4)\n", "does not match"},
    {BENCH LAUNCH "flags = -DX=\"a\n", "quote is not closed"},
    {BENCH LAUNCH "flags = -O3, -G\n", "flags are separated by spaces"},
    {BENCH LAUNCH "flags = \"-O3 -G\"\n", "leave the quotes out"},
    {BENCH LAUNCH "flags = -O3 -arch=sm_90a\n", "'-arch=sm_90a' cannot be among the flags"},
    {BENCH LAUNCH "flags = --generate-code arch=compute_80,code=sm_80\n", "a line such as 'arch = 90'"},
    {BENCH LAUNCH "include = caf\xE9\n", "not UTF-8"},
    {BENCH "let n = 8 // 2\n" WITH_N, "a comment starts with '#'"},
    {BENCH "let n = 8 ; eight\n" WITH_N, "a comment starts with '#'"},
    {BENCH "tune block = 32\n", "nothing to time"},
    {BENCH "call = \"f()\"\n", "without its quotes"},
    {"[bench b]\n" LAUNCH, "no 'source'"},
    {BENCH LAUNCH "call = f()\n", "both a 'launch' and a 'call'"},
    {BENCH LAUNCH "setup = int a\n", "'setup' runs only before"},
    // Settings.
    {"[variant v]\nlto = maybe\n" BENCH LAUNCH, "expected 'on' or 'off'"},
    {"[variant v]\narch = 9.0\n" BENCH LAUNCH, "unknown arch '9.0'"},
    {"[variant v]\nlto = on\ndebug = on\n" BENCH LAUNCH, "refuses 'lto' together with 'debug'"},
    {"[variant v]\nlto = on\narch = compute_80\n" BENCH LAUNCH, "PTX alone"},
    {"[variant fast]\n" BENCH LAUNCH "variants = fats\n", "unknown variant 'fats'; did you mean 'fast'?"},
    {BENCH LAUNCH "precision = 0.5\n", "expected a positive percentage"},
    {BENCH LAUNCH "timeout = 10\n", "expected a positive time"},
    {BENCH LAUNCH "samples = 0\n", "from 1 to"},
    {BENCH LAUNCH "metrics = memory stalls\n", "separate them with commas"},
    {BENCH LAUNCH "sanitize = memory, races\n", "4:20: error: expected any of 'memory', 'race' and 'init'"},
    {BENCH LAUNCH "sanitize = none, race\n", "or 'none' alone"},
    {BENCH LAUNCH "out y = int[4]\norder y = sorted\n", "expected 'any', not 'sorted'"},
    {BENCH LAUNCH "in x = float[4]\norder x = any\n", "'x' is not an 'out' or 'inout' buffer"},
    {BENCH LAUNCH "out y = int[4]\nout count = int[1]\nlength y = count[0]\n", "expected the name of the output"},
    {BENCH LAUNCH "out y = int[4]\nout count = int[1]\nlength y = cuont\n", "did you mean 'count'?"},
    {BENCH LAUNCH "out y = int[4]\nout count = float[1]\nlength y = count\n", "has to be a buffer of integers"},
    {BENCH LAUNCH "out y = int[4]\nlength y = y\n", "'y' holds a length, so it cannot have"},
    // Names and lists.
    {BENCH "tune block = 32\nlaunch = k<<<1, blok>>>()\n", "4:17: error: unknown name 'blok'; did you mean 'block'?"},
    {BENCH "tune block = 32\nlaunch = k<blok><<<1, block>>>()\n", "did you mean 'block'?"},
    {BENCH "launch = k<<<1, THREADS>>>()\n", "the sources' names are not seen here"},
    {BENCH LAUNCH "flags = -DB={block}\n", "4:14: error: unknown name 'block'"},
    {BENCH LAUNCH "tune block = 32, 64\n", "nothing uses the parameter 'block'"},
    {BENCH LAUNCH "tune block = 32, 64\nlet twice = 2 * block\nwhere = block > 1\n", "nothing uses"},
    {BENCH WITH_N "axis n = 1\nlet n = 2\n", "5:5: error: 'n' is given twice"},
    {BENCH WITH_N "axis n = 1\ndefine n = 2 * n\n", "'n' is given twice"},
    {BENCH LAUNCH "let half = 2\n", "'half' means something else"},
    {BENCH WITH_N "let n = m\nlet m = n\n", "in terms of itself"},
    {BENCH WITH_N "axis n = 8 .. 1\n", "the range is empty"},
    {BENCH WITH_N "axis n = 0 .. 8 times 2\n", "a start above 0"},
    {BENCH WITH_N "axis n = 1 .. 8 step 0\n", "a step of 0"},
    {BENCH WITH_N "axis n = 1,000\n", "no commas within a number"},
    {BENCH WITH_N "axis n = 32 64\n", "separate them with commas"},
    {BENCH WITH_N "axis n = 1-4\n", "'1-4' is ambiguous; write a range as '1 .. 4'"},
    {BENCH WITH_N "axis n = 8, 1Ki-1\n", "'1Ki-1' is ambiguous"},
    {BENCH WITH_N "axis n = 32:256:32\n", "is no range"},
    {BENCH WITH_N "axis n = 1 ... 4\n", "is no range"},
    {BENCH WITH_N "axis n = range(1, 4)\n", "is no range"},
    {BENCH WITH_N "axis n = [32, 64]\n", "a list needs none"},
    {BENCH WITH_N "axis n = 32, l28\n", "do not go in one list"},
    {BENCH WITH_N "axis n = 32,\n", "backslash"},
    {BENCH WITH_N "axis n = 4, 1 .. 8 times 2\n", "has the value '4' twice"},
    {BENCH WITH_N "let base = 4\naxis n = base\n", "a list holds constants"},
    {BENCH "axis m, n = (1, 2), (3)\nlaunch = k<<<m, n>>>()\n", "expected 2 values"},
    {BENCH LAUNCH "define N = 2^20\n", "write (1 << 20)"},
    {BENCH LAUNCH "let n = device.sm_count\ndefine N = n\n", "cannot reach a compilation"},
    {BENCH "launch = k<<<device.sms, 1>>>()\n", "there are device.sm_count"},
    // Buffers and checks.
    {BENCH LAUNCH "in x = flaot[4]\n", "unknown type 'flaot'; did you mean 'float'?"},
    {BENCH LAUNCH "axis T = float, duoble\nin x = T[4]\n", "did you mean 'double'?"},
    {BENCH LAUNCH "in x = float\n", "expected TYPE[COUNT]"},
    {BENCH LAUNCH "in x = float[4] unifrom(0, 1)\n", "did you mean 'uniform'?"},
    {BENCH LAUNCH "in x = float[4] uniform(1)\n", "uniform(LO, HI)"},
    {BENCH LAUNCH "in x = float[4] uniform(1, 0)\n", "wrong way round"},
    {BENCH LAUNCH "in x = float[2.5]\n", "the count is 2.5, and must be a whole number"},
    {BENCH LAUNCH "in x = double[1 << 61]\n", "does not fit in 64 bits"},
    {BENCH LAUNCH "out y = float[4] constant(0)\n", "use 'inout'"},
    {BENCH LAUNCH "in x = int[4]\n", "needs a fill"},
    {BENCH LAUNCH "in x = int[4] normal(0, 1)\n", "'normal' fills floats"},
    {BENCH LAUNCH "in x = uint8_t[4] uniform(0, 256)\n", "256 does not fit"},
    {BENCH LAUNCH "in x = uint8_t[257] permutation\n", "up to 256 does not fit"},
    {BENCH LAUNCH "in x = float[4] each(z[i])\nin z = float[4]\n", "declared above it"},
    {BENCH LAUNCH "out y = float[4]\nexpect y = y[i]\n", "'y' is an output"},
    {BENCH LAUNCH "in data = float[4]\nout y = float[4]\nexpect y = dta[i]\n", "did you mean 'data'?"},
    {BENCH LAUNCH "in x = float[4]\nexpect x = 1\n", "not an 'out' or 'inout'"},
    {BENCH LAUNCH "out y = float[4]\nexpect sum(y) = i\n", "a sum has no element 'i'"},
    {BENCH LAUNCH "out y = float[4]\nexpect y = 1\ntolerance y = any\n", "would turn off"},
    {BENCH LAUNCH "tune t = 1, 2\nlet m = 2 * t\nout y = float[m]\n", "add 'expect y = ...'"},
    {BENCH LAUNCH "tune t = 1, 2\nin x = float[4] constant(t)\nout y = float[4]\n", "rivals share their data"},
    {BENCH "reference = slwo\n[bench b.slow]\n" LAUNCH, "did you mean 'slow'?"},
    // Launches.
    {BENCH "launch = k(1)\n", "host code goes in a 'call'"},
    {BENCH "launch = k<<<1>>>()\n", "a grid and a block"},
    {BENCH "launch = k<1 << 2><<<1, 1>>>()\n", "needs parentheses"},
    {BENCH "in x = float[4]\nlaunch = k<<<1, 1>>>((float4 *)x)\n", "leave out the cast"},
    {BENCH "in x = float[4]\nlaunch = k<<<1, 1>>>(x + 5)\n", "the offset 5 is outside 'x'"},
    {BENCH "in x = float[4]\nlaunch = k<<<x, 1>>>()\n", "'x' is a buffer"},
    {BENCH "axis n = 64, 16, 8\nlaunch = k<<<n / 32, 32>>>()\n",
     "4:14: error: the grid is 0, and must be at least 1 (for b default n=16)"},
    {BENCH "axis n = 1, 0\nlet m = 8 / n\nlaunch = k<<<1, 32>>>(m)\n", "4:11: error: division by zero"},
    {BENCH WITH_N "axis n = 1 .. 8\nwhere = n > 4\nwhere = n < 3\nwhere = n\n", "6:9: error: this 'where' leaves"},
    // Limits.
    {BENCH "axis m = 1 .. 1000\ntune n = 1 .. 101\nlaunch = k<<<m, n>>>()\n",
     "limit of 100,000 points: bench 'b' has m (1000) x n (101) = 101000; narrow it, or search it with 'cubench tune "
     "--budget'"},
    {BENCH WITH_N "axis n = 1 .. 200000\nwhere = n > 5\n", "limit of 100,000 points"},
    {BENCH WITH_N "axis n = 1 .. 900000000\nwhere = n < 5\n", "2,000,000 before 'where'"},
    {BENCH WITH_N "axis n = 0 .. 9223372036854775807\n", "limit of 1,000,000,000"},
};

static guint count_errors(const GError *error)
{
    g_auto(GStrv) parts = g_strsplit(error->message, ": error: ", -1);
    return g_strv_length(parts) - 1;
}

START_TEST(a_mistake_gets_one_error_that_names_its_cause)
{
    g_auto(Planned) planned = try_plan(mistakes[_i].text, NULL);
    ck_assert_msg(planned.error, "accepted:\n%s", mistakes[_i].text);
    assert_contains(planned.error->message, mistakes[_i].message);
    ck_assert_msg(count_errors(planned.error) == 1, "%s", planned.error->message);
    ck_assert_int_eq(planned.error->code, EXIT_BAD_INPUT);
}
END_TEST

START_TEST(all_errors_come_together_in_order_with_their_lines)
{
    g_auto(Planned) planned = try_plan(BENCH "\tlaunch = k<<<1, blok>>>() # \xC3\xA9\r\ntune block = 1M\n", NULL);
    ck_assert_str_eq(planned.error->message,
                     "/suites/suite.cfg:3:18: error: unknown name 'blok'; did you mean 'block'?\n"
                     "    \tlaunch = k<<<1, blok>>>() # \xC3\xA9\n"
                     "    \t                ^\n"
                     "/suites/suite.cfg:4:14: error: '1M' is not a number; write 1Mi for a power of 1024, or 1e6 for "
                     "one of 1000\n"
                     "    tune block = 1M\n"
                     "                 ^");
}
END_TEST

static void assert_refused(const char *text, size_t length, const char *message)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(SuiteFile) suite = suite_file_parse("suite.cfg", text, length, &error);
    ck_assert_ptr_null(suite);
    assert_contains(error->message, message);
}

START_TEST(files_that_are_no_suites_are_named_for_what_they_are)
{
    assert_refused("\xFF\xFE[\0b\0", 6, "UTF-16; save it as UTF-8");
    assert_refused("\x89HDF\r\n\x1a\n\0\0", 10, "binary");
    g_autofree char *large = g_strnfill((1 << 20) + 1, '#');
    assert_refused(large, strlen(large), "limit of 1 MiB");
    g_autofree char *brackets = g_strnfill(100000, '{');
    g_autofree char *deep = g_strconcat(BENCH "launch = k<<<1, 1>>>(", brackets, NULL);
    assert_refused(deep, strlen(deep), "limit of 64 levels");
}
END_TEST

START_TEST(loading_checks_that_the_files_exist)
{
    g_autofree char *path = test_write("s.cfg", "[bench b]\nsource = k.cu, <cub/cub.cuh>\ninclude = inc\n" LAUNCH
                                                "in x = float[1] file(\"x.npy\")\n");
    g_auto(Planned) planned = try_plan_file(path);
    assert_contains(planned.error->message, "2:10: error: there is no file 'k.cu'");
    assert_contains(planned.error->message, "there is no folder 'inc'");
    assert_contains(planned.error->message, "there is no file 'x.npy'");
    ck_assert_uint_eq(count_errors(planned.error), 3);
    g_auto(Planned) folder = try_plan_file(test_folder());
    assert_contains(folder.error->message, "cannot read the suite");
}
END_TEST

// The sanitizers watch this too.
START_TEST(the_search_for_slips_gives_up_in_a_huge_suite)
{
    g_autoptr(GString) text = g_string_new(BENCH LAUNCH "out y = float[1]\nlet block = 1\n");
    for (int i = 0; i < 5000; i++)
        g_string_append_printf(text, "let v%d = 1\n", i);
    g_string_append(text, "expect y = blok");
    for (int i = 0; i < 5000; i++)
        g_string_append_printf(text, " + from_source_%d", i);
    g_string_append(text, " + bloc\n");
    g_auto(Planned) planned = try_plan(text->str, NULL);
    assert_contains(planned.error->message, "unknown name 'blok'");
    ck_assert_ptr_null(strstr(planned.error->message, "unknown name 'bloc'"));
}
END_TEST

START_TEST(a_damaged_suite_is_refused_or_planned_in_full)
{
    static const char suite[] =
        "[suite]\ncache = cold, warm\n[variant v]\ndebug = off, on\nflags = -DA={n}\n" BENCH
        "axis T = float, half\naxis m, n = (1, 2), (3, 4)\nin x = T[n] each(i * m)\nout y = T[n]\n"
        "expect y = sum(j, n, x[j])\ntolerance = 1e-3, 0\nreference = c\n[bench b.k]\ntune t = 1 .. 4 times 2\n"
        "let g = device.sm_count\ndefine D = t\nwhere = t < 4\nlaunch = k<T, t><<<dim3(g, 2), t>>>(y + 1, {x, 0.5f})\n"
        "[bench b.c]\nsetup = int a; // b\ncall = f<T>(x, y, n)\n";
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    int accepted = 0;
    for (int round = 0; round < 1500; round++) {
        g_autoptr(GString) text = g_string_new(suite);
        const gssize at = g_rand_int_range(random, 0, sizeof suite - 4);
        g_string_erase(text, at, g_rand_int_range(random, 0, 4));
        g_string_insert_len(text, at, suite + g_rand_int_range(random, 0, sizeof suite - 4),
                            g_rand_int_range(random, 0, 4));
        g_auto(Planned) planned = try_plan(text->str, NULL);
        if (planned.error) {
            assert_contains(planned.error->message, "suite.cfg:");
            continue;
        }
        g_auto(Recipes) recipes = recipes_at(&planned, 0);
        g_autoptr(Job) job = job_at(&planned, 0);
        ck_assert(recipes.build && (job || point_at(&planned, 0)->reason));
        accepted++;
    }
    ck_assert_int_gt(accepted, 100);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_mistake_gets_one_error_that_names_its_cause, 0, G_N_ELEMENTS(mistakes));
    tcase_add_test(tests, all_errors_come_together_in_order_with_their_lines);
    tcase_add_test(tests, files_that_are_no_suites_are_named_for_what_they_are);
    tcase_add_test(tests, loading_checks_that_the_files_exist);
    tcase_add_test(tests, the_search_for_slips_gives_up_in_a_huge_suite);
    tcase_add_test(tests, a_damaged_suite_is_refused_or_planned_in_full);
}
