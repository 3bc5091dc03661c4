// `show --sass` with the real disassembler.
#include "bench/cli/steps/tools.h"
#include "tests/support/support.h"

static Outcome sass_of(const char *suite)
{
    g_free(test_write("a.cu", "__device__ __noinline__ float callee(float x) { return sqrtf(x); }\n"
                              "__global__ void wanted(float *y) { *y = callee(*y); }\n"
                              "__global__ void other(float *y) { *y = 1; }\n"));
    g_free(test_write("suite.cfg", suite));
    g_auto(Outcome) built = CUBENCH("build", "--arch", "90");
    assert_exit(built, 0);
    return CUBENCH("show", "--sass");
}

START_TEST(each_build_shows_its_own_kernels_and_their_callees_once)
{
    g_auto(Outcome) shown = sass_of("[variant linked]\nseparable = on\n[bench b]\nsource = a.cu\ntune block = 1, 2, 3\n"
                                    "inout y = float[1]\nlaunch = wanted<<<1, block>>>(y)\n");
    assert_exit(shown, 0);
    assert_contains(shown.out, "// b linked block=1, and 2 more with this code\n");
    assert_contains(shown.out, "\n_Z6calleef:");
    assert_contains(shown.out, "MUFU");
    ck_assert_ptr_nonnull(strstr(shown.out, "\n_Z6wantedPf:"));
    ck_assert_ptr_eq(strstr(shown.out, "\n_Z6wantedPf:"), g_strrstr(shown.out, "\n_Z6wantedPf:"));
    ck_assert_ptr_null(strstr(shown.out, "\n_Z5otherPf:"));
}
END_TEST

START_TEST(a_calls_code_is_found_in_its_shared_object)
{
    g_auto(Outcome) shown =
        sass_of("[bench b]\nsource = a.cu\ninout y = float[1]\ncall = wanted<<<1, 1, 0, stream>>>(y)\n");
    assert_exit(shown, 0);
    assert_contains(shown.out, "Function : _Z6wantedPf");
    assert_contains(shown.out, "MUFU");
}
END_TEST

void add_tests(TCase *tests)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *nvdisasm = tool_find(TOOL_NVDISASM, &error);
    g_autofree char *cuobjdump = nvdisasm ? tool_find(TOOL_CUOBJDUMP, &error) : NULL;
    if (!cuobjdump)
        skip_tests(error->message);
    tcase_add_test(tests, each_build_shows_its_own_kernels_and_their_callees_once);
    tcase_add_test(tests, a_calls_code_is_found_in_its_shared_object);
}
