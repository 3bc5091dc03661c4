#include "tests/suite/planned.h"

#include <math.h>

static Build *give_kernel(const Planned *planned, const char *parameters)
{
    Build *build = run_add_build(planned->run);
    const Kernel kernel = {.signature = "k(its real signature)", .parameters = parameters};
    g_array_append_val(build->kernels, kernel);
    return point_at(planned, 0)->build = build;
}

static const Argument *argument_at(const GArray *arguments, guint index)
{
    ck_assert_uint_lt(index, arguments->len);
    return &g_array_index(arguments, Argument, index);
}

static const struct {
    const char *argument, *parameter;
    uint64_t bits;
    const char *error;
} bindings[] = {
    {"-1", "i4", 0xFFFFFFFF, NULL},
    {"-1", "i8", UINT64_MAX, NULL},
    {"255", "u1", 0xFF, NULL},
    {"1e3", "i2", 1000, NULL},
    {"true", "b1", 1, NULL},
    {"3", "f4", 0x40400000, NULL},
    {"0.1", "f2", 0x2E66, NULL},
    {"0.1", "g2", 0x3DCD, NULL},
    {"0.5f", "f8", 0x3FE0000000000000, NULL},
    {"nullptr", "p8", 0, NULL},
    {"z + 4 - 1", "p8", 48, NULL},
    {"device.sm_count", "u4", 132, NULL},
    {"2Gi", "i4", 0, "argument 1, '2147483648', does not fit"},
    {"2", "b1", 0, "does not fit"},
    {"1e5", "f2", 0, "does not fit"},
    {"-1", "u8", 0, "is negative"},
    {"0.5", "i4", 0, "no whole number"},
    {"0", "p8", 0, "is a number, and the kernel takes a pointer"},
    {"device.sm_count", "p8", 0, "is a number"},
    {"z", "i8", 0, "is a pointer, and the kernel takes a number"},
    {"{1}", "i4", 0, "takes no struct"},
    {"1", "s8", 0, "write its fields in braces"},
    {"1, 2", "i4", 0, "has 2 arguments, and the kernel takes 1"},
    {"1", "i4 i4", 0, "takes 2, counting any that has a default"},
    {"1", "", 0, "has 1 argument, and the kernel takes 0"},
};

START_TEST(arguments_take_the_types_of_the_kernels_parameters)
{
    g_autofree char *text =
        g_strdup_printf(BENCH "in z = float4[8]\nlaunch = k<<<1, 1>>>(%s)\n", bindings[_i].argument);
    g_auto(Planned) planned = plan(text);
    give_kernel(&planned, bindings[_i].parameter);
    const bool passed = plan_check_arguments(planned.suite, planned.run, &planned.error);
    g_autoptr(Job) job = job_at(&planned, 0);
    if (bindings[_i].error) {
        ck_assert(!passed && !job && point_failed(point_at(&planned, 0)));
        assert_contains(planned.error->message, bindings[_i].error);
        assert_contains(planned.error->message, "k(its real signature)");
        assert_contains(point_at(&planned, 0)->reason, "suite.cfg:4:");
    } else {
        assert_no_error(planned.error);
        const Argument *argument = argument_at(g_array_index(job->work.launches, Launch, 0).arguments, 0);
        ck_assert_uint_eq(argument->bits, bindings[_i].bits);
        ck_assert_int_eq(argument->kind, *bindings[_i].argument == 'z' ? ARGUMENT_BUFFER : ARGUMENT_BITS);
    }
}
END_TEST

START_TEST(structs_and_slots_hold_untyped_values)
{
    g_auto(Planned) planned = plan(BENCH "in x = float[8]\nout y = double[8]\nlet h = 0.5\n"
                                         "expect y = x[i] * h * device.sm_count\n"
                                         "launch = k<<<1, 1>>>({-3, {h, y + 2}, nullptr})\n");
    give_kernel(&planned, "s32");
    Build *formulas = point_at(&planned, 0)->formulas = run_add_build(planned.run);
    g_ptr_array_add(formulas->slots, "device_sm_count");
    g_ptr_array_add(formulas->slots, "x");
    g_autoptr(Job) job = job_at(&planned, 0);
    const GArray *fields = argument_at(g_array_index(job->work.launches, Launch, 0).arguments, 0)->fields;
    ck_assert(argument_at(fields, 0)->kind == ARGUMENT_INTEGER && argument_at(fields, 0)->bits == (uint64_t)-3);
    ck_assert(argument_at(fields, 1)->kind == ARGUMENT_DOUBLE && argument_at(fields, 1)->bits == 0x3FE0000000000000);
    ck_assert(argument_at(fields, 2)->buffer == 1 && argument_at(fields, 2)->bits == 16);
    ck_assert_int_eq(argument_at(fields, 3)->kind, ARGUMENT_BITS);
    ck_assert_uint_eq(argument_at(job->formulas.slots, 0)->bits, 132);
    ck_assert_int_eq(argument_at(job->formulas.slots, 1)->kind, ARGUMENT_BUFFER);
}
END_TEST

