#include "results/report/survey.h"

#include "results/gate/print.h"
#include "results/order.h"
#include "results/report/dimension.h"

#include <math.h>
#include <string.h>

const Entry *entries_best(const GPtrArray *entries)
{
    g_autoptr(GPtrArray) points = g_ptr_array_sized_new(entries->len);
    for (guint i = 0; i < entries->len; i++)
        g_ptr_array_add(points, (Point *)entry_at(entries, i)->point);
    guint index = 0;
    return g_ptr_array_find(points, summary_best(points), &index) ? entry_at(entries, index) : NULL;
}

static double time_order(const Entry *entry)
{
    return point_has_time(entry->point) ? entry->point->time_ns.value : INFINITY;
}

gint entries_compare_times(gconstpointer a, gconstpointer b)
{
    const double first = time_order(*(const Entry *const *)a);
    const double second = time_order(*(const Entry *const *)b);
    return ORDER_OF(first, second);
}

static void add_labels(Survey *survey, const char *const *labels)
{
    size_t shared = strlen(labels[0]);
    for (guint i = 0; i < survey->count; i++)
        while (shared && (strncmp(labels[i], labels[0], shared) != 0 || labels[0][shared - 1] != '/'))
            shared--;
    for (guint i = 0; i < survey->count; i++)
        survey->labels[i] = keep(survey->texts, g_utf8_make_valid(labels[i] + shared, -1));
}

static void add_entries(Survey *survey, guint file, GHashTable *variants)
{
    const Run *run = survey->runs[file];
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        Entry *entry = g_new(Entry, 1);
        *entry = (Entry){point, run, file, survey->labels[file], keep(survey->texts, point_variant_name(point)), 0};
        const Entry *first = g_hash_table_lookup(variants, entry->variant);
        entry->variant_index = first ? first->variant_index : survey->variants++;
        g_hash_table_insert(variants, (char *)entry->variant, entry);
        g_ptr_array_add(survey->entries, entry);
    }
}

static char *cost_key(guint file, const char *bench, const char *variant)
{
    return g_strdup_printf("%u %s %s", file, bench, variant);
}

static void add_costs(Survey *survey, guint file)
{
    GArray *costs = summary_variant_costs(survey->runs[file]);
    g_ptr_array_add(survey->cost_arrays, costs);
    for (guint i = 0; i < costs->len; i++) {
        VariantCost *cost = &g_array_index(costs, VariantCost, i);
        g_hash_table_insert(survey->costs, cost_key(file, cost->bench, cost->variant), cost);
    }
}

const VariantCost *survey_cost(const Survey *survey, const Entry *entry)
{
    g_autofree char *key = cost_key(entry->file, entry->point->bench, entry->variant);
    return g_hash_table_lookup(survey->costs, key);
}

GPtrArray *survey_headline(const GPtrArray *problems)
{
    GPtrArray *headline = g_ptr_array_index(problems, problems->len - 1);
    const Entry *slowest = NULL;
    for (guint i = 0; i < problems->len; i++) {
        const Entry *best = entries_best(g_ptr_array_index(problems, i));
        if (best && (!slowest || best->point->time_ns.value > slowest->point->time_ns.value)) {
            slowest = best;
            headline = g_ptr_array_index(problems, i);
        }
    }
    return headline;
}

static Family *family_new(const GPtrArray *entries)
{
    g_autoptr(GPtrArray) files = entries_split(entries, ROLE_FILE);
    Family *family = g_new(Family, 1);
    family->name = entry_at(entries, 0)->point->family;
    family->files = files->len;
    family->entries = g_ptr_array_new();
    for (guint i = 0; i < files->len; i++)
        if (i == 0 || i + MOST_OVERLAID_FILES > files->len)
            g_ptr_array_extend(family->entries, g_ptr_array_index(files, i), NULL, NULL);
    family->newest = g_ptr_array_ref(g_ptr_array_index(files, files->len - 1));
    family->problems = entries_split(family->newest, ROLE_AXIS);
    family->headline = survey_headline(family->problems);
    return family;
}

static void family_free(Family *family)
{
    g_ptr_array_unref(family->entries);
    g_ptr_array_unref(family->newest);
    g_ptr_array_unref(family->problems);
    g_free(family);
}

