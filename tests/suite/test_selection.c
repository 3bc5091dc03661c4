#include "tests/suite/planned.h"

static const char suite[] = "[variant plain]\n[variant archs]\narch = 80, 90\n"
                            "[bench zip]\nsource = k.cu\nvariants = plain\naxis m, n = (1, 2), (3, 4)\n"
                            "launch = k<<<m, n>>>()\n"
                            "[bench sum]\nsource = k.cu\nlet scale = 0.5\nlet quarter = scale / 2\n"
                            "[bench sum.mine]\ntune block = 32, 64\nlet warps = block / 32\n"
                            "launch = k<<<warps, block>>>(quarter)\n"
                            "[bench sum.lib]\nvariants = plain\ncall = f(quarter)\n";

typedef struct {
    char *bench, *variant, *sets[3];
    const char *outcome; // The points, or a part of the error.
} Example;

static Selection selection_of(const Example *example, char *benches[2], char *variants[2])
{
    benches[0] = example->bench;
    variants[0] = example->variant;
    return (Selection){benches, variants, (GStrv)example->sets};
}

static void assert_outcome(const Planned *planned, const char *outcome)
{
    if (planned->error) {
        assert_contains(planned->error->message, outcome);
        ck_assert_int_eq(planned->error->code, EXIT_BAD_INPUT);
    } else {
        assert_points(planned->run, outcome);
    }
}

// These mean the same for a suite and for a stored run.
static const Example narrowings[] = {
    {"sum", "plain", {NULL}, "sum.mine plain block=32 | sum.mine plain block=64 | sum.lib plain"},
    {"zip,sum.lib", NULL, {"m=3"}, "zip plain m=3 n=4 | sum.lib plain"},
    {"zip", NULL, {"m,n=(1,2)"}, "zip plain m=1 n=2"},
    {NULL, "archs", {"arch=sm_80", "block = 2 * 32"}, "sum.mine archs arch=80 block=64"},
    {"sun", NULL, {NULL}, "--bench: unknown bench 'sun'; did you mean 'sum'?"},
    {NULL, "debug", {NULL}, "--variant: unknown variant 'debug'; there are archs, plain"},
    {NULL, NULL, {"blok=1"}, "unknown parameter 'blok'; did you mean 'block'?"},
    {NULL, NULL, {"block"}, "--set takes NAME=VALUES"},
    {NULL, NULL, {"block=1M"}, "--set:1:7: error: '1M' is not a number"},
    {NULL, NULL, {"block=32", "block=64"}, "'block' twice"},
};

static const Example replacements[] = {
    {"sum.mine", "plain", {"block=96..160 step 64"}, "sum.mine plain block=96 | sum.mine plain block=160"},
    {"zip", NULL, {"m=7,8", "n=9"}, "zip plain m=7 n=9 | zip plain m=8 n=9"},
    {"zip", NULL, {"m,n=(5,6)"}, "zip plain m=5 n=6"},
    {"sum.lib", NULL, {"scale=1,2"}, "sum.lib plain scale=1.0 | sum.lib plain scale=2.0"},
    {"zip", NULL, {"m=7"}, "no row has '7'"},
    {"zip", NULL, {"n,m=(5,6)"}, "in their order"},
    {"zip", NULL, {"block=32"}, "unknown parameter 'block'"},
    {"zip", "archs", {NULL}, "no selected bench is built in a selected variant"},
    {NULL, NULL, {"block=big"}, "takes values such as '32'"},
    {NULL, NULL, {"block=32,32"}, "the value '32' twice"},
    {NULL, NULL, {"warps=2"}, "computes 'warps' from other names"},
};

START_TEST(a_selection_shapes_the_plan)
{
    const int shared = G_N_ELEMENTS(narrowings);
    const Example *example = _i < shared ? &narrowings[_i] : &replacements[_i - shared];
    const Selection selection = selection_of(example, (char *[2]){0}, (char *[2]){0});
    g_auto(Planned) planned = try_plan(suite, &selection);
    assert_outcome(&planned, example->outcome);
}
END_TEST

START_TEST(a_selection_narrows_a_stored_run)
{
    const Selection selection = selection_of(&narrowings[_i], (char *[2]){0}, (char *[2]){0});
    g_auto(Planned) planned = plan(suite);
    plan_narrow(planned.run, &selection, true, &planned.error);
    assert_outcome(&planned, narrowings[_i].outcome);
}
END_TEST

START_TEST(a_let_that_was_set_is_replayed_from_the_point)
{
    g_auto(Planned) planned = try_plan(suite, &(Selection){WORDS("sum.lib"), NULL, WORDS("scale=3")});
    g_autoptr(Job) job = job_at(&planned, 0);
    ck_assert_str_eq(point_at(&planned, 0)->launch, "f(1.5)");
}
END_TEST

START_TEST(only_strict_narrowing_minds_what_matches_nothing)
{
    g_auto(Planned) planned = plan(suite);
    for (guint i = 0; i < planned.run->points->len; i++)
        run_add_comparison(planned.run)->point = point_at(&planned, i);
    const Selection selection = {WORDS("zip", "new"), NULL, WORDS("m=3,5")};
    ck_assert(!plan_narrow(planned.run, &(Selection){.sets = selection.sets}, true, &planned.error));
    assert_contains(planned.error->message, "no stored point has the value '5'");
    ck_assert(plan_narrow(planned.run, &selection, false, NULL));
    assert_points(planned.run, "zip plain m=3 n=4");
    ck_assert_uint_eq(planned.run->comparisons->len, 1);
    ck_assert_ptr_eq(((Comparison *)g_ptr_array_index(planned.run->comparisons, 0))->point, point_at(&planned, 0));
}
END_TEST

START_TEST(a_selection_narrows_the_missing_points_too)
{
    static const char *const names[] = {"zip plain m=1Mi op=-O1 -G", "zip.gone plain m=3", "zip plain",
                                        "zip plain m=2Mi",           "zip other m=3",      "gone plain m=3"};
    g_auto(Planned) planned = plan(suite);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        run_add_comparison(planned.run)->name = names[i];
    const Selection selection = {WORDS("zip"), WORDS("plain"), WORDS("m=3,1048576", "op=\"-O1 -G\"")};
    ck_assert(plan_narrow(planned.run, &selection, false, NULL));
    ck_assert_uint_eq(planned.run->comparisons->len, 3);
    for (guint i = 0; i < 3; i++)
        ck_assert_str_eq(((Comparison *)g_ptr_array_index(planned.run->comparisons, i))->name, names[i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_selection_narrows_the_missing_points_too);
    tcase_add_loop_test(tests, a_selection_shapes_the_plan, 0, G_N_ELEMENTS(narrowings) + G_N_ELEMENTS(replacements));
    tcase_add_loop_test(tests, a_selection_narrows_a_stored_run, 0, G_N_ELEMENTS(narrowings));
    tcase_add_test(tests, a_let_that_was_set_is_replayed_from_the_point);
    tcase_add_test(tests, only_strict_narrowing_minds_what_matches_nothing);
}