START_TEST(the_gpu_completes_a_point_or_rules_it_out)
{
    g_auto(Planned) planned = plan(BENCH "tune t = 1, 2\nlet block = t * device.max_threads\nwhere = block <= 1024\n"
                                         "out y = float[device.sm_count]\nlaunch = k<<<1, block>>>(y)\n");
    const Point *fits = point_at(&planned, 0);
    ck_assert(isnan(fits->threads) && isnan(fits->output_bytes));
    g_autoptr(Job) job = job_at(&planned, 0);
    ck_assert(fits->threads == 1024 && fits->output_bytes == 528);
    ck_assert_str_eq(fits->launch, "k<<<1, 1024>>>(y)");
    ck_assert_str_eq(fits->data_key, "out y = float[132]");
    ck_assert_ptr_null(job_at(&planned, 1));
    ck_assert_int_eq(point_at(&planned, 1)->status, STATUS_INFEASIBLE);
    ck_assert_str_eq(point_at(&planned, 1)->reason,
                     "suite.cfg:5: 'where = block <= 1024' fails on this GPU: 2048 <= 1024");
}
END_TEST

START_TEST(a_stored_point_that_the_suite_lacks_fails)
{
    g_auto(Planned) planned = plan(BENCH "axis n = 1, 2\nlaunch = k<<<n, 1>>>()\n");
    point_at(&planned, 0)->variant = "gone";
    g_array_set_size(point_at(&planned, 1)->params, 0);
    for (guint i = 0; i < 2; i++)
        ck_assert(!job_at(&planned, i) && point_failed(point_at(&planned, i)));
}
END_TEST

static const JobBuffer *buffer_of(const Job *job, guint index)
{
    return &g_array_index(job->buffers, JobBuffer, index);
}

START_TEST(defaults_fill_in_what_the_suite_leaves_out)
{
    g_auto(Planned) planned = plan(BENCH LAUNCH "in x = half2[4]\nscratch s = int[4]\nout a = float[1]\n"
                                                "out b = double[1]\ninout c = bfloat16[1]\nout d = int[1]\n");
    g_autoptr(Job) job = job_at(&planned, 0);
    const JobBuffer *x = buffer_of(job, 0);
    ck_assert(x->scalar == SCALAR_HALF && x->lanes == 2 && x->count == 4);
    ck_assert(x->fill.kind == FILL_UNIFORM && x->fill.reals[0] == -1 && x->fill.reals[1] == 1);
    ck_assert_int_eq(buffer_of(job, 1)->fill.kind, FILL_NONE);
    for (guint i = 2; i < job->buffers->len; i++)
        ck_assert(!buffer_of(job, i)->tolerance.stated && !buffer_of(job, i)->tolerance.any);
    const Stopping stopping = job->stopping;
    ck_assert(stopping.precision == 0.005 && !stopping.samples && stopping.max_time_s == 2 && stopping.timeout_s == 10);
    ck_assert(job->metrics->len == 0 && planned.run->seed == 1 && point_at(&planned, 0)->threshold == 0.02);
}
END_TEST

START_TEST(the_innermost_setting_holds)
{
    g_auto(Planned) planned =
        plan("[suite]\ntimeout = 1min\nmax_time = 9s\ntolerance = 0.5, 2\nmetrics = memory\n" BENCH
             "max_time = 250 ms\nout a = float[1]\nout b = float[1]\nout c = float[1]\n"
             "inout d = int[1] uniform(-2, 5)\nexpect sum(a) = 1\ntolerance b = 1e-3\n"
             "[bench b.c]\ntolerance c = any\nsamples = 30\nmetrics = stalls, memory\n" LAUNCH);
    g_autoptr(Job) job = job_at(&planned, 0);
    ck_assert(job->stopping.timeout_s == 60 && job->stopping.max_time_s == 0.25 && job->stopping.samples == 30);
    ck_assert(buffer_of(job, 0)->tolerance.relative == 0.5 && buffer_of(job, 0)->tolerance.absolute == 2);
    ck_assert(buffer_of(job, 0)->expect == EXPECT_SUM && buffer_of(job, 2)->tolerance.any);
    ck_assert(buffer_of(job, 1)->tolerance.relative == 1e-3 && buffer_of(job, 1)->tolerance.absolute == 0);
    ck_assert(buffer_of(job, 1)->tolerance.stated && !buffer_of(job, 3)->tolerance.stated);
    ck_assert(buffer_of(job, 3)->fill.integers[0] == -2 && buffer_of(job, 3)->fill.integers[1] == 5);
    ck_assert_str_eq(g_ptr_array_index(job->metrics, 0), "stalls");
    g_autoptr(GArray) metrics = suite_file_metrics(planned.suite);
    ck_assert_uint_eq(metrics->len, 2);
    ck_assert_str_eq(g_array_index(metrics, Flag, 0).origin, "suite.cfg:5:11");
}
END_TEST

