// Which charts a run calls for, and what is in them.
#include "tests/report/scenes.h"

#include "results/report/layout.h"
#include "results/report/sweep.h"
#include "tests/support/points.h"

#include <math.h>

typedef struct {
    Run *runs[8];
    Survey *survey;
    GPtrArray *charts; // The overview's, then each family's.
} View;

static void view_release(View *view)
{
    g_ptr_array_unref(view->charts);
    survey_free(view->survey);
    for (Run **run = view->runs; *run; run++)
        run_free(*run);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(View, view_release)

static void view_open(View *view)
{
    static const char *const labels[] = {"a.h5", "b.h5", "c.h5", "d.h5", "e.h5", "f.h5", "g.h5"};
    size_t count = 0;
    while (view->runs[count])
        count++;
    view->survey = survey_new((const Run *const *)view->runs, labels, count);
    view->charts = charts_of(view->survey, NULL);
    for (guint i = 0; i < view->survey->families->len; i++)
        g_ptr_array_extend_and_steal(view->charts,
                                     charts_of(view->survey, g_ptr_array_index(view->survey->families, i)));
}

#define VIEW(name, ...)                                                                                                \
    g_auto(View) name = {.runs = {__VA_ARGS__}};                                                                       \
    view_open(&(name))

static const Chart *chart_titled(const View *view, const char *title)
{
    for (guint i = 0; i < view->charts->len; i++) {
        const Chart *chart = g_ptr_array_index(view->charts, i);
        if (g_str_equal(chart->title, title))
            return chart;
    }
    ck_abort_msg("no chart '%s'", title);
}

// The first of that form and name, which may be NULL.
static const Series *series_of(const Chart *chart, Form form, const char *name)
{
    for (guint i = 0; i < chart->series->len; i++) {
        const Series *series = g_ptr_array_index(chart->series, i);
        if (series->form == form && g_strcmp0(series->name, name) == 0)
            return series;
    }
    ck_abort_msg("no series '%s' in '%s'", name ? name : "", chart->title);
}

static Mark mark_at(const Series *series, guint index)
{
    ck_assert_uint_lt(index, series->marks->len);
    return g_array_index(series->marks, Mark, index);
}

static void assert_row(const Chart *chart, guint index, const char *label, const char *value)
{
    ck_assert_str_eq(g_array_index(chart->y.ticks, Tick, index).label, label);
    ck_assert_str_eq(g_array_index(chart->y.ticks, Tick, index).value, value);
}

START_TEST(lines_hold_the_times_rates_and_intervals_of_the_run)
{
    VIEW(view, scene_blocks());
    const Series *times = series_of(chart_titled(&view, "triad n=64Mi: time against block"), FORM_LINE, "whole");
    const Series *rates = series_of(chart_titled(&view, "triad n=64Mi: bandwidth against block"), FORM_LINE, "whole");
    ck_assert_uint_eq(times->marks->len, 32);
    for (guint i = 0; i < 32; i++) {
        const Point *point =
            point_named(view.runs[0], say(view.survey->texts, "triad whole n=64Mi block=%u", 32 * (i + 1)));
        ck_assert_double_eq(mark_at(times, i).x.value, 32 * (i + 1));
        ck_assert_double_eq(mark_at(times, i).y.value, point->time_ns.value / 1000);
        ck_assert_double_eq(mark_at(times, i).y.high, point->time_ns.high / 1000);
        ck_assert_double_eq_tol(mark_at(rates, i).y.value, point->bytes / point->time_ns.value, 1e-6);
        ck_assert_double_eq_tol(mark_at(rates, i).y.low, point->bytes / point->time_ns.high, 1e-6);
    }
}
END_TEST

START_TEST(a_failed_point_is_a_marked_gap_above_the_scale)
{
    VIEW(view, scene_blocks());
    const Chart *chart = chart_titled(&view, "triad n=64Mi: bandwidth against block");
    ck_assert_double_nan(mark_at(series_of(chart, FORM_LINE, "debug"), 28).y.value);
    const Series *gaps = series_of(chart, FORM_GAPS, NULL);
    ck_assert_uint_eq(gaps->marks->len, 4);
    ck_assert_double_eq(mark_at(gaps, 0).x.value, 928);
    ck_assert_double_gt(mark_at(gaps, 0).y.value, g_array_index(chart->y.ticks, Tick, chart->y.ticks->len - 1).at);
}
END_TEST

START_TEST(the_time_of_a_wrong_point_is_never_drawn)
{
    Run *run = scene_flags();
    Point *wrong = (Point *)point_named(run, "relax separable block=256");
    wrong->status = STATUS_WRONG;
    wrong->time_ns = exactly(1);
    VIEW(view, run);
    ck_assert_double_nan(
        mark_at(series_of(chart_titled(&view, "relax: time against block"), FORM_LINE, "separable"), 1).y.value);
    assert_row(chart_titled(&view, "relax: time"), 2, "separable", "41.40 us");
}
END_TEST

START_TEST(scaling_is_on_log_scales_with_the_peak_and_the_best_tune)
{
    VIEW(view, scene_blocks());
    const Chart *chart = chart_titled(&view, "triad: bandwidth against n");
    ck_assert(chart->x.log && chart->y.log);
    ck_assert_str_eq(chart->note,
                     "Each at its fastest block. For some points, not every byte reaches memory: outputs fit in L2.");
    ck_assert_double_eq(mark_at(series_of(chart, FORM_GUIDE, "peak, 3.35 TB/s"), 0).y.value, 3350);
    const Point *best = point_named(view.runs[0], "triad whole n=4Mi block=256");
    ck_assert_double_eq_tol(mark_at(series_of(chart, FORM_LINE, "whole"), 2).y.value, best->bytes / best->time_ns.value,
                            1e-6);
}
END_TEST

START_TEST(axes_that_move_together_make_one_line)
{
    Run *run = sample_run();
    for (guint m = 64; m <= 512; m *= 2)
        sample_time(run, sample_point(run, "mul", "whole", run_printf(run, "m=%u k=%u", m, 2 * m), NULL), 100 * m, 1,
                    2);
    VIEW(view, run);
    const Chart *chart = chart_titled(&view, "mul: time against m and k");
    ck_assert_uint_eq(series_of(chart, FORM_LINE, NULL)->marks->len, 4);
    ck_assert_str_eq(chart->x.title, "m, k (m on a log scale)");
    ck_assert_str_eq(g_array_index(chart->x.ticks, Tick, 1).label, "128, 256");
}
END_TEST

START_TEST(problems_run_in_order_from_the_headline)
{
    Run *run = sample_run();
    for (guint i = 0; i < 6; i++)
        sample_time(
            run,
            sample_point(run, "scan", "whole", run_printf(run, "n=%u", 1 + i / 2), i % 2 ? "block=64" : "block=32"),
            5000 + 1000 * i, 1, 2);
    VIEW(view, run);
    for (guint i = 0; i < 3; i++)
        ck_assert_str_eq(((const Chart *)g_ptr_array_index(view.charts, i))->title,
                         say(view.survey->texts, "scan n=%u: time against block", 3 - i));
}
END_TEST

START_TEST(a_line_that_another_covers_is_named)
{
    VIEW(view, scene_flags());
    ck_assert_str_eq(chart_titled(&view, "relax: time against block")->note, "Lines that coincide: whole under lto.");
}
END_TEST

START_TEST(rows_lose_only_whole_parameters_that_all_share)
{
    g_autoptr(Pool) texts = pool_new();
    g_autoptr(Chart) chart = chart_new("rows");
    chart_add_row(chart, "scan whole T=unsigned int n=4", "1");
    chart_add_row(chart, "scan debug T=unsigned char n=4", "2");
    chart_drop_shared(chart, texts);
    assert_row(chart, 0, "whole T=unsigned int", "1");
    assert_row(chart, 1, "debug T=unsigned char", "2");
    ck_assert_str_eq(chart->note, "In every row: scan n=4.");
}
END_TEST

START_TEST(a_long_label_keeps_what_differs_and_shares_a_stripe_with_its_mark)
{
    g_autoptr(Pool) texts = pool_new();
    g_autoptr(Chart) chart = chart_new("rows");
    const char *same = keep(texts, g_strnfill(300, 'x'));
    const char *const names[] = {"é1é", "è2è"};
    for (guint i = 0; i < 2; i++)
        chart_add_row(chart, say(texts, "%s%s%s", same, names[i], same), "1");
    chart->x.title = "time";
    axis_fit(&chart->x, texts, EMPTY_SPAN);
    g_autoptr(Layout) layout = layout_new(chart, false);
    for (guint i = 0; i < 2; i++) {
        const guint first = 2 * i;
        const Label *label = &g_array_index(layout->labels, Label, first);
        const Stripe *row = &g_array_index(layout->stripes, Stripe, first), *head = row + 1;
        const Estimate y = layout_y(layout, &(Series){.form = FORM_BOXES}, (Estimate){-1.0 * i, -0.5 - i, 0.5 - i});
        const double height = layout->bottom - layout->top;
        assert_contains(label->text, names[i]);
        ck_assert(label->place.y > row->top && label->place.y < head->bottom);
        ck_assert_double_eq_tol(layout->bottom - axis_share(&chart->y, y.high) * height, head->bottom, 1e-9);
        ck_assert_double_eq_tol(layout->bottom - axis_share(&chart->y, y.low) * height, row->bottom, 1e-9);
    }
}
END_TEST

START_TEST(variants_are_costed_against_the_first_and_keep_their_colours)
{
    VIEW(view, scene_flags());
    const Chart *cost = chart_titled(&view, "What each variant costs against whole");
    assert_row(cost, 0, "separable", "6.9x");
    assert_row(cost, 2, "debug", "60x");
    assert_row(cost, 3, "ampere", "× infeasible");
    const Series *bar = series_of(cost, FORM_BOXES, NULL);
    ck_assert_double_eq_tol(mark_at(bar, 0).x.high, 6.9, 1e-9);
    const Chart *times = chart_titled(&view, "relax: time against block");
    ck_assert(cost->x.log && times->y.log);
    ck_assert_uint_eq(bar->ink.colour, series_of(times, FORM_LINE, "separable")->ink.colour);
}
END_TEST

START_TEST(two_tunes_make_a_heat_map_and_rivals_without_the_tune_a_level)
{
    VIEW(view, scene_library());
    const Chart *heat = chart_titled(&view, "gemm m=4096: time (us) by tile and unroll");
    const Mark best = mark_at(series_of(heat, FORM_BOXES, "within 2%"), 0);
    ck_assert(best.x.value == 3 && best.y.value == 3);
    ck_assert_str_eq(best.label, "3000");
    ck_assert_uint_eq(series_of(heat, FORM_GAPS, GAP_NAME)->marks->len, 2);
    const Series *level = series_of(chart_titled(&view, "total n=64Mi: time against block"), FORM_GUIDE, "total.cub");
    ck_assert_double_eq(mark_at(level, 0).y.value,
                        point_named(view.runs[0], "total.cub whole n=64Mi")->time_ns.value / 1000);
}
END_TEST

START_TEST(the_roofline_places_a_bench_under_its_roof)
{
    VIEW(view, scene_library());
    const Chart *chart = chart_titled(&view, "Roofline");
    const Mark gemm = mark_at(series_of(chart, FORM_DOTS, "gemm"), 0);
    ck_assert_double_eq_tol(gemm.x.value, 4096 / 6.0, 1e-9);
    ck_assert_double_eq_tol(gemm.y.value, 2 * pow(4096, 3) / 3e6, 1e-6);
    const Mark ridge = mark_at(series_of(chart, FORM_GUIDE, "peak, 3.35 TB/s and 66.9 TFLOP/s"), 1);
    ck_assert_double_eq_tol(ridge.x.value, 66.9 / 3.35, 1e-9);
}
END_TEST

START_TEST(the_gate_chart_has_the_changes_and_the_threshold)
{
    VIEW(view, scene_gate());
    const Chart *chart = chart_titled(&view, "Each point against the baseline");
    assert_row(chart, 0, "block=512", "× failed");
    assert_row(chart, 2, "block=64", "+11.0% slower");
    assert_contains(chart->note, "In every row: chain whole.");
    ck_assert_double_eq_tol(mark_at(series_of(chart, FORM_DOTS, NULL), 0).x.low, 10.6, 1e-9);
    ck_assert_double_eq_tol(mark_at(series_of(chart, FORM_BOXES, "within the threshold"), 0).x.high, 2, 1e-9);
}
END_TEST

START_TEST(files_overlay_and_make_a_history_in_the_order_of_their_starts)
{
    VIEW(view, scene_history(4), scene_history(0), scene_history(1), scene_history(2), scene_history(3));
    const Chart *history = chart_titled(&view, "History");
    const Series *line = series_of(history, FORM_LINE, "chain whole block=256");
    ck_assert_double_eq_tol(mark_at(line, 2).y.value, 0, 0.5);
    ck_assert_double_eq_tol(mark_at(line, 3).y.value, 20, 0.5);
    ck_assert_str_eq(g_array_index(history->x.ticks, Tick, 3).label, "c0ffe03");
    ck_assert_uint_eq(series_of(chart_titled(&view, "chain: time against block"), FORM_LINE, "e.h5")->marks->len, 3);
}
END_TEST

START_TEST(a_built_run_charts_its_registers)
{
    Run *run = scene_flags();
    unmeasure(run);
    VIEW(view, run);
    ck_assert_uint_eq(view.charts->len, 1);
    assert_row(chart_titled(&view, "relax: registers"), 3, "debug", "72");
}
END_TEST

START_TEST(a_long_sweep_is_thinned_around_its_best_and_says_so)
{
    Run *run = sample_run();
    for (guint i = 0; i < 1000; i++)
        sample_time(run, sample_point(run, "scan", "whole", NULL, run_printf(run, "items=%u", i)),
                    i == 333 ? 5000 : 9000, 1, 2);
    VIEW(view, run);
    const Chart *chart = chart_titled(&view, "scan: time against items");
    assert_contains(chart->note, "one in 8 of the 1000 values");
    ck_assert_double_eq(mark_at(series_of(chart, FORM_LINE, NULL), 333 / 8).y.value, 5);
}
END_TEST

static void assert_within_axes(const Chart *chart)
{
    ck_assert_msg(chart->x.low < chart->x.high && chart->y.low < chart->y.high, "%s", chart->title);
    for (guint i = 0; i < chart->series->len; i++) {
        const Series *series = g_ptr_array_index(chart->series, i);
        for (guint m = 0; m < series->marks->len && series->form != FORM_GUIDE; m++) {
            const Mark mark = mark_at(series, m);
            const double x = axis_share(&chart->x, mark.x.value), y = axis_share(&chart->y, mark.y.value);
            ck_assert_msg(isnan(mark.y.value) || (x >= 0 && x <= 1 && y >= 0 && y <= 1), "%s", chart->title);
        }
    }
}

static void assert_labels_apart(const Chart *chart)
{
    g_autoptr(Layout) layout = layout_new(chart, true);
    for (guint i = 0; i < layout->labels->len; i++) {
        const Label *a = &g_array_index(layout->labels, Label, i);
        const double left = a->place.x - text_width(a->text) * (int)a->anchor / 2, right = left + text_width(a->text);
        if (a->upright)
            continue;
        ck_assert_msg(left >= 0 && right <= PICTURE_WIDTH && a->place.y < layout->height, "'%s' sticks out", a->text);
        for (guint j = 0; j < i; j++) {
            const Label *b = &g_array_index(layout->labels, Label, j);
            const double other = b->place.x - text_width(b->text) * (int)b->anchor / 2;
            ck_assert_msg(b->upright || fabs(a->place.y - b->place.y) >= FONT_SIZE || other >= right ||
                              other + text_width(b->text) <= left,
                          "'%s' covers '%s'", a->text, b->text);
        }
    }
}

static Run *(*const scenes[])(void) = {scene_flags, scene_blocks,  scene_library, scene_crowd,
                                       scene_gate,  scene_hostile, scene_single,  scene_accuracy};

START_TEST(marks_lie_within_their_axes_and_labels_apart)
{
    const guint index = (guint)_i;
    VIEW(view, index < G_N_ELEMENTS(scenes) ? scenes[index]() : sample_random_run(index),
         index % 2 ? sample_random_run(index + 1000) : NULL);
    for (guint i = 0; i < view.charts->len; i++) {
        assert_within_axes(g_ptr_array_index(view.charts, i));
        assert_labels_apart(g_ptr_array_index(view.charts, i));
    }
}
END_TEST

START_TEST(errors_are_drawn_against_times_with_zero_below_the_log_scale)
{
    VIEW(view, scene_accuracy());
    const Chart *chart = chart_titled(&view, "gemm n=4096: max error against time");
    const Series *fast = series_of(chart, FORM_DOTS, "tf32"), *exact = series_of(chart, FORM_DOTS, "exact");
    ck_assert_uint_eq(fast->marks->len, 1);
    ck_assert_double_eq(mark_at(fast, 0).x.value, 90);
    ck_assert_double_eq(mark_at(fast, 0).y.value, 4000);
    ck_assert_double_eq(mark_at(series_of(chart, FORM_DOTS, "fp32"), 2).y.value, 10);
    assert_contains(chart->note, "slower ones with a smaller error");

    ck_assert(chart->y.log);
    g_autoptr(Layout) layout = layout_new(chart, true);
    const double zero = layout_y(layout, exact, mark_at(exact, 0).y).value;
    const Estimate strip = mark_at(series_of(chart, FORM_BOXES, NULL), 0).y;
    ck_assert(strip.low < zero && zero < strip.high && strip.high < g_array_index(layout->y_ticks, Tick, 1).at);
    ck_assert_double_eq(g_array_index(layout->y_ticks, Tick, 0).at, zero);
    ck_assert_str_eq(g_array_index(layout->y_ticks, Tick, 0).label, "0");
    assert_contains(chart_describe(chart, view.survey->texts), "exact: 0 to 0");
}
END_TEST

START_TEST(errors_are_charted_for_a_problem_in_which_they_differ)
{
    Run *run = scene_accuracy();
    for (guint i = 0; i < run->points->len; i++) {
        Point *point = g_ptr_array_index(run->points, i);
        point->checked = CHECKED_RIVALS;
        sample_errors(point, point_param(point, "n")->number == 4096 ? 3 + 0.01 * i : floor(i / 6.0), 0);
    }
    VIEW(view, run);
    const Chart *chart = chart_titled(&view, "gemm n=1024: max error against time");
    ck_assert(!chart->y.log && chart->y.low < 0);
    assert_contains(chart->note, "distance from the rivals' answer");

    for (guint i = 0; i < run->points->len; i++)
        sample_errors(g_ptr_array_index(run->points, i), 0, 0);
    g_autoptr(GPtrArray) charts = charts_new();
    chart_error(view.survey, g_ptr_array_index(view.survey->families, 0), charts);
    ck_assert_uint_eq(charts->len, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, lines_hold_the_times_rates_and_intervals_of_the_run);
    tcase_add_test(tests, a_failed_point_is_a_marked_gap_above_the_scale);
    tcase_add_test(tests, the_time_of_a_wrong_point_is_never_drawn);
    tcase_add_test(tests, scaling_is_on_log_scales_with_the_peak_and_the_best_tune);
    tcase_add_test(tests, axes_that_move_together_make_one_line);
    tcase_add_test(tests, problems_run_in_order_from_the_headline);
    tcase_add_test(tests, a_line_that_another_covers_is_named);
    tcase_add_test(tests, rows_lose_only_whole_parameters_that_all_share);
    tcase_add_test(tests, a_long_label_keeps_what_differs_and_shares_a_stripe_with_its_mark);
    tcase_add_test(tests, variants_are_costed_against_the_first_and_keep_their_colours);
    tcase_add_test(tests, two_tunes_make_a_heat_map_and_rivals_without_the_tune_a_level);
    tcase_add_test(tests, the_roofline_places_a_bench_under_its_roof);
    tcase_add_test(tests, the_gate_chart_has_the_changes_and_the_threshold);
    tcase_add_test(tests, files_overlay_and_make_a_history_in_the_order_of_their_starts);
    tcase_add_test(tests, a_built_run_charts_its_registers);
    tcase_add_test(tests, a_long_sweep_is_thinned_around_its_best_and_says_so);
    tcase_add_loop_test(tests, marks_lie_within_their_axes_and_labels_apart, 0, 50);
    tcase_add_test(tests, errors_are_drawn_against_times_with_zero_below_the_log_scale);
    tcase_add_test(tests, errors_are_charted_for_a_problem_in_which_they_differ);
}
