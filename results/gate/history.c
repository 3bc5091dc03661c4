#include "results/gate/history.h"

#include "results/gate/judge.h"
#include "results/stats.h"
#include "results/summary.h"

#include <math.h>

// Fewer differences say nothing of their own spread.
enum { LEAST_DIFFERENCES = 5 };

// The search for one trend's steps, among its readings that nothing disturbed.
typedef struct {
    GArray *readings; // guint: indices in the trend's.
    GArray *sums;     // double: of the first 0, 1, ... of their log times.
    GArray *cuts;     // guint: indices in `readings` at which a level starts, in order.
    double bar;       // What the score of a step must exceed.
    double least;     // The smallest step, as a log ratio.
} Search;

static void search_release(Search *search)
{
    g_array_unref(search->readings);
    g_array_unref(search->sums);
    g_array_unref(search->cuts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_release)

static Side side_of(const History *history, const Trend *trend, guint index)
{
    const Reading *reading = &g_array_index(trend->readings, Reading, index);
    return (Side){g_ptr_array_index(history->runs, reading->run), reading->point};
}

static double time_of(const Point *point)
{
    return fmax(point->time_ns.value, LEAST_CHANGE_NS);
}

static double level(const Search *search, guint first, guint end)
{
    return (g_array_index(search->sums, double, end) - g_array_index(search->sums, double, first)) / (end - first);
}

static guint level_end(const Search *search, guint index)
{
    return index < search->cuts->len ? g_array_index(search->cuts, guint, index) : search->readings->len;
}

// The standard deviation of one reading, from the median of the differences between neighbours, which steps leave
// alone.
static double scatter(const Search *search)
{
    if (search->readings->len <= LEAST_DIFFERENCES)
        return 0;
    const guint count = search->readings->len - 1;
    g_autofree double *differences = g_new(double, count);
    for (guint i = 0; i < count; i++)
        differences[i] = level(search, i + 1, i + 2) - level(search, i, i + 1);
    const double slope = median_of(differences, count);
    for (guint i = 0; i < count; i++)
        differences[i] = fabs(differences[i] - slope);
    const double normal_quartile = 0.6745;
    return median_of(differences, count) / (normal_quartile * G_SQRT2);
}

// Binary segmentation: cuts where the levels on either side differ most surely, and goes on in both parts.
static void find_cuts(Search *search, guint first, guint end)
{
    guint cut = 0;
    double best = search->bar;
    for (guint i = first + 1; i < end; i++) {
        const double step = fabs(level(search, i, end) - level(search, first, i));
        const double score = step / sqrt(1.0 / (i - first) + 1.0 / (end - i));
        if (score > best && step > search->least) {
            best = score;
            cut = i;
        }
    }
    if (!cut)
        return;
    find_cuts(search, first, cut);
    g_array_append_val(search->cuts, cut);
    find_cuts(search, cut, end);
}

// A steady slope gets cut too, though no one run is to blame for it. A straight line then fits better than the levels.
static bool is_slope(const Search *search, double noise)
{
    const guint count = search->readings->len;
    const double mean = level(search, 0, count);
    double products = 0, squares = 0, by_levels = 0;
    for (guint i = 0; i < count; i++) {
        const double place = i - (count - 1) / 2.0;
        products += place * (level(search, i, i + 1) - mean);
        squares += place * place;
    }
    for (guint i = 0, first = 0; i <= search->cuts->len; i++) {
        const guint end = level_end(search, i);
        by_levels += (end - first) * pow(level(search, first, end) - mean, 2);
        first = end;
    }
    return products * products / squares > by_levels + noise * noise;
}

static Search search_trend(const History *history, const Trend *trend, double risk)
{
    Search search = {.readings = g_array_new(FALSE, FALSE, sizeof(guint)),
                     .sums = g_array_new(FALSE, FALSE, sizeof(double)),
                     .cuts = g_array_new(FALSE, FALSE, sizeof(guint))};
    const Side first = side_of(history, trend, 0);
    bool same_gpu = true;
    double sum = 0;
    g_array_append_val(search.sums, sum);
    for (guint i = 0; i < trend->readings->len; i++) {
        const Side side = side_of(history, trend, i);
        if (side.point->disturbance)
            continue;
        same_gpu = same_gpu && sides_share_gpu(first, side);
        sum += log(time_of(side.point));
        g_array_append_val(search.readings, i);
        g_array_append_val(search.sums, sum);
    }
    // The drift between two runs is taken for one run's, which leaves room for the SM clock's wander.
    const double noise = fmax(stored_drift(same_gpu, time_of(first.point)), scatter(&search));
    search.bar = noise * student_quantile(risk / 2 / trend->readings->len, INFINITY);
    search.least = log1p(least_change(stored_drift(same_gpu, INFINITY), time_of(first.point)));
    find_cuts(&search, 0, search.readings->len);
    if (search.cuts->len && is_slope(&search, noise))
        g_array_set_size(search.cuts, 0);
    return search;
}

static char *why_shifted(Side before, Side after)
{
    const char *mismatch = pair_mismatch(before.point, after.point);
    if (mismatch)
        return g_strdup("other data or cache");
    char *why = why_changed(before.point, after.point, point_device(before.run, before.point),
                            point_device(after.run, after.point));
    return why ? why : sides_share_gpu(before, after) ? NULL : g_strdup("another GPU");
}

static void find_shifts(const History *history, Trend *trend, double risk)
{
    g_auto(Search) search = search_trend(history, trend, risk);
    const guint count = search.readings->len;
    const guint *indices = (const guint *)search.readings->data;
    double previous_ns = NAN;
    for (guint i = 0, first = 0; i <= search.cuts->len && count; i++) {
        const guint end = level_end(&search, i);
        const double level_ns = exp(level(&search, first, end));
        for (guint j = first ? indices[first] : 0; j < (end < count ? indices[end] : trend->readings->len); j++)
            g_array_index(trend->readings, Reading, j).level_ns = level_ns;
        if (first) {
            const Shift shift = {
                indices[first], level_ns / previous_ns,
                why_shifted(side_of(history, trend, indices[first - 1]), side_of(history, trend, indices[first]))};
            g_array_append_val(trend->shifts, shift);
        }
        previous_ns = level_ns;
        first = end;
    }
}

static void judge_trend(const History *history, Trend *trend, double threshold, double risk)
{
    const Side first = side_of(history, trend, 0), last = side_of(history, trend, trend->readings->len - 1);
    const Judgement judgement =
        judge_stored(first, last, pair_threshold(first.point, last.point, threshold), risk, true);
    g_free(judgement.why);
    trend->verdict = judgement.verdict;
    trend->ratio = time_of(last.point) / time_of(first.point);
    find_shifts(history, trend, risk);
}

static void shift_release(Shift *shift)
{
    g_free(shift->why);
}

static Trend *trend_new(const Point *point, const char *gpu)
{
    Trend *trend = g_new(Trend, 1);
    *trend = (Trend){
        .name = point_name(point),
        .gpu = gpu,
        .readings = g_array_new(FALSE, FALSE, sizeof(Reading)),
        .shifts = g_array_new(FALSE, FALSE, sizeof(Shift)),
        .ratio = NAN,
        .verdict = VERDICT_NEW,
    };
    g_array_set_clear_func(trend->shifts, (GDestroyNotify)shift_release);
    return trend;
}

static void trend_free(Trend *trend)
{
    g_free(trend->name);
    g_array_unref(trend->readings);
    g_array_unref(trend->shifts);
    g_free(trend);
}

static void add_readings(History *history, guint index, GHashTable *by_key)
{
    const Run *run = g_ptr_array_index(history->runs, index);
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        const Device *device = point_device(run, point);
        if (!device || !point_has_time(point))
            continue;
        const char *gpu = device->name ? device->name : "unknown GPU";
        g_autofree char *name = point_key(point);
        g_autofree char *key = g_strconcat(gpu, "\n", name, NULL);
        Trend *trend = g_hash_table_lookup(by_key, key);
        if (!trend) {
            trend = trend_new(point, gpu);
            g_ptr_array_add(history->trends, trend);
            g_hash_table_insert(by_key, g_steal_pointer(&key), trend);
        }
        const Reading reading = {index, point, point->time_ns.value};
        g_array_append_val(trend->readings, reading);
    }
}

static gint earlier_first(gconstpointer a, gconstpointer b)
{
    return g_strcmp0((*(Run *const *)a)->started, (*(Run *const *)b)->started);
}

History *history_new(const GPtrArray *runs, double threshold)
{
    History *history = g_new(History, 1);
    *history = (History){g_ptr_array_new(), g_ptr_array_new_with_free_func((GDestroyNotify)trend_free)};
    g_ptr_array_extend(history->runs, (GPtrArray *)runs, NULL, NULL);
    g_ptr_array_sort(history->runs, earlier_first);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < history->runs->len; i++)
        add_readings(history, i, by_key);
    for (guint i = 0; i < history->trends->len; i++) {
        Trend *trend = g_ptr_array_index(history->trends, i);
        if (trend->readings->len > 1)
            judge_trend(history, trend, threshold, SUITE_RISK / history->trends->len);
    }
    return history;
}

void history_free(History *history)
{
    g_ptr_array_unref(history->runs);
    g_ptr_array_unref(history->trends);
    g_free(history);
}
