#include "tests/report/scenes.h"

#include "results/report/report.h"

#include <math.h>

static void add_counters(Run *run, Point *point, double dram, double issue, double occupancy)
{
    sample_metric(run, point, "dram_utilization", "%", dram);
    sample_metric(run, point, "achieved_occupancy", "%", occupancy);
    sample_metric(run, point, "issue_utilization", "%", issue);
}

Run *scene_flags(void)
{
    static const struct {
        const char *name;
        double ratio, registers;
    } variants[] = {{"whole", 1, 8}, {"separable", 6.9, 24}, {"lto", 1, 8}, {"debug", 60, 72}, {"ampere", NAN, 8}};
    Run *run = sample_run();
    for (size_t v = 0; v < G_N_ELEMENTS(variants); v++) {
        for (guint block = 128; block <= 256; block *= 2) {
            Point *point = sample_point(run, "relax", variants[v].name, NULL, run_printf(run, "block=%u", block));
            point->resources.registers = variants[v].registers;
            if (isnan(variants[v].ratio))
                sample_fail(run, point, STATUS_INFEASIBLE, "the code is for sm_80, and this GPU is sm_90");
            else
                sample_time(run, point, variants[v].ratio * (block == 128 ? 6000 : 5200), 30, 12);
        }
    }
    return run;
}

static void add_triad(Run *run, bool debug, guint n, guint block)
{
    Point *point = sample_point(run, "triad", debug ? "debug" : "whole", run_printf(run, "n=%u", n),
                                run_printf(run, "block=%u", block));
    point->bytes = 12.0 * n;
    point->flops = 2.0 * n;
    point->output_bytes = 4.0 * n;
    if (debug && block > 896) {
        sample_fail(run, point, STATUS_INFEASIBLE, run_printf(run, "72 registers x %u threads do not fit", block));
        return;
    }
    const double time_ns = 1200 + point->bytes / 2900 * (1 + 0.1 * pow(log2(block / 256.0), 2)) * (debug ? 60 : 1);
    sample_time(run, point, time_ns, time_ns / 200, 20);
    add_counters(run, point, point->bytes / time_ns / 33.5, 20 + block / 64.0, 90 - 1600.0 / block);
}

Run *scene_blocks(void)
{
    Run *run = sample_run();
    for (int debug = 0; debug <= 1; debug++)
        for (guint n = 1 << 14; n <= 1 << 26; n *= 16)
            for (guint block = 32; block <= 1024; block += 32)
                add_triad(run, debug, n, block);
    return run;
}

static void add_gemm(Run *run, guint tile, guint unroll)
{
    Point *point = sample_point(run, "gemm", "whole", "m=4096", run_printf(run, "tile=%u unroll=%u", tile, unroll));
    point->flops = 2 * pow(4096, 3);
    point->bytes = 12 * pow(4096, 2);
    point->resources.spill_bytes = unroll == 16 ? 128 : 0;
    if (tile == 128 && unroll >= 8) {
        sample_fail(run, point, unroll == 8 ? STATUS_WRONG : STATUS_CRASHED, "c[17] is 0.5, and should be 1.25");
        return;
    }
    sample_time(run, point, 3e6 * (1 + 0.12 * pow(log2(tile / 32.0), 2) + 0.08 * pow(log2(unroll / 4.0), 2)), 9e3, 10);
    add_counters(run, point, 5, 80, 45);
    sample_metric(run, point, "stall_wait", "%", 30 - unroll);
    sample_metric(run, point, "stall_barrier", "%", tile / 4.0);
}

Run *scene_library(void)
{
    static const char *const children[] = {"total.atomic", "total.tree", "total.cub"};
    Run *run = sample_run();
    for (guint tile = 8; tile <= 128; tile *= 2)
        for (guint unroll = 1; unroll <= 16; unroll *= 2)
            add_gemm(run, tile, unroll);
    for (guint child = 0; child < G_N_ELEMENTS(children); child++) {
        for (guint n = 1 << 20; n <= 1 << 26; n *= 8) {
            for (guint block = child == 2 ? 1024 : 128; block <= 1024; block *= 2) {
                Point *point = sample_point(run, children[child], "whole", run_printf(run, "n=%u", n),
                                            child == 2 ? NULL : run_printf(run, "block=%u", block));
                point->bytes = 4.0 * n;
                sample_time(run, point, 3000 + point->bytes / (1000 + 800 * child + block / 4.0), 80, 8);
            }
        }
    }
    return run;
}

Run *scene_accuracy(void)
{
    static const struct {
        const char *name;
        double time_ns, error;
    } variants[] = {{"exact", 900e3, 0}, {"fp32", 400e3, 40}, {"tf32", 90e3, 4000}};
    Run *run = sample_run();
    for (guint i = 0; i < 6 * G_N_ELEMENTS(variants); i++) {
        const guint variant = i / 6, n = i / 3 % 2 ? 4096 : 1024, step = i % 3;
        Point *point = sample_point(run, "gemm", variants[variant].name, run_printf(run, "n=%u", n),
                                    run_printf(run, "split=%u", 1U << step));
        const double error = ldexp(variants[variant].error, variant == 1 ? -(int)step : 0);
        sample_time(run, point, variants[variant].time_ns * n / 4096 * (1 + 0.1 * step), 500, 4);
        sample_errors(point, error, error / 8);
        if (variant == 2 && step == 2) {
            point->status = STATUS_WRONG;
            sample_errors(point, 1.7e7, 2e6);
        }
    }
    return run;
}

