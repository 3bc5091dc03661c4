#include "bench/suite/space.h"
#include "tests/suite/planned.h"

#include <math.h>

START_TEST(the_yardstick_suites_have_their_points)
{
    static const struct {
        const char *path;
        guint points;
    } suites[] = {{"tests/yardstick/yardstick.cfg", 160},
                  {"tests/yardstick/flags.cfg", 12},
                  {"tests/yardstick/faults.cfg", 22},
                  {"tests/yardstick/gate.cfg", 6}};
    g_auto(Planned) planned = try_plan_file(suites[_i].path);
    assert_no_error(planned.error);
    ck_assert_uint_eq(planned.run->points->len, suites[_i].points);
}
END_TEST

static const struct {
    const char *list, *values;
} lists[] = {
    {"96, 128 .. 1024 times 2", "96 128 256 512 1024"},
    {"32..100 step 32", "32 64 96"},
    {"-1..1, 2 * 4, 1Ki", "-1 0 1 8 1024"},
    {"8 .. 1 step -3", "8 5 2"},
    {"1 .. 1e3 times 10", "1 10 100 1000"},
    {"1 << 61 .. 9223372036854775807 times 2", "2305843009213693952 4611686018427387904"},
    {"-0.3 .. 0.3 step 0.1", "-0.3 -0.2 -0.1 0.0 0.1 0.2 0.3"},
    {"0.5f, 2", "0.5 2.0"},
    {"float, unsigned int, __half, nv_bfloat16", "float unsigned half bfloat16"},
    {"true, No", "on off"},
    {"ops::Add, Pair<int,2>, \"-O2 -G\"", "ops::Add Pair<int,2> -O2 -G"},
};

START_TEST(lists_give_canonical_values)
{
    g_autofree char *text = g_strdup_printf(BENCH "axis v = %s\nlaunch = k<v><<<1, 1>>>()\n", lists[_i].list);
    g_auto(Planned) planned = plan(text);
    g_autoptr(GString) values = g_string_new(NULL);
    for (guint i = 0; i < planned.run->points->len; i++)
        g_string_append_printf(values, "%s%s", i > 0 ? " " : "", point_param(point_at(&planned, i), "v")->text);
    ck_assert_str_eq(values->str, lists[_i].values);
}
END_TEST

START_TEST(axes_change_slowest_then_variants_then_tunes)
{
    g_auto(Planned) planned = plan("[variant a]\n[variant z]\ndebug = off, on\n" BENCH
                                   "tune t = 1, 2\naxis n = 5, 6\nwhere = n + t != 7\nlaunch = k<<<n, t>>>()\n");
    assert_points(planned.run, "b a t=1 n=5 | b z debug=off t=1 n=5 | b z debug=on t=1 n=5 | "
                               "b a t=2 n=6 | b z debug=off t=2 n=6 | b z debug=on t=2 n=6");
    const Point *point = point_at(&planned, 2);
    ck_assert_int_eq(point_param(point, "debug")->role, PARAM_VARIANT);
    ck_assert(isnan(point_param(point, "debug")->number));
    ck_assert_int_eq(point_param(point, "t")->role, PARAM_TUNE);
    ck_assert_double_eq(point_param(point, "n")->number, 5);
}
END_TEST

START_TEST(children_share_their_parents_problem)
{
    g_auto(Planned) planned = plan("[variant a]\n[variant z]\n" BENCH "cache = cold, warm\nin x = float[8]\n"
                                   "[bench b.one]\nvariants = z\n" LAUNCH
                                   "[bench b.two]\nvariants = a\nwhere = cache == warm && cc >= 90\ncall = f(x)\n");
    assert_points(planned.run, "b.one z cache=cold | b.one z cache=warm | b.two a cache=warm");
    g_autoptr(GPtrArray) problems = run_problems(planned.run);
    ck_assert_uint_eq(problems->len, 2);
    ck_assert(!point_at(&planned, 0)->warm && point_at(&planned, 2)->warm);
    ck_assert_str_eq(point_at(&planned, 0)->data_key, point_at(&planned, 2)->data_key);
    ck_assert_str_eq(point_at(&planned, 1)->launch, "k<<<1, 32>>>(); cache = warm");
}
END_TEST

START_TEST(a_point_has_its_figures)
{
    g_auto(Planned) planned = plan(
        "[suite]\nname = mine\nseed = 7\nthreshold = 5%\n" BENCH "let n = 1Ki\nin x = float4[n]\ninout y = half[n]\n"
        "scratch s = int[2] constant(0)\nsymbol c = float[3]\nlaunch = a<<<dim3(4, 2), dim3(8, 8, 2), 0>>>(x + 1, {n, "
        "0.5f})\n"
        "launch = ns::b<float2, (1 << 2)><<<2, 64, 1Ki, cooperative, cluster = dim3(2)>>>(nullptr)\nbytes = 16 * n\n");
    const Point *point = point_at(&planned, 0);
    ck_assert_str_eq(point->launch, "a<<<dim3(4, 2), dim3(8, 8, 2)>>>(x + 1, {1024, 0.5}); "
                                    "ns::b<float2, 4><<<2, 64, 1024, cooperative, cluster = 2>>>(nullptr); "
                                    "scratch s = int[2] constant(0); symbol c = float[3] uniform(-1.0, 1.0)");
    ck_assert_str_eq(point->data_key,
                     "in x = float4[1024] uniform(-1.0, 1.0); inout y = half[1024] uniform(-1.0, 1.0)");
    ck_assert(point->threads == 128 && point->dynamic_shared_bytes == 1024 && point->output_bytes == 2048);
    ck_assert(point->bytes == 16384 && isnan(point->flops) && point->threshold == 0.05);
    ck_assert_str_eq(planned.run->name, "mine");
    ck_assert_uint_eq(planned.run->seed, 7);
}
END_TEST

