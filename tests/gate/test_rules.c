// What every gate does with failed, missing and new points, and with its options.
#include "tests/gate/twins.h"

#include "results/gate/judge.h"

static void drop_point(Run *run, guint index)
{
    g_ptr_array_remove_index(run->points, index);
}

START_TEST(a_gate_that_compared_nothing_does_not_pass)
{
    g_auto(Twins) twins = twins_timed(1);
    point_at(twins.run, 0)->variant = "renamed";
    ck_assert_int_eq(twins_compare(&twins), EXIT_FAILED);
    twins.options.accepts = WORDS("*");
    ck_assert_int_eq(twins_compare(&twins), EXIT_UNDECIDED);
    assert_verdict(twins.run, 0, "new");
}
END_TEST

START_TEST(a_failed_point_fails_even_if_new_or_accepted)
{
    g_auto(Twins) twins = twins_timed(2);
    twins.options.accepts = WORDS("*");
    sample_fail(twins.run, point_at(twins.run, 1), (Status)_i, "its reason");
    ck_assert_int_eq(twins_compare(&twins), EXIT_FAILED);
    assert_why(twins.run, 1, "its reason");
    drop_point(twins.base, 1);
    ck_assert_int_eq(twins_compare(&twins), EXIT_FAILED);
    assert_verdict(twins.run, 1, "failed");
}
END_TEST

START_TEST(infeasible_on_both_sides_is_left_out_unless_the_whole_bench_is)
{
    g_auto(Twins) twins = twins_timed(3);
    for (guint i = 0; i < 2; i++)
        sample_fail(i ? twins.run : twins.base, point_at(i ? twins.run : twins.base, 0), STATUS_INFEASIBLE, "large");
    ck_assert_int_eq(twins_compare(&twins), EXIT_FAILED);
    assert_verdict(twins.run, 0, "failed");

    point_at(twins.base, 0)->bench = point_at(twins.run, 0)->bench = "b1";
    point_at(twins.base, 0)->variant = point_at(twins.run, 0)->variant = "debug";
    ck_assert_int_eq(twins_compare(&twins), EXIT_PASSED);
    ck_assert_ptr_null(point_at(twins.run, 0)->comparison);
    ck_assert_uint_eq(twins.run->comparisons->len, 2);

    set_time(twins.base, 0, 1e3);
    ck_assert_int_eq(twins_compare(&twins), EXIT_FAILED);
    assert_verdict(twins.run, 0, "failed");
}
END_TEST

START_TEST(the_order_of_points_and_parameters_changes_no_verdict)
{
    g_auto(Twins) twins = {sample_run(), sample_run(), {.threshold = NAN}};
    sample_point(twins.base, "a", "release", "m=1 n=2", NULL);
    sample_point(twins.base, "b", "release", NULL, NULL);
    sample_point(twins.run, "b", "release", NULL, NULL);
    sample_point(twins.run, "a", "release", "n=2 m=1", NULL)->data_key = point_at(twins.base, 0)->data_key;
    forget_gpu(twins.run);
    ck_assert_int_eq(twins_compare(&twins), EXIT_PASSED);
    assert_verdict(twins.run, 1, "same");
}
END_TEST

START_TEST(a_change_cannot_loosen_its_own_threshold)
{
    g_auto(Twins) twins = twins_timed(1);
    set_time(twins.run, 0, 106e3);
    point_at(twins.run, 0)->threshold = 0.1;
    ck_assert_int_eq(twins_compare(&twins), EXIT_FAILED);
    twins.options.threshold = 0.1;
    ck_assert_int_eq(twins_compare(&twins), EXIT_PASSED);
    twins.options.threshold = NAN;
    point_at(twins.base, 0)->threshold = 0.2;
    ck_assert_int_eq(twins_compare(&twins), EXIT_PASSED);
}
END_TEST

START_TEST(points_are_accepted_by_bench_name_and_verdict)
{
    g_auto(Twins) twins = twins_timed(4);
    set_time(twins.run, 1, 120e3);
    point_at(twins.run, 2)->data_key = "other";
    drop_point(twins.run, 3);
    twins.options.accepts = WORDS("missing:b*");
    ck_assert_int_eq(twins_compare(&twins), EXIT_FAILED);
    twins.options.accepts = WORDS("missing:b*", "b1 release n=?");
    ck_assert_int_eq(twins_compare(&twins), EXIT_UNDECIDED);
    twins.options.accepts = WORDS("missing:b*", "slower:b1", "b2", "b0");
    ck_assert_int_eq(twins_compare(&twins), EXIT_PASSED);
    ck_assert_uint_eq(twins.run->notes->len, 1);
    assert_contains((char *)g_ptr_array_index(twins.run->notes, 0), "'--accept b0' accepted nothing");
}
END_TEST

START_TEST(metrics_are_gated_in_their_direction)
{
    static const struct {
        char *rule;
        ExitCode code;
    } rows[] = {
        {"hits:lower", EXIT_FAILED},
        {"hits:higher", EXIT_PASSED},
        {"hits:lower:10%", EXIT_PASSED},
        {"hits:lower:9.5%", EXIT_FAILED},
        {"only_new:lower", EXIT_UNDECIDED},
        {"absent:higher", EXIT_UNDECIDED},
        {"spill_bytes:lower:50%", EXIT_FAILED},
        {"occupancy:higher", EXIT_FAILED},
        {"registers:lower:0%", EXIT_PASSED},
    };
    g_auto(Twins) twins = twins_timed(2);
    share_code(&twins, 1);
    Point *point = point_at(twins.run, 0);
    sample_metric(twins.base, point_at(twins.base, 0), "hits", "", 100);
    sample_metric(twins.run, point, "hits", "", 110);
    sample_metric(twins.run, point, "only_new", "", 1);
    point->resources.spill_bytes = 4;
    point->occupancy = 0.5;
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        twins.options.metrics = WORDS(rows[i].rule);
        ck_assert_msg(twins_compare(&twins) == rows[i].code, "%s", rows[i].rule);
        assert_verdict(twins.run, 1, "same");
    }
}
END_TEST