const char *survey_run_name(const Survey *survey, const Run *run)
{
    enum { SHORT_COMMIT = 7 };
    guint file = 0;
    bool shared = false;
    for (guint i = 0; i < survey->count; i++) {
        file = survey->runs[i] == run ? i : file;
        shared = shared || (survey->runs[i] != run && g_strcmp0(survey->runs[i]->git_commit, run->git_commit) == 0);
    }
    if (shared || !run->git_commit || !g_str_is_ascii(run->git_commit))
        return survey->labels[file];
    return say(survey->texts, "%.*s", SHORT_COMMIT, run->git_commit);
}

const char *verdict_text(const Comparison *comparison, Pool *texts)
{
    return say(texts, "%s%s", verdict_names[comparison->verdict], comparison->accepted ? ", accepted" : "");
}

static const char *describe_shifts(const Survey *survey, const Trend *trend)
{
    enum { MOST_SHIFTS = 3 };
    Pool *texts = survey->texts;
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    for (guint i = 0; i < trend->shifts->len; i++) {
        const Shift *shift = &g_array_index(trend->shifts, Shift, i);
        const guint run = g_array_index(trend->readings, Reading, shift->reading).run;
        add_text(steps, say(texts, "%s at %s%s", keep(texts, format_change(shift->ratio)),
                            survey_run_name(survey, g_ptr_array_index(survey->history->runs, run)),
                            shift->why ? say(texts, " (%s)", shift->why) : ""));
    }
    return say_list(texts, steps, MOST_SHIFTS);
}

static void add_history(Survey *survey)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    for (guint i = 0; survey->count > 1 && i < survey->count; i++)
        g_ptr_array_add(runs, (Run *)survey->runs[i]);
    survey->history = history_new(runs, NAN);
    survey->drift = run_new();
    for (guint i = 0; i < survey->history->trends->len; i++) {
        const Trend *trend = g_ptr_array_index(survey->history->trends, i);
        if (trend->readings->len < 2)
            continue;
        Comparison *comparison = run_add_comparison(survey->drift);
        comparison->name = trend->name;
        comparison->point = (Point *)g_array_index(trend->readings, Reading, trend->readings->len - 1).point;
        comparison->verdict = trend->verdict;
        comparison->threshold = comparison->point->threshold;
        comparison->base_time_ns = g_array_index(trend->readings, Reading, 0).point->time_ns.value;
        comparison->ratio.value = trend->ratio;
        if (trend->readings->len > 2 && trend->shifts->len)
            comparison->why = describe_shifts(survey, trend);
        else if (trend->shifts->len)
            comparison->why = g_array_index(trend->shifts, Shift, 0).why;
    }
}

Survey *survey_new(const Run *const *runs, const char *const *labels, size_t count)
{
    Survey *survey = g_new(Survey, 1);
    *survey = (Survey){
        .runs = runs,
        .labels = g_new0(const char *, count),
        .count = (guint)count,
        .entries = g_ptr_array_new_with_free_func(g_free),
        .families = g_ptr_array_new_with_free_func((GDestroyNotify)family_free),
        .costs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .cost_arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
        .texts = pool_new(),
    };
    add_labels(survey, labels);
    g_autoptr(GHashTable) variants = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint file = 0; file < survey->count; file++) {

        add_entries(survey, file, variants);
        add_costs(survey, file);
    }
    add_history(survey);
    g_autoptr(GPtrArray) families = entries_split(survey->entries, ROLE_FAMILY);
    for (guint i = 0; i < families->len; i++)
        g_ptr_array_add(survey->families, family_new(g_ptr_array_index(families, i)));
    return survey;
}

void survey_free(Survey *survey)
{
    g_free((gpointer)survey->labels);
    g_ptr_array_unref(survey->entries);
    g_ptr_array_unref(survey->families);
    g_hash_table_unref(survey->costs);
    g_ptr_array_unref(survey->cost_arrays);
    history_free(survey->history);
    run_free(survey->drift);
    pool_free(survey->texts);
    g_free(survey);
}

const char *survey_file_prefix(const Survey *survey, guint file)
{
    return survey->count > 1 ? say(survey->texts, "%s: ", survey->labels[file]) : "";
}
