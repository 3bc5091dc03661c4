// What the report says in words.
#include "tests/report/scenes.h"

#include "results/report/findings.h"
#include "results/report/limiter.h"

#include <math.h>

// The findings of some runs, which it frees: a line for each.
static char *findings_text(Run **runs, size_t count)
{
    static const char *const labels[] = {"old/a.h5", "old/b.h5", "old/c.h5", "old/d.h5", "old/e.h5", "old/f.h5"};
    Survey *survey = survey_new((const Run *const *)runs, labels, count);
    g_autoptr(GArray) findings = findings_of(survey);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = &g_array_index(findings, Finding, i);
        g_string_append_printf(text, "%s | %s %s\n", finding->topic, finding->claim, finding->detail);
    }
    survey_free(survey);
    for (size_t i = 0; i < count; i++)
        run_free(runs[i]);
    return g_string_free(text, FALSE);
}

#define FINDINGS(...) findings_text((Run *[]){__VA_ARGS__}, G_N_ELEMENTS(((Run *[]){__VA_ARGS__})))

START_TEST(the_winner_and_each_variants_cost_are_said)
{
    g_autofree char *text = FINDINGS(scene_flags());
    assert_contains(text, "relax is fastest with whole block=256: 5.20 us. It ties with lto block=256.");
    assert_contains(text, "debug makes relax 60x slower than whole: 72 registers against 8.\n"
                          "Variants | separable makes relax 6.9x slower than whole: 24 registers against 8.\n"
                          "Variants | lto leaves relax as fast as whole.");
    assert_contains(text,
                    "2 of the 10 points of relax cannot be launched. The first is relax ampere block=128: the code");
}
END_TEST

START_TEST(the_winner_is_that_of_the_longest_problem)
{
    g_autofree char *text = FINDINGS(scene_blocks());
    assert_contains(text, "triad n=64Mi is fastest with whole block=256: 278.9 us. It reaches 2.89 TB/s (86% of peak). "
                          "Limited by memory bandwidth. It ties with whole block=288 and whole block=224.");
    assert_contains(text, "From 4.2x to 60x over 112 points.");
}
END_TEST

START_TEST(a_variant_that_wins_some_and_loses_some_is_not_called_slower)
{
    static const double times_ns[] = {50000, 50000, 49600, 50900};
    Run *run = sample_run();
    for (guint i = 0; i < G_N_ELEMENTS(times_ns); i++)
        sample_time(run, sample_point(run, "cool", i < 2 ? "whole" : "lto", NULL, i % 2 ? "block=512" : "block=128"),
                    times_ns[i], 10, 4);
    g_autofree char *text = FINDINGS(run);
    assert_contains(text, "lto leaves cool about as fast as whole.");
}
END_TEST

START_TEST(a_gate_comes_first_with_its_regressions)
{
    g_autofree char *text = FINDINGS(scene_gate());
    ck_assert(g_str_has_prefix(text, "Gate | The gate failed: 1 failed, 1 missing, 2 slower, 1 faster and 2 same."));
    assert_contains(text, "block=64 is 11.0% slower. From 44.00 us to 48.84 us: registers went from 32 to 40.");
    assert_contains(text, "Failures | chain whole block=512 crashed: an illegal memory access was encountered.");
}
END_TEST

START_TEST(a_history_names_the_commit_of_a_step)
{
    g_autofree char *text = FINDINGS(scene_history(0), scene_history(1), scene_history(2), scene_history(3),
                                     scene_history(4), scene_history(5));
    assert_contains(text, "1 slower and 2 same");
    assert_contains(text, "chain whole block=256 is 19.9% slower. From 41.10 us to 49.28 us: +20.0% at c0ffe03");
}
END_TEST

START_TEST(other_gpus_are_compared_without_a_verdict)
{
    Run *other = sample_run();
    g_array_index(other->devices, Device, 0).name = run_text(other, "NVIDIA H200");
    sample_time(other, sample_point(other, "copy", "default", NULL, NULL), 2310, 10, 6);
    g_autofree char *text = FINDINGS(scene_single(), other);
    assert_contains(text, "b.h5 takes 0.50x the time of a.h5.");
    ck_assert_ptr_null(strstr(text, "History"));
}
END_TEST