START_TEST(only_counters_need_collecting)
{
    const GateOptions options = {.metrics = WORDS("registers:lower", "a__b.sum:lower", "a__b.sum:higher:5%")};
    g_auto(GStrv) names = gate_metric_names(&options);
    ck_assert(g_strv_equal((const char **)names, (const char *[]){"a__b.sum", NULL}));
}
END_TEST

START_TEST(malformed_options_are_refused)
{
    const GateOptions rows[] = {
        {.metrics = WORDS("hits")},           {.metrics = WORDS("hits:less")},  {.metrics = WORDS("hits:lower:5")},
        {.metrics = WORDS("hits:lower:-5%")}, {.metrics = WORDS("\xff:lower")}, {.accepts = WORDS("failed:*")},
        {.accepts = WORDS("mising:a")},       {.accepts = WORDS("slower:")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GError) error = NULL;
        ck_assert(!gate_options_check(&rows[i], &error));
        ck_assert_int_eq(error->code, EXIT_BAD_INPUT);
    }
    ck_assert(gate_options_check(&(GateOptions){.accepts = WORDS("scan * op=cub::Sum")}, NULL));
}
END_TEST

START_TEST(why_names_what_changed_but_no_path)
{
    g_auto(Twins) twins = twins_timed(1);
    set_time(twins.run, 0, 150e3);
    Point *base = point_at(twins.base, 0), *point = point_at(twins.run, 0);
    g_array_append_vals(base->build->flags, (Flag[]){{"-DSTEPS=1", NULL}, {"-I", NULL}, {"old", NULL}}, 3);
    g_array_append_vals(point->build->flags, (Flag[]){{"-DSTEPS=2", NULL}, {"-G", NULL}, {"/new/a.h", NULL}}, 3);
    base->build->compiler = "nvcc 12";
    point->build->compiler = "nvcc 13";
    point->launch = "k<<<1, 64>>>()";
    point->resources.registers = 72;
    point->occupancy = 0.25;
    for (guint i = 0; i < 2; i++) {
        sample_metric(twins.run, i ? point : base, "instructions", "", i ? 3e6 : 1e6);
        sample_metric(twins.run, i ? point : base, "dram_read_bytes", "B", i ? 8 << 20 : 4 << 20);
        sample_metric(twins.run, i ? point : base, "dram_write_bytes", "B", i ? 1025 : 1024);
    }
    twins_compare(&twins);
    ck_assert_str_eq(point->comparison->why,
                     "flags added -DSTEPS=2 -G; flags removed -DSTEPS=1; compiler nvcc 12 -> nvcc 13; "
                     "launch b0<<<4096, 256>>>(y) -> k<<<1, 64>>>(); registers 32 -> 72; occupancy 100% -> 25%; "
                     "instructions 1.00 M -> 3.00 M; DRAM reads 4 MiB -> 8 MiB");
}
END_TEST

START_TEST(why_cites_traffic_only_above_its_noise)
{
    static const struct {
        double reads_mib, writes_mib[2];
        const char *why;
    } rows[] = {
        {4, {0.25, 0}, NULL}, {0, {0, 0.75}, NULL}, {512, {4, 12}, NULL}, {4, {0, 4}, "DRAM writes 0 B -> 4 MiB"}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_auto(Twins) twins = twins_timed(1);
        Point *sides[] = {point_at(twins.base, 0), point_at(twins.run, 0)};
        for (guint side = 0; side < 2; side++) {
            sides[side]->build = NULL;
            sample_metric(twins.run, sides[side], "dram_read_bytes", "B", rows[i].reads_mib * (1 << 20));
            sample_metric(twins.run, sides[side], "dram_write_bytes", "B", rows[i].writes_mib[side] * (1 << 20));
        }
        g_autofree char *why = why_changed(sides[0], sides[1], NULL, NULL);
        ck_assert_pstr_eq(why, rows[i].why);
    }
}
END_TEST

START_TEST(no_run_with_a_failed_or_vanished_point_passes)
{
    for (guint32 seed = 0; seed < 300; seed++) {
        g_auto(Twins) twins = {sample_random_run(seed), sample_random_run(seed + seed % 2), {.threshold = NAN}};
        const ExitCode code = twins_compare(&twins);
        if (run_failed(twins.run) || twins.run->points->len < twins.base->points->len)
            ck_assert_int_eq(code, EXIT_FAILED);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_gate_that_compared_nothing_does_not_pass);
    tcase_add_loop_test(tests, a_failed_point_fails_even_if_new_or_accepted, STATUS_INFEASIBLE, STATUS_COUNT);
    tcase_add_test(tests, infeasible_on_both_sides_is_left_out_unless_the_whole_bench_is);
    tcase_add_test(tests, the_order_of_points_and_parameters_changes_no_verdict);
    tcase_add_test(tests, a_change_cannot_loosen_its_own_threshold);
    tcase_add_test(tests, points_are_accepted_by_bench_name_and_verdict);
    tcase_add_test(tests, metrics_are_gated_in_their_direction);
    tcase_add_test(tests, only_counters_need_collecting);
    tcase_add_test(tests, malformed_options_are_refused);
    tcase_add_test(tests, why_names_what_changed_but_no_path);
    tcase_add_test(tests, why_cites_traffic_only_above_its_noise);
    tcase_add_test(tests, no_run_with_a_failed_or_vanished_point_passes);
}
