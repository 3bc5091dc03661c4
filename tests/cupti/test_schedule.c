// CUPTI's host library knows every chip without a GPU, so names and pass counts are the real ones.
#include "cupti/schedule.h"
#include "cupti/sets.h"
#include "tests/support/support.h"

#include <math.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *const chips[] = {"GH100", "GA100", "AD102", "TU104", "GB100", "GB202"};

static Schedule *schedule_of(const char *chip, const char *const *words)
{
    g_autoptr(GError) error = NULL;
    Schedule *schedule = schedule_new(chip, words, &error);
    assert_no_error(error);
    return schedule;
}

// Rows of ones, for `kernels` kernels. The caller frees them.
static double *ones(const Schedule *schedule, size_t kernels)
{
    double *values = g_new(double, kernels * schedule->counters->len);
    for (size_t i = 0; i < kernels * schedule->counters->len; i++)
        values[i] = 1;
    return values;
}

static void set_counter(const Schedule *schedule, double *values, const char *counter, double first, double second)
{
    guint column = 0;
    ck_assert_msg(g_ptr_array_find_with_equal_func(schedule->counters, counter, g_str_equal, &column), "no %s",
                  counter);
    values[column] = first;
    values[schedule->counters->len + column] = second;
}

// A metric that is left out has no unit and is NAN.
static Metric metric_of(const Schedule *schedule, const double *values, size_t kernels, const char *name)
{
    g_autoptr(GArray) metrics = schedule_metrics(schedule, values, kernels);
    for (guint i = 0; i < metrics->len; i++)
        if (g_str_equal(g_array_index(metrics, Metric, i).name, name))
            return g_array_index(metrics, Metric, i);
    return (Metric){.value = NAN};
}

START_TEST(every_set_resolves_on_every_chip)
{
    const char *chip = chips[_i];
    g_autoptr(Schedule) schedule = schedule_of(chip, WORDS("overview", "memory", "compute", "stalls"));
    g_autofree double *values = ones(schedule, 1);
    for (const MetricSet *set = metric_sets; set->name; set++) {
        for (const MetricFormula *formula = set->metrics; formula->name; formula++) {
            const bool lacking = !formula->numerator ||
                                 (g_str_equal(formula->name, "stall_gmma") && !g_str_equal(chip, "GH100")) ||
                                 (g_str_equal(formula->name, "stall_imc_miss") && g_str_has_prefix(chip, "GB"));
            const Metric metric = metric_of(schedule, values, 1, formula->name);
            ck_assert_msg(isnan(metric.value) == lacking, "%s on %s", formula->name, chip);
        }
    }
}
END_TEST

START_TEST(sets_take_few_passes_on_gh100)
{
    static const struct {
        const char *set;
        size_t most_passes;
    } limits[] = {{"overview", 1}, {"memory", 4}, {"compute", 3}, {"stalls", 6}};
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        g_autoptr(Schedule) schedule = schedule_of("GH100", WORDS(limits[i].set));
        ck_assert_uint_ge(schedule->passes, 1);
        ck_assert_uint_le(schedule->passes, limits[i].most_passes);
    }
}
END_TEST

START_TEST(the_docs_list_every_metric)
{
    g_autofree char *page = read_text("docs/metrics.md");
    for (const MetricSet *set = metric_sets; set->name; set++) {
        for (const MetricFormula *metric = set->metrics; metric->name; metric++) {
            g_autofree char *row =
                g_strdup_printf("| `%s` | %s | %s |", metric->name, metric->unit, metric->explanation);
            assert_contains(page, row);
        }
    }
}
END_TEST

START_TEST(counts_add_and_ratios_are_worked_out_again)
{
    g_autoptr(Schedule) schedule = schedule_of("GH100", WORDS("overview"));
    g_autofree double *values = ones(schedule, 2);
    set_counter(schedule, values, "smsp__inst_executed.sum", 100, 300);
    set_counter(schedule, values, "smsp__thread_inst_executed.sum", 3200, 2400);
    set_counter(schedule, values, "dram__bytes_read.sum", 600, 0);
    set_counter(schedule, values, "dram__bytes_write.sum", 200, 200);
    set_counter(schedule, values, "dram__bytes.sum.peak_sustained_elapsed", 1000, 3000);

    ck_assert_double_eq(metric_of(schedule, values, 1, "dram_utilization").value, 80);
    ck_assert_double_eq(metric_of(schedule, values, 2, "dram_utilization").value, 25);
    ck_assert_double_eq(metric_of(schedule, values, 2, "instructions").value, 400);
    ck_assert_double_eq(metric_of(schedule, values, 2, "active_lanes").value, 14);
    ck_assert_str_eq(metric_of(schedule, values, 2, "dram_read_bytes").unit, "B");
}
END_TEST

