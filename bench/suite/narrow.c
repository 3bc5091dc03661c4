// The selection, applied to the points of a stored run.
#include "bench/suite/env.h"
#include "bench/suite/selection.h"
#include "results/error.h"

#include <math.h>
#include <string.h>

// The values of one --set, each with whether a point has it.
typedef struct {
    const Override *override;
    GPtrArray *values;
    GHashTable *matched; // Value -> itself once it is matched, NULL before.
} Filter;

static bool check_names(const Choice *choice, const Run *run, GError **error)
{
    GHashTable *benches = pool_table(choice->pool);
    GHashTable *variants = pool_table(choice->pool);
    GHashTable *parameters = pool_table(choice->pool);
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        g_hash_table_add(benches, (char *)point->bench);
        g_hash_table_add(benches, (char *)point->family);
        g_hash_table_add(variants, (char *)point->variant);
        for (guint k = 0; k < point->params->len; k++)
            g_hash_table_add(parameters, (char *)g_array_index(point->params, Param, k).name);
    }
    return choice_check_names(choice, benches, variants, parameters, error);
}

static bool filter_init(Filter *filter, const Choice *choice, Override *override, GError **error)
{
    // `arch=sm_90` and `nvcc=/opt/bin/nvcc` are read as their keys read them.
    const KeyId key = override->names->len == 1 ? key_find(span_of(g_ptr_array_index(override->names, 0))) : KEY_COUNT;
    const bool setting = key != KEY_COUNT && keys[key].naming == NAMES_OWN_KEY;
    const List *list = setting ? override_list(choice, override, key, NULL) : NULL;
    list = list ? list : override_list(choice, override, KEY_AXIS, error);
    if (!list)
        return false;
    if (list->rows > MOST_POINTS)
        return fail_with(error, EXIT_BAD_INPUT, "--set '%s' is past the limit of 100,000 values", override->text);
    *filter = (Filter){override, pool_list(choice->pool), pool_table(choice->pool)};
    for (uint64_t row = 0; row < list->rows; row++) {
        GString *text = g_string_new(NULL);
        append_comparable_row(text, list, row);
        char *value = pool_keep(choice->pool, g_string_free(text, FALSE));
        g_ptr_array_add(filter->values, value);
        g_hash_table_insert(filter->matched, value, NULL);
    }
    return true;
}

// A point that lacks the parameter passes.
static bool filter_passes(const Filter *filter, const Point *point)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < filter->override->names->len; i++) {
        const Param *param = point_param(point, g_ptr_array_index(filter->override->names, i));
        if (!param)
            return true;
        append_comparable(g_string_append(text, i > 0 ? ", " : ""), param_value(param));
    }
    gpointer value = NULL;
    if (!g_hash_table_lookup_extended(filter->matched, text->str, &value, NULL))
        return false;
    g_hash_table_insert(filter->matched, value, value);
    return true;
}

static bool choice_passes(const Choice *choice, const Filter *filters, const Point *point)
{
    bool wanted = choice_has_bench(choice, point->bench, point->family) && choice_has_variant(choice, point->variant);
    for (guint k = 0; k < choice->overrides->len; k++)
        wanted &= filter_passes(&filters[k], point);
    return wanted;
}

// Undoes param_display().
static Param param_named(Pool *pool, char *assignment)
{
    const char *name = strsep(&assignment, "=");
    const char *shown = assignment ? assignment : "";
    const Reader reader = {pool, NULL};
    Value value = {0};
    if (!g_ascii_isdigit(shown[*shown == '-']) || !read_constant(&reader, span_of(shown), &value) ||
        !value_is_number(value))
        return (Param){.name = name, .text = shown, .number = NAN};
    return (Param){.name = name, .text = pool_keep(pool, value_text(value)), .number = value_real(value)};
}

// All that is stored of a missing point is its name.
static bool missing_passes(const Choice *choice, const Filter *filters, const char *name)
{
    g_auto(GStrv) words = g_strsplit(name, " ", 3);
    if (g_strv_length(words) < 2)
        return true;
    g_autofree char *family = g_strndup(words[0], strcspn(words[0], "."));
    g_auto(GStrv) assignments =
        g_regex_split_simple(" (?=\\w+=)", words[2] && choice->overrides->len ? words[2] : "", G_REGEX_RAW, 0);
    g_autoptr(GArray) params = g_array_new(FALSE, FALSE, sizeof(Param));
    for (char **assignment = assignments; *assignment; assignment++) {
        const Param param = param_named(choice->pool, *assignment);
        g_array_append_val(params, param);
    }
    return choice_passes(choice, filters,
                         &(Point){.bench = words[0], .family = family, .variant = words[1], .params = params});
}

static bool check_matched(const Filter *filter, GError **error)
{
    for (guint i = 0; i < filter->values->len; i++) {
        const char *value = g_ptr_array_index(filter->values, i);
        if (!g_hash_table_lookup(filter->matched, value))
            return fail_with(error, EXIT_BAD_INPUT, "--set '%s': no stored point has the value '%s'",
                             filter->override->text, value);
    }
    return true;
}

bool plan_narrow(Run *run, const Selection *selection, bool strict, GError **error)
{
    g_autoptr(Pool) pool = pool_new();
    const Choice *choice = choice_new(pool, selection, error);
    if (!choice || (strict && !check_names(choice, run, error)))
        return false;
    const guint count = choice->overrides->len;
    g_autofree Filter *filters = g_new0(Filter, count);
    for (guint i = 0; i < count; i++)
        if (!filter_init(&filters[i], choice, g_ptr_array_index(choice->overrides, i), error))
            return false;

    g_autoptr(GHashTable) unwanted = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < run->points->len; i++) {
        Point *point = g_ptr_array_index(run->points, i);
        if (!choice_passes(choice, filters, point))
            g_hash_table_add(unwanted, point);
    }
    for (guint i = 0; strict && i < count; i++)
        if (!check_matched(&filters[i], error))
            return false;
    if (strict && run->points->len > 0 && g_hash_table_size(unwanted) == run->points->len)
        return fail_with(error, EXIT_BAD_INPUT, "no point matches --bench, --variant and --set together");
    for (guint i = 0; i < run->comparisons->len; i++) {
        Comparison *comparison = g_ptr_array_index(run->comparisons, i);
        if (!comparison->point && comparison->name && !missing_passes(choice, filters, comparison->name))
            g_hash_table_add(unwanted, comparison);
    }
    run_remove_points(run, unwanted);
    return true;
}
