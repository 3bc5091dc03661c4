#include "tests/suite/planned.h"

static void append_words(GString *out, const char *prefix, const GPtrArray *words)
{
    for (guint i = 0; i < words->len; i++)
        g_string_append_printf(out, "%s%s ", prefix, (const char *)g_ptr_array_index(words, i));
}

static void append_definitions(GString *out, const char *prefix, const GArray *definitions)
{
    for (guint i = 0; i < definitions->len; i++)
        g_string_append_printf(out, "%s%s=%s ", prefix, g_array_index(definitions, Definition, i).name,
                               g_array_index(definitions, Definition, i).value);
}

// Holds the sources, and all that they are compiled with, against a line in the manner of a compiler's.
static void assert_inputs(const Recipe *recipe, const char *expected)
{
    g_autoptr(GString) out = g_string_new(NULL);
    append_words(out, "", recipe->sources);
    append_words(out, "-I", recipe->includes);
    append_words(out, "-l", recipe->libraries);
    for (guint i = 0; i < recipe->flags->len; i++)
        g_string_append_printf(out, "[%s] ", g_array_index(recipe->flags, Flag, i).text);
    append_definitions(out, "define:", recipe->defines);
    append_definitions(out, "const:", recipe->constants);
    append_words(out, "symbol:", recipe->symbols);
    ck_assert_str_eq(g_strchomp(out->str), expected);
}

static void assert_bindings(const Recipe *recipe, const char *expected)
{
    g_autoptr(GString) out = g_string_new(NULL);
    for (guint i = 0; i < recipe->bindings->len; i++) {
        const Binding *binding = &g_array_index(recipe->bindings, Binding, i);
        g_string_append_printf(out, "%s %s%s%s; ", binding->type ? binding->type : "using", binding->name,
                               binding->value ? " = " : "", binding->value ? binding->value : "");
    }
    ck_assert_str_eq(g_strchomp(out->str), expected);
}

START_TEST(settings_and_sources_add_up_from_the_outside_in)
{
    g_auto(Planned) planned =
        plan("[suite]\nflags = -O3\nsource = other.cu\nhost_compiler = g++-13\n"
             "[variant v]\nlto = on\nnvcc = tools/nvcc\ntune extra = \"-a -b\", \"\"\nflags = {extra} '-DS=a b'\n" BENCH
             "include = inc\ntune TILE = 16\ndefine TILE = TILE\ndefine SCALE = -0.5f\nsymbol taps = float[3]\n"
             "[bench b.c]\nsource = <cub/cub.cuh>, k.cu\nlibraries = cublas\nconst ROWS = TILE / 2\nflags = "
             "-DT={TILE}\n" LAUNCH);
    g_auto(Recipes) recipes = recipes_at(&planned, 0);
    const Recipe *build = recipes.build;
    assert_inputs(build, "/suites/k.cu <cub/cub.cuh> -I/suites/inc -lcublas [-O3] [-a] [-b] [-DS=a b] [-DT=16] "
                         "define:TILE=16 define:SCALE=(-0.5f) const:ROWS=8 symbol:taps");
    ck_assert_str_eq(g_array_index(build->flags, Flag, 1).origin, "suite.cfg:9");
    ck_assert_str_eq(build->nvcc, "/suites/tools/nvcc");
    ck_assert_str_eq(build->host_compiler, "g++-13");
    ck_assert(build->lto && build->separable && !build->debug);
    g_auto(Recipes) second = recipes_at(&planned, 1);
    ck_assert_uint_eq(second.build->flags->len, 3);
}
END_TEST

