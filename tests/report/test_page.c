// The page, as gnuplot fills it.
#include "tests/report/scenes.h"

#include "results/escape.h"
#include "results/report/gnuplot.h"

#include <math.h>

START_TEST(charts_are_inline_with_their_own_ids_and_descriptions)
{
    g_autoptr(Run) run = scene_flags();
    g_autofree char *page = PAGE(run);
    ck_assert_uint_eq(count_of(page, "<svg viewBox="), 5);
    ck_assert_uint_eq(count_of(page, "role=\"img\" aria-label="), 5);
    assert_contains(page, "separable: 6.9x, lto: 1.00x, debug: 60x");
    ck_assert(strstr(page, "class=\"findings\"") < strstr(page, "<svg"));

    g_autoptr(GPtrArray) ids = captures_of(page, " id=\"([^\"]*)\"");
    g_autoptr(GPtrArray) links = captures_of(page, "(?:href|src)=\"(?!data:,)([^\"]*)\"");
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < ids->len; i++)
        ck_assert_msg(g_hash_table_add(known, g_ptr_array_index(ids, i)), "two of '%s'",
                      (char *)g_ptr_array_index(ids, i));
    for (guint i = 0; i < links->len; i++) {
        const char *link = g_ptr_array_index(links, i);
        ck_assert_msg(link[0] == '#' && g_hash_table_contains(known, link + 1), "'%s' leads nowhere", link);
    }
}
END_TEST

// Reads the picture as a person would: a mark's height, between two labelled ticks.
START_TEST(marks_are_drawn_where_the_ticks_say)
{
    static const double times_us[] = {12, 47, 33};
    g_autoptr(Run) run = sample_run();
    for (guint i = 0; i < G_N_ELEMENTS(times_us); i++)
        sample_time(run, sample_point(run, "copy", "whole", NULL, run_printf(run, "block=%u", 100 * (i + 1))),
                    1000 * times_us[i], 10, 0);
    g_autofree char *page = PAGE(run);
    g_autoptr(GPtrArray) heights = captures_of(page, "gpPt6\" transform=\"translate\\([0-9.]+,([0-9.]+)");
    g_autoptr(GPtrArray) ticks =
        captures_of(page, "<g transform=\"translate\\([0-9.]+,([0-9.]+)[^>]*><text>(?:<tspan[^>]*>)?[24]0<");
    ck_assert_uint_eq(heights->len, 3);
    ck_assert_uint_eq(ticks->len, 2);
    // A label's place is its baseline, a third of the font's size below its tick.
    const double at_20 = g_ascii_strtod(g_ptr_array_index(ticks, 0), NULL) - 3.9;
    const double at_40 = g_ascii_strtod(g_ptr_array_index(ticks, 1), NULL) - 3.9;
    for (guint i = 0; i < heights->len; i++) {
        const double height = g_ascii_strtod(g_ptr_array_index(heights, i), NULL);
        ck_assert_double_eq_tol(20 + 20 * (height - at_20) / (at_40 - at_20), times_us[i], 0.2);
    }
}
END_TEST

START_TEST(hostile_text_stays_text_in_the_page)
{
    g_autoptr(Run) run = scene_hostile();
    g_autofree char *page = PAGE(run, run);
    g_autofree char *escaped = escape_markup(HOSTILE);
    ck_assert_uint_gt(count_of(page, escaped), 100);
    ck_assert_uint_eq(count_of(page, "<script"), 1);
    ck_assert_uint_eq(count_of(page, "\033"), 0);
    ck_assert(g_utf8_validate(page, -1, NULL));
}
END_TEST

static const char *const awkward[] = {"`echo ran`", "a\"1'b", "\\n\\0421\\", "a_b^c@d{e}", "100%s %d", "<b>&amp;",
                                      "&#x41;",     "]]>",    "\\U+221E",    "$x; #y",     "é行"};