// The gate takes points with equal code, launch and data key for identical.
static const struct {
    const char *one, *other;
    bool same;
} pairs[] = {
    {"launch = k<<<4, 64>>>(1Ki)", "let g = 2 * 2\nlaunch=k <<< dim3(g, 1), 0x40, 0, stream >>> (1024);", true},
    {LAUNCH "in x = int[4] each(i%2)\nin z = float[1]",
     LAUNCH "in z = float[1] uniform(-1, 1)\nin x = int32_t[4] each(i % 2)", true},
    {"launch = k<<<4, 64>>>(1)", "launch = k<<<4, 64>>>(2)", false},
    {"let g = 4 * device.sm_count\nlaunch = k<<<g, 1>>>()", "let g = 8 * device.sm_count\nlaunch = k<<<g, 1>>>()",
     false},
    {LAUNCH "let g = device.sm_count\nin x = float[g]", LAUNCH "let g = 2 * device.sm_count\nin x = float[g]", false},
    {"let n = 1\ncall = f(n)", "let n = 2\ncall = f(n)", false},
    {LAUNCH "symbol c = int[1] constant(1)", LAUNCH "symbol c = int[1] constant(2)", false},
    {LAUNCH "let m = 2\nin x = int[4] each(i % m)", LAUNCH "let m = 3\nin x = int[4] each(i % m)", false},
    {LAUNCH "define M = f(2)\nin x = int[4] each(M)", LAUNCH "define M = f(3)\nin x = int[4] each(M)", false},
    {LAUNCH "scratch s = int[1] constant(1)\nin x = int[1] each(s[0])",
     LAUNCH "scratch s = int[1] constant(2)\nin x = int[1] each(s[0])", false},
};

static char *identity(const char *lines)
{
    g_autofree char *text = g_strconcat(BENCH, lines, NULL);
    g_auto(Planned) planned = plan(text);
    return g_strjoin("\n", point_at(&planned, 0)->launch, point_at(&planned, 0)->data_key, NULL);
}

START_TEST(launch_and_data_key_change_with_meaning_and_not_with_spelling)
{
    g_autofree char *one = identity(pairs[_i].one);
    g_autofree char *other = identity(pairs[_i].other);
    ck_assert_msg(g_str_equal(one, other) == pairs[_i].same, "%s\n%s", one, other);
}
END_TEST

static const char clean[] = "[variant v]\nlto = on\n[bench b]\nsource = k.cu\naxis n = 1, 2\nin x = float[n]\n"
                            "launch = k<<<1, 32>>>(x, n)\n";

static const struct {
    const char *from, *to;
} habits[] = {
    {"\n", "\r\n"},
    {"\n", "\r"},
    {"[variant", "\xEF\xBB\xBF[variant"},
    {" ", "\t"},
    {" ", "\xC2\xA0"},
    {" = ", "="},
    {"\n", "  # it's (a \"comment, caf\xE9\n\n  ; so is this\n\t"},
    {")\n", ");  // as in C++"},
    {"2\n", "2;\n"},
    {", ", ", \\\r\n   "},
    {"(x, n)", "(x, # the input\n    n /* its size */\n)"},
    {"[bench b]\nsource", "[ BENCH  b ]\nSource"},
    {"lto = on", "LTO = Yes"},
    {"k.cu", "\"k.cu\""},
};

START_TEST(typing_habits_do_not_change_the_plan)
{
    g_autoptr(GString) text = g_string_new(clean);
    ck_assert_uint_gt(g_string_replace(text, habits[_i].from, habits[_i].to, 0), 0);
    g_auto(Planned) planned = plan(text->str);
    assert_points(planned.run, "b v n=1 | b v n=2");
    ck_assert_str_eq(point_at(&planned, 1)->launch, "k<<<1, 32>>>(x, 2)");
    g_auto(Recipes) recipes = recipes_at(&planned, 1);
    ck_assert(recipes.build->lto);
    ck_assert_str_eq(g_ptr_array_index(recipes.build->sources, 0), "/suites/k.cu");
}
END_TEST