START_TEST(template_arguments_are_evaluated_or_passed_on)
{
    g_auto(Planned) planned = plan(BENCH "axis T = bfloat16\ntune op = Add\ntune block = 256\nconst UNROLL = 4\n"
                                         "in x = T[1]\nlaunch = ns::k<T, op, block / 32, log2(block), true, UNROLL, "
                                         "Mode::Fast, WARP * block, Pair<T, Box<int>>><<<1, 1>>>(x, P{1, {x, 2}})\n");
    g_auto(Recipes) recipes = recipes_at(&planned, 0);
    const Entry *entry = &g_array_index(recipes.build->entries, Entry, 0);
    ck_assert_str_eq(entry->kernel,
                     "ns::k<__nv_bfloat16, Add, 8, 8, true, 4, Mode::Fast, WARP * 256, Pair<__nv_bfloat16, Box<int>>>");
    ck_assert_ptr_null(g_ptr_array_index(entry->structs, 0));
    ck_assert_str_eq(g_ptr_array_index(entry->structs, 1), "{$, {$, $}}");
    ck_assert_str_eq(entry->where, "suite.cfg:8:10");
    ck_assert(!recipes.formulas && !recipes.reference);
}
END_TEST

START_TEST(a_call_compiles_in_tunes_and_types_and_takes_the_rest_as_slots)
{
    g_auto(Planned) planned =
        plan(BENCH "axis T = half\naxis n = 8\ntune t = 4\ntune op = Add\nlet u = t * 0.5\nlet m = n * t\n"
                   "define D = t\nin x = T[n]\nsymbol c = float[1]\nsetup = S s(1Ki, \"n # 1Ki\"); s.n = D; // m\n"
                   "[bench b.c]\nsetup = use(c)\ncall = f<T, op>(x, t, u, m, device.sm_count, stream);\n");
    g_auto(Recipes) recipes = recipes_at(&planned, 0);
    ck_assert_int_eq(recipes.build->kind, RECIPE_CALL);
    ck_assert_str_eq(recipes.build->setup, "S s(1024LL, \"n # 1Ki\"); s.n = D; use(c);");
    ck_assert_str_eq(recipes.build->call, "f<T, Add>(x, t, u, m, device_sm_count, stream);");
    assert_bindings(recipes.build, "using T = __half; __half * x; long long t = 4; double u = 2.0; long long m; "
                                   "long long device_sm_count;");
}
END_TEST

START_TEST(formulas_stand_apart_from_the_sources)
{
    g_auto(Planned) planned =
        plan("[variant v]\ndebug = on\n" BENCH
             "flags = -O3\naxis T = float\ntune t = 2\ndefine D = 3\nlet w = device.sm_count / 2.0\n"
             "in x = int[4] each(i % D)\ninout y = T[t]\n" LAUNCH
             "expect sum(y) = sum(j, t, expf(y[j]) * T(x[0])) + [&] { float q = w; return q; }()\n");
    g_auto(Recipes) recipes = recipes_at(&planned, 0);
    assert_inputs(recipes.formulas, "");
    assert_bindings(recipes.formulas, "long long D; long long t; float * y; using T = float; int * x; double w;");
    ck_assert(!recipes.formulas->debug && recipes.formulas->formulas->len == 2);
    const Formula *each = &g_array_index(recipes.formulas->formulas, Formula, 0);
    const Formula *sum = &g_array_index(recipes.formulas->formulas, Formula, 1);
    ck_assert(each->kind == FORMULA_EACH && !each->is_float && sum->kind == FORMULA_EXPECT_SUM && sum->is_float);
    ck_assert_str_eq(each->code, "i % D");
}
END_TEST

START_TEST(a_formula_that_names_something_of_the_sources_gets_them)
{
    g_auto(Planned) planned =
        plan(BENCH "flags = -O3 --use_fast_math\ndefine D = 3\nout y = float[1]\n" LAUNCH "expect y = helper(D)\n");
    g_auto(Recipes) recipes = recipes_at(&planned, 0);
    assert_inputs(recipes.formulas, "/suites/k.cu [-O3] define:D=3");
    assert_bindings(recipes.formulas, "");
}
END_TEST