START_TEST(a_built_run_says_that_nothing_was_timed)
{
    Run *run = scene_library();
    unmeasure(run);
    g_autofree char *text = FINDINGS(run);
    assert_contains(text, "gemm was compiled but not timed. It uses up to 32 registers, and gemm whole m=4096 tile=8 "
                          "unroll=16 spills 128 B.");
    ck_assert_ptr_null(strstr(text, "Fastest"));
}
END_TEST

START_TEST(doubtful_times_are_pointed_out)
{
    Run *run = scene_single();
    Point *point = g_ptr_array_index(run->points, 0);
    point->checked = CHECKED_NONE;
    point->bytes = 1e9;
    point->disturbance = run_text(run, "power");
    g_autofree char *text = FINDINGS(run);
    assert_contains(text, "Nothing checked the answer of 1 point.");
    assert_contains(text, "more than the memory's peak for 1 point.");
    assert_contains(text, "disturbed 1 point.");
}
END_TEST

static const struct {
    double time_ns, dram, issue, fma, occupancy, spill_bytes, bytes;
    const char *cause, *evidence;
} limits[] = {
    {1e5, 88, 20, NAN, 80, 0, NAN, "memory bandwidth", "dram_utilization is 88%"},
    {1e5, 62, 95, 90, 80, 0, NAN, "arithmetic", "fma_utilization is 90%"},
    {1e5, 10, 85, 20, 80, 0, NAN, "the number of instructions", "issue_utilization is 85%"},
    {1e5, 20, 20, NAN, 12, 0, NAN, "occupancy", "achieved_occupancy is 12%"},
    {1e5, 20, 20, NAN, 80, 0, NAN, "latency", "issue_utilization is 20%"},
    {1500, 2, 5, NAN, 20, 0, NAN, "launch latency", "it is over in 1.50 us"},
    {1e5, 70, 30, NAN, 80, 256, 1e7, "register spills, probably", "spills 256 B at 32 registers"},
    {1e5, 90, 30, NAN, 80, 8, 3e8, "memory bandwidth", "3.00 TB/s (90% of peak)"},
    {1e5, NAN, NAN, NAN, NAN, 0, 3e8, "memory bandwidth", "were not collected"},
    {1e5, NAN, NAN, NAN, NAN, 0, 1e7, NULL, "were not collected"},
};

START_TEST(the_limiter_follows_the_counters_and_cites_them)
{
    g_autoptr(Run) run = sample_run();
    Point *point = sample_point(run, "kernel", "whole", NULL, NULL);
    sample_time(run, point, limits[_i].time_ns, 10, 6);
    sample_metric(run, point, "dram_utilization", "%", limits[_i].dram);
    sample_metric(run, point, "issue_utilization", "%", limits[_i].issue);
    sample_metric(run, point, "fma_utilization", "%", limits[_i].fma);
    sample_metric(run, point, "achieved_occupancy", "%", limits[_i].occupancy);
    point->resources.spill_bytes = limits[_i].spill_bytes;
    point->bytes = limits[_i].bytes;
    g_autoptr(Pool) texts = pool_new();
    const Limiter limiter = limiter_of(&(Entry){.point = point, .run = run}, texts);
    ck_assert_pstr_eq(limiter.cause, limits[_i].cause);
    assert_contains(limiter.evidence, limits[_i].evidence);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_winner_and_each_variants_cost_are_said);
    tcase_add_test(tests, the_winner_is_that_of_the_longest_problem);
    tcase_add_test(tests, a_variant_that_wins_some_and_loses_some_is_not_called_slower);
    tcase_add_test(tests, a_gate_comes_first_with_its_regressions);
    tcase_add_test(tests, a_history_names_the_commit_of_a_step);
    tcase_add_test(tests, other_gpus_are_compared_without_a_verdict);
    tcase_add_test(tests, a_built_run_says_that_nothing_was_timed);
    tcase_add_test(tests, doubtful_times_are_pointed_out);
    tcase_add_loop_test(tests, the_limiter_follows_the_counters_and_cites_them, 0, G_N_ELEMENTS(limits));
}