START_TEST(folders_and_files_may_have_any_name)
{
    g_autofree char *first = test_write("a b, \xC3\xA9 #1/bob's (old).cu", "");
    g_autofree char *second = test_write("a b, \xC3\xA9 #1/x, #2.cu", "");
    g_autofree char *path = test_write("a b, \xC3\xA9 #1/my suite.cfg",
                                       "[bench b]\nsource = bob's (old).cu, \"x, #2.cu\" # it's two\n" LAUNCH);
    g_auto(Planned) planned = try_plan_file(path);
    assert_no_error(planned.error);
    ck_assert_str_eq(suite_file_name(planned.suite), "my suite");
    g_auto(Recipes) recipes = recipes_at(&planned, 0);
    ck_assert_str_eq(g_ptr_array_index(recipes.build->sources, 0), first);
    ck_assert_str_eq(g_ptr_array_index(recipes.build->sources, 1), second);
}
END_TEST

START_TEST(native_is_the_option_or_the_gpu_and_needs_one_of_them)
{
    g_auto(Planned) planned = plan("[variant v]\narch = native, SM_90a, 80-real, compute_75\n" BENCH LAUNCH);
    assert_points(planned.run, "b v arch=native | b v arch=90a | b v arch=80-real | b v arch=75-virtual");
    ck_assert_str_eq(point_at(&planned, 0)->arch, "90");
    ck_assert_str_eq(point_at(&planned, 3)->arch, "75-virtual");
    ck_assert(suite_file_needs_native(planned.suite, NULL) && !suite_file_needs_native(planned.suite, "90"));
    ck_assert_int_eq(plan_truth_arch(planned.run, NULL, 0).cc, 75);
    ck_assert_int_eq(plan_truth_arch(planned.run, "sm_80", 0).cc, 80);
    ck_assert_int_eq(plan_truth_arch(planned.run, "sm_80", 120).cc, 120);

    g_autoptr(Run) on_gpu = run_new();
    ck_assert(plan_expand(planned.suite, NULL, NULL, 86, on_gpu, NULL));
    ck_assert_str_eq(((Point *)g_ptr_array_index(on_gpu->points, 0))->arch, "86");
    g_autoptr(Run) without = run_new();
    ck_assert(!plan_expand(planned.suite, NULL, NULL, 0, without, &planned.error));
    ck_assert_int_eq(planned.error->code, EXIT_MACHINE);
}
END_TEST

START_TEST(expansion_equals_nested_loops)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    const int last = g_rand_int_range(random, 1, 30);
    const int step = g_rand_int_range(random, 1, 5);
    const int most = g_rand_int_range(random, 1, 70);
    const int modulus = g_rand_int_range(random, 3, 6);
    g_autofree char *text = g_strdup_printf(BENCH "axis n = 1 .. %d step %d\ntune t = 1 .. %d times 2\n"
                                                  "where = (n + t) %% %d\nlaunch = k<<<n, t>>>()\n",
                                            last, step, most, modulus);
    g_autoptr(GString) names = g_string_new(NULL);
    for (int n = 1; n <= last; n += step)
        for (int t = 1; t <= most; t *= 2)
            if ((n + t) % modulus != 0)
                g_string_append_printf(names, "%sb default n=%d t=%d", names->len ? " | " : "", n, t);
    g_auto(Planned) planned = plan(text);
    assert_points(planned.run, names->str);
}
END_TEST

START_TEST(a_space_of_a_billion_is_addressed_without_being_listed)
{
    g_auto(Planned) planned =
        try_plan(BENCH "tune a = 1 .. 1000\ntune b = 1 .. 1000000\nlaunch = k<<<a, b>>>()\n", NULL);
    g_autoptr(Pool) pool = pool_new();
    const Space *space = space_new(g_ptr_array_index(planned.suite->benches, 0), choice_new(pool, NULL, NULL), NULL);
    ck_assert_double_eq(space->size, 1e9);
    g_auto(Env) env = {.suite = planned.suite};
    space_select(space, 123456789, &env);
    ck_assert_int_eq(env.values[name_index(env.scope, scope_find(env.scope, "a"))].integer, 124);
    ck_assert_int_eq(env.values[name_index(env.scope, scope_find(env.scope, "b"))].integer, 456790);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_yardstick_suites_have_their_points, 0, 4);
    tcase_add_loop_test(tests, lists_give_canonical_values, 0, G_N_ELEMENTS(lists));
    tcase_add_test(tests, axes_change_slowest_then_variants_then_tunes);
    tcase_add_test(tests, children_share_their_parents_problem);
    tcase_add_test(tests, a_point_has_its_figures);
    tcase_add_loop_test(tests, launch_and_data_key_change_with_meaning_and_not_with_spelling, 0, G_N_ELEMENTS(pairs));
    tcase_add_loop_test(tests, typing_habits_do_not_change_the_plan, 0, G_N_ELEMENTS(habits));
    tcase_add_test(tests, folders_and_files_may_have_any_name);
    tcase_add_test(tests, native_is_the_option_or_the_gpu_and_needs_one_of_them);
    tcase_add_loop_test(tests, expansion_equals_nested_loops, 0, 20);
    tcase_add_test(tests, a_space_of_a_billion_is_addressed_without_being_listed);
}