START_TEST(a_reference_has_no_variant_and_no_loose_arithmetic)
{
    g_auto(Planned) planned = plan(
        "[variant v]\ndebug = on\narch = 80\nnvcc = old\nflags = -DV\n" BENCH
        "flags = -DB -use_fast_math --ftz true -prec-div=false -G -maxrregcount=32 -Xcompiler -Ofast,-fopenmp -Xptxas "
        "--fmad=true\nreference = slow<<<1, 1>>>()\n[bench b.c]\nsource = c.cu\ndefine C = 1\n" LAUNCH);
    g_auto(Recipes) recipes = recipes_at(&planned, 0);
    const Recipe *reference = recipes.reference;
    assert_inputs(reference, "/suites/k.cu [-DB] [-Xcompiler] [-fopenmp]");
    ck_assert(reference->kind == RECIPE_LAUNCH && !reference->debug && !reference->separable && !reference->nvcc);
    ck_assert(reference->arch.cc == 90 && recipes.build->arch.cc == 80);
}
END_TEST

START_TEST(a_reference_without_sources_takes_the_childs)
{
    g_auto(Planned) planned = plan("[suite]\nseparable = on\n[bench b]\nout y = int[1]\nreference = host f(y)\n"
                                   "[bench b.c]\nsource = c.cu\n" LAUNCH);
    g_auto(Recipes) recipes = recipes_at(&planned, 0);
    assert_inputs(recipes.reference, "/suites/c.cu");
    ck_assert_int_eq(recipes.reference->kind, RECIPE_HOST);
    ck_assert_str_eq(recipes.reference->call, "f(y);");
    ck_assert_msg(recipes.reference->separable, "sources that are never built whole stay separable");
}
END_TEST

START_TEST(a_reference_call_sees_the_setup_of_its_own_section)
{
    g_auto(Planned) planned = plan(BENCH "setup = H h\nreference = a<<<1, 1>>>(); f(h)\n"
                                         "[bench b.c]\nsetup = G g\ncall = f(g)\n");
    g_auto(Recipes) recipes = recipes_at(&planned, 0);
    ck_assert_int_eq(recipes.reference->kind, RECIPE_CALL);
    ck_assert_str_eq(recipes.reference->setup, "H h;");
    ck_assert_str_eq(recipes.build->setup, "H h; G g;");
}
END_TEST

START_TEST(a_child_can_be_the_reference_of_its_siblings)
{
    g_auto(Planned) planned = plan("[bench b]\naxis n = 64, 128\nreference = naive\n"
                                   "[bench b.fast]\nsource = fast.cu\ntune t = 7\nlaunch = fast<<<n, t>>>()\n"
                                   "[bench b.naive]\nsource = naive.cu\ntune t = 32, 64\nlet g = n / t\n"
                                   "launch = naive<t><<<g, t>>>()\n");
    g_auto(Recipes) recipes = recipes_at(&planned, 1);
    assert_inputs(recipes.reference, "/suites/naive.cu");
    ck_assert_str_eq(g_array_index(recipes.reference->entries, Entry, 0).kernel, "naive<32>");
    g_autoptr(Job) job = job_at(&planned, 1);
    ck_assert_int_eq(g_array_index(job->reference.launches, Launch, 0).grid[0], 4);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, settings_and_sources_add_up_from_the_outside_in);
    tcase_add_test(tests, template_arguments_are_evaluated_or_passed_on);
    tcase_add_test(tests, a_call_compiles_in_tunes_and_types_and_takes_the_rest_as_slots);
    tcase_add_test(tests, formulas_stand_apart_from_the_sources);
    tcase_add_test(tests, a_formula_that_names_something_of_the_sources_gets_them);
    tcase_add_test(tests, a_reference_has_no_variant_and_no_loose_arithmetic);
    tcase_add_test(tests, a_reference_without_sources_takes_the_childs);
    tcase_add_test(tests, a_reference_call_sees_the_setup_of_its_own_section);
    tcase_add_test(tests, a_child_can_be_the_reference_of_its_siblings);
}