START_TEST(what_was_not_counted_is_left_out_and_never_zero)
{
    g_autoptr(Schedule) schedule = schedule_of("GH100", WORDS("overview"));
    g_autofree double *values = ones(schedule, 2);
    set_counter(schedule, values, "l1tex__t_sectors_lookup_hit.sum", 0, 0);
    set_counter(schedule, values, "l1tex__t_sectors_lookup_miss.sum", 0, 0);
    set_counter(schedule, values, "dram__bytes_read.sum", 64, NAN);

    ck_assert_ptr_null(metric_of(schedule, values, 2, "l1_hit_rate").name);
    ck_assert_ptr_null(metric_of(schedule, values, 2, "dram_read_bytes").name);
    ck_assert_ptr_null(metric_of(schedule, values, 0, "instructions").name);
    ck_assert_double_eq(metric_of(schedule, values, 1, "dram_read_bytes").value, 64);
}
END_TEST

START_TEST(fused_and_paired_operations_count_in_full)
{
    // An addition, a multiplication and a fused one; GB100 has each in a paired form too.
    g_autoptr(Schedule) hopper = schedule_of("GH100", WORDS("fp32_flops"));
    g_autoptr(Schedule) blackwell = schedule_of("GB100", WORDS("fp32_flops"));
    g_autofree double *values = ones(blackwell, 1);
    ck_assert_double_eq(metric_of(hopper, values, 1, "fp32_flops").value, 4);
    ck_assert_double_eq(metric_of(blackwell, values, 1, "fp32_flops").value, 12);
}
END_TEST

START_TEST(cupti_metrics_combine_by_their_kind)
{
    const char *sum = "dram__bytes.sum", *rate = "dram__bytes.sum.per_second", *most = "dram__bytes.max";
    const char *ratio = "l1tex__t_sector_hit_rate.pct";
    g_autoptr(Schedule) schedule = schedule_of("GH100", WORDS(sum, rate, most, ratio));
    g_autofree double *values = ones(schedule, 2);
    set_counter(schedule, values, sum, 5, 7);
    set_counter(schedule, values, rate, 100, 500);
    set_counter(schedule, values, ratio, 40, 60);
    set_counter(schedule, values, "gpu__time_duration.sum", 3000, 1000);

    ck_assert_double_eq(metric_of(schedule, values, 2, sum).value, 12);
    ck_assert_double_eq(metric_of(schedule, values, 2, rate).value, 200);
    ck_assert_double_eq(metric_of(schedule, values, 1, rate).value, 100);
    ck_assert_double_eq(metric_of(schedule, values, 1, ratio).value, 40);
    ck_assert_ptr_null(metric_of(schedule, values, 2, ratio).name);
    ck_assert_ptr_null(metric_of(schedule, values, 2, most).name);
    ck_assert_str_eq(metric_of(schedule, values, 1, rate).unit, "byte/second");
}
END_TEST

START_TEST(a_metric_asked_for_twice_comes_once)
{
    g_autoptr(Schedule) schedule = schedule_of("GH100", WORDS("instructions", "instructions", "active_lanes"));
    g_autofree double *values = ones(schedule, 1);
    g_autoptr(GArray) metrics = schedule_metrics(schedule, values, 1);
    ck_assert_uint_eq(metrics->len, 2);
    ck_assert_uint_eq(schedule->counters->len, 2);
}
END_TEST

static const struct {
    const char *chip, *word, *message;
} refusals[] = {
    {"GH100", "dram__bytes_read", "as in 'dram__bytes_read.sum'"},
    {"GH100", "sm__throughput.avg", "as in 'sm__throughput.avg.pct_of_peak_sustained_elapsed'"},
    {"GH100", "l1tex__t_sector_hit_rate.sum", "as in 'l1tex__t_sector_hit_rate.ratio'"},
    {"GH100", "dram__bytes_raed.sum", "did you mean 'dram__bytes_read.sum'?"},
    {"GH100", "zz__zzzzzzzzzzzzzz.sum", "GH100 has no metric"},
    {"GA100", "stall_gmma", "GA100 lacks the counters"},
    {"GH100", "overveiw", "did you mean 'overview'?"},
};

START_TEST(a_name_that_the_chip_lacks_is_bad_input)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(schedule_new(refusals[_i].chip, WORDS("overview", refusals[_i].word), &error));
    ck_assert_int_eq(error->code, EXIT_BAD_INPUT);
    assert_contains(error->message, refusals[_i].message);
}
END_TEST

void add_tests(TCase *tests)
{
    if (!cupti_usable(NULL))
        skip_tests("this toolkit's CUPTI needs a driver");
    tcase_add_loop_test(tests, every_set_resolves_on_every_chip, 0, G_N_ELEMENTS(chips));
    tcase_add_test(tests, sets_take_few_passes_on_gh100);
    tcase_add_test(tests, the_docs_list_every_metric);
    tcase_add_test(tests, counts_add_and_ratios_are_worked_out_again);
    tcase_add_test(tests, what_was_not_counted_is_left_out_and_never_zero);
    tcase_add_test(tests, fused_and_paired_operations_count_in_full);
    tcase_add_test(tests, cupti_metrics_combine_by_their_kind);
    tcase_add_test(tests, a_metric_asked_for_twice_comes_once);
    tcase_add_loop_test(tests, a_name_that_the_chip_lacks_is_bad_input, 0, G_N_ELEMENTS(refusals));
}