Run *scene_crowd(void)
{
    Run *run = sample_run();
    for (guint v = 0; v < 12; v++) {
        for (guint block = 64; block <= 1024; block *= 2) {
            const char *variant =
                run_printf(run, "fast_math_with_aggressive_unrolling_and_no_fused_multiply_add_%u", v);
            Point *point = sample_point(run, "chain_of_dependent_multiplications_in_single_precision", variant, NULL,
                                        run_printf(run, "threads_in_a_block=%u", block));
            sample_time(run, point, 4e4 * (1 + 0.15 * ((v + 2) % 12)) + block * (v + 1), 100, 8);
        }
    }
    return run;
}

Run *scene_gate(void)
{
    static const struct {
        Verdict verdict;
        double ratio;
    } changes[] = {{VERDICT_SAME, 1.001}, {VERDICT_SLOWER, 1.052}, {VERDICT_SLOWER, 1.11}, {VERDICT_FASTER, 0.93},
                   {VERDICT_SAME, 0.996}, {VERDICT_FAILED, NAN},   {VERDICT_MISSING, NAN}};
    Run *run = sample_run();
    run->baseline = run_text(run, "base.h5");
    for (guint i = 0; i < G_N_ELEMENTS(changes); i++) {
        const double ratio = changes[i].ratio;
        Comparison *comparison = run_add_comparison(run);
        comparison->name = run_printf(run, "chain whole block=%u", 16U << i);
        comparison->verdict = changes[i].verdict;
        comparison->threshold = 0.02;
        comparison->base_time_ns = 44000;
        comparison->ratio = (Estimate){ratio, ratio - 0.004, ratio + 0.004};
        comparison->why = ratio > 1.1 ? run_text(run, "registers went from 32 to 40") : NULL;
        if (changes[i].verdict == VERDICT_MISSING)
            continue;
        comparison->point = sample_point(run, "chain", "whole", NULL, run_printf(run, "block=%u", 16U << i));
        comparison->point->comparison = comparison;
        if (isnan(ratio))
            sample_fail(run, comparison->point, STATUS_CRASHED, "an illegal memory access was encountered");
        else
            sample_time(run, comparison->point, 44000 * ratio, 60, 20);
    }
    return run;
}

Run *scene_history(guint index)
{
    Run *run = sample_run();
    run->started = run_printf(run, "2026-03-%02uT05:06:07Z", index + 1);
    run->git_commit = run_printf(run, "c0ffe%02u0123456789", index);
    for (guint block = 128; block <= 512; block *= 2) {
        Point *point = sample_point(run, "chain", "whole", NULL, run_printf(run, "block=%u", block));
        const double step = block == 256 && index >= 3 ? 1.2 : 1;
        sample_time(run, point, (40000 + 4 * block + 40 * ((index + block / 128) % 3)) * step, 60, 10);
    }
    return run;
}

static void add_hostile_param(Run *run, Point *point, ParamRole role, guint name, guint value, bool numeric)
{
    const Param param = {run_printf(run, "%u%s", name, HOSTILE),
                         numeric ? run_printf(run, "%u", value) : run_printf(run, "%u%s", value, HOSTILE),
                         numeric ? (double)value : NAN, role};
    g_array_append_val(point->params, param);
}

Run *scene_hostile(void)
{
    Run *run = sample_run();
    const char *text = run_text(run, HOSTILE "\033[31m\001\n");
    Device *device = &g_array_index(run->devices, Device, 0);
    run->name = run->suite_path = run->suite_text = run->command = run->git_commit = run->baseline = text;
    device->name = device->uuid = device->driver = text;
    run_note(run, "%s", text);
    for (guint i = 0; i < 16; i++) {
        Point *point = sample_point(run, HOSTILE, run_printf(run, "%s%u", HOSTILE, i / 8), NULL, NULL);
        add_hostile_param(run, point, PARAM_AXIS, 1, i / 4 % 2, false);
        add_hostile_param(run, point, PARAM_TUNE, 2, i / 2 % 2, true);
        add_hostile_param(run, point, PARAM_TUNE, 3, i % 2, false);
        point->build->commands = point->build->compiler = text;
        point->bytes = point->flops = 1e7;
        sample_time(run, point, 1e4 + 500 * i, 50, 4);
        sample_errors(point, i * i * i, i);
        sample_metric(run, point, HOSTILE, "%", 10 + i);
        sample_metric(run, point, "1" HOSTILE, HOSTILE, i);
        point->disturbance = text;
        if (i >= 14)
            sample_fail(run, point, STATUS_BUILD_FAILED, text);
        Comparison *comparison = point->comparison = run_add_comparison(run);
        comparison->point = point;
        comparison->name = comparison->why = text;
        comparison->ratio.value = 1.01;
    }
    return run;
}

Run *scene_single(void)
{
    Run *run = sample_run();
    sample_time(run, sample_point(run, "copy", "default", NULL, NULL), 4620, 40, 6);
    return run;
}

void unmeasure(Run *run)
{
    for (guint i = 0; i < run->points->len; i++)
        point_reset(g_ptr_array_index(run->points, i));
    g_array_set_size(run->devices, 0);
    g_array_set_size(run->rounds, 0);
}

char *page_of(const Run *const *runs)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    while (runs[labels->len])
        g_ptr_array_add(labels, g_strdup_printf("runs/%c.h5", 'a' + labels->len));
    g_autofree char *path = test_path("report.html");
    g_autoptr(GError) error = NULL;
    report_write(runs, (const char *const *)labels->pdata, labels->len, path, &error);
    assert_no_error(error);
    return read_text(path);
}

guint count_of(const char *text, const char *part)
{
    guint count = 0;
    for (const char *at = strstr(text, part); at; at = strstr(at + 1, part))
        count++;
    return count;
}