#define HEADER(descr, order, shape) "{'descr': '" descr "', 'fortran_order': " order ", 'shape': " shape ", }  \n"

static const char elements[] = "0123456789abcdef";

static const struct {
    int version; // 0 for a raw file.
    const char *header, *buffer, *error;
} files[] = {
    {0, "", "float[4]", NULL},
    {1, HEADER("<f4", "False", "(2, 2)"), "float[4]", NULL},
    {2, HEADER("<f4", "False", "(4,)"), "float4[1]", NULL},
    {3, HEADER("|u1", "False", "(16,)"), "uint8_t[16]", NULL},
    {0, "", "float[5]", "holds 16 bytes of data, and 'x' has 20"},
    {1, HEADER("<f8", "False", "(2,)"), "float[4]", "holds double, and 'x' is a buffer of float"},
    {1, HEADER(">f4", "False", "(4,)"), "float[4]", "little-endian"},
    {1, HEADER("<f4", "True", "(2, 2)"), "float[4]", "not in C order"},
    {1, HEADER("<f4", "False", "(5,)"), "float[4]", "may be truncated"},
    {1, HEADER("<f4", "False", "(4294967296, 4294967296)"), "float[4]", "header is damaged"},
    {4, HEADER("<f4", "False", "(4,)"), "float[4]", "version 1, 2 or 3"},
};

START_TEST(a_data_file_is_stored_if_it_matches_its_buffer)
{
    const int version = files[_i].version;
    g_autoptr(GString) bytes = g_string_new(NULL);
    const char sizes[] = {(char)version, 0, (char)strlen(files[_i].header), 0, 0, 0};
    if (version > 0)
        g_string_append_len(g_string_append(bytes, "\x93NUMPY"), sizes, version == 1 ? 4 : 6);
    g_string_append(g_string_append(bytes, files[_i].header), elements);
    g_autofree char *data = test_path("x.npy");
    ck_assert(g_file_set_contents(data, bytes->str, (gssize)bytes->len, NULL));
    g_autofree char *text = g_strdup_printf("[bench b]\nin x = %s file(\"x.npy\")\ncall = f(x)\n", files[_i].buffer);
    g_autofree char *path = test_write("suite.cfg", text);
    g_auto(Planned) planned = try_plan_file(path);
    if (files[_i].error) {
        ck_assert_ptr_nonnull(planned.error);
        assert_contains(planned.error->message, files[_i].error);
        return;
    }
    assert_no_error(planned.error);
    ck_assert_int_eq(remove(data), 0);
    g_autoptr(Job) job = job_at(&planned, 0);
    g_autoptr(GBytes) expected = g_bytes_new_static(elements, strlen(elements));
    ck_assert(g_bytes_equal(run_blob(planned.run, buffer_of(job, 0)->fill.blob), expected));
    g_autofree char *digest = g_strndup(buffer_of(job, 0)->fill.blob, 16);
    assert_contains(buffer_of(job, 0)->key, digest);
}
END_TEST

START_TEST(floats_for_a_pointer_to_other_floats_get_a_note)
{
    g_auto(Planned) planned = plan(BENCH "in x = float[8]\nlaunch = k<<<1, 1>>>(x, x + 1, x, x, x)\n");
    Build *build = give_kernel(&planned, "p8 p8 p8 p8 p8");
    g_array_index(build->kernels, Kernel, 0).signature =
        "k<(E)1, 2>(float *, const double *, Pair<int, double> *, double **, double2 *)";
    ck_assert(plan_check_arguments(planned.suite, planned.run, NULL));
    ck_assert_uint_eq(planned.run->notes->len, 1);
    assert_contains((const char *)planned.run->notes->pdata[0], "'x' holds float, and argument 2 of k<");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, floats_for_a_pointer_to_other_floats_get_a_note);
    tcase_add_loop_test(tests, arguments_take_the_types_of_the_kernels_parameters, 0, G_N_ELEMENTS(bindings));
    tcase_add_test(tests, structs_and_slots_hold_untyped_values);
    tcase_add_test(tests, the_gpu_completes_a_point_or_rules_it_out);
    tcase_add_test(tests, a_stored_point_that_the_suite_lacks_fails);
    tcase_add_test(tests, defaults_fill_in_what_the_suite_leaves_out);
    tcase_add_test(tests, the_innermost_setting_holds);
    tcase_add_loop_test(tests, a_data_file_is_stored_if_it_matches_its_buffer, 0, G_N_ELEMENTS(files));
}