START_TEST(gnuplot_draws_awkward_text_as_it_is)
{
    const char *text = awkward[_i];
    g_autoptr(GPtrArray) charts = charts_new();
    Chart *chart = chart_new(text);
    g_ptr_array_add(charts, chart);
    chart->x = (Axis){.title = text, .low = 0, .high = 2, .ticks = chart->x.ticks};
    axis_add_tick(&chart->x, 1, text);
    series_add(chart_add_series(chart, text, FORM_DOTS, ink_at(0)),
               (Mark){exactly(1), exactly(chart_add_row(chart, text, text)), NULL});
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) pictures = gnuplot_draw(charts, PICTURE_SVG, &error);
    assert_no_error(error);

    // The terminal escapes these two alone.
    g_autoptr(GString) svg = g_string_new(g_bytes_get_data(g_ptr_array_index(pictures, 0), NULL));
    ck_assert_ptr_null(strstr(svg->str, "]]>"));
    ck_assert_ptr_null(strstr(svg->str, "&#"));
    g_string_replace(svg, "\u2060", "", 0);
    g_string_replace(svg, "&lt;", "<", 0);
    g_string_replace(svg, "&amp;", "&", 0);
    g_autofree char *whole = g_strdup_printf(">%s</", text);
    ck_assert_msg(count_of(svg->str, whole) == 6, "%u of '%s'", count_of(svg->str, whole), text);
}
END_TEST

START_TEST(failures_and_provenance_are_listed)
{
    g_autoptr(Run) run = scene_library();
    g_autofree char *page = PAGE(run);
    assert_contains(
        page, "<span>gemm whole m=4096 tile=128 unroll=16</span>\n</p><pre>c[17] is 0.5, and should be 1.25</pre>");
    assert_contains(page, "<pre>nvcc -cubin -arch=sm_90 gemm.cu</pre>");
    assert_contains(page, "NVIDIA H100 80GB HBM3: sm_90, 132 SMs");
    assert_contains(page, "<dd>cubench run sample.cfg</dd>");
}
END_TEST

START_TEST(times_of_zero_or_less_are_drawn)
{
    g_autoptr(Run) run = sample_run();
    for (int i = 0; i < 6; i++) {
        Point *point =
            sample_point(run, "empty", i < 3 ? "whole" : "debug", NULL, run_printf(run, "block=%d", 32 << i % 3));
        point->bytes = point->flops = 1;
        sample_time(run, point, i == 5 ? 9e4 : 20 * (i - 1), 50, 4);
    }
    g_autofree char *page = PAGE(run);
    assert_contains(page, "empty: time against block");
}
END_TEST

START_TEST(any_record_makes_a_page)
{
    g_autoptr(Run) first = sample_random_run((guint32)_i);
    g_autoptr(Run) second = _i % 2 ? sample_random_run((guint32)_i + 500) : NULL;
    g_autofree char *page = PAGE(first, second);
    ck_assert(g_str_has_suffix(page, "</html>\n"));
    ck_assert_uint_eq(count_of(page, "<b>"), 0);
    ck_assert_uint_eq(count_of(page, "<details"), count_of(page, "</details>"));
    ck_assert_msg(!g_regex_match_simple("\\b(nan|inf)\\b|\\(null\\)", page, G_REGEX_RAW, 0), "an unknown value shows");
}
END_TEST

START_TEST(a_huge_run_makes_a_bounded_page_that_says_so)
{
    g_autoptr(Run) run = sample_sweep(16000, 2);
    g_autofree char *page = PAGE(run);
    ck_assert_uint_lt(strlen(page), 10000000);
    assert_contains(page, " of 16000 points: the fastest of each problem.");
}
END_TEST

START_TEST(many_benches_share_the_charts)
{
    g_autoptr(Run) run = sample_run();
    for (guint i = 0; i < 120; i++)
        sample_time(run, sample_point(run, run_printf(run, "kernel%u", i), "whole", NULL, NULL), 9000, 10, 2);
    g_autofree char *page = PAGE(run);
    ck_assert_uint_le(count_of(page, "<svg"), 130);
    assert_contains(page, "<strong>kernel99: time</strong>");
    assert_contains(page, "Left out for size: 1 chart.");
    assert_contains(page, "Only the first 100 of 120 benches");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, charts_are_inline_with_their_own_ids_and_descriptions);
    tcase_add_test(tests, marks_are_drawn_where_the_ticks_say);
    tcase_add_test(tests, hostile_text_stays_text_in_the_page);
    tcase_add_loop_test(tests, gnuplot_draws_awkward_text_as_it_is, 0, G_N_ELEMENTS(awkward));
    tcase_add_test(tests, failures_and_provenance_are_listed);
    tcase_add_test(tests, times_of_zero_or_less_are_drawn);
    tcase_add_loop_test(tests, any_record_makes_a_page, 0, 16);
    tcase_add_test(tests, a_huge_run_makes_a_bounded_page_that_says_so);
    tcase_add_test(tests, many_benches_share_the_charts);
}
