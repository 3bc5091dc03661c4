#include "results/report/dimension.h"

#include "results/order.h"

#include <math.h>

static const Role param_roles[PARAM_ROLE_COUNT] = {
    [PARAM_AXIS] = ROLE_AXIS, [PARAM_TUNE] = ROLE_TUNE, [PARAM_VARIANT] = ROLE_SETTING};

const Param *dimension_param(Dimension dimension, const Entry *entry)
{
    const Param *param = dimension.role & ROLES_PARAM ? point_param(entry->point, dimension.name) : NULL;
    return param && param_roles[param->role] == dimension.role ? param : NULL;
}

static const char *exact_text(Dimension dimension, const Entry *entry)
{
    const Param *param = dimension_param(dimension, entry);
    switch (dimension.role) {
    case ROLE_FILE:
        return entry->label;
    case ROLE_FAMILY:
        return entry->point->family;
    case ROLE_BENCH:
        return entry->point->bench;
    case ROLE_VARIANT:
        return entry->point->variant;
    case ROLE_STATUS:
        return status_names[entry->point->status];
    case ROLE_REASON:
        return entry->point->reason;
    default:
        return param ? param->text : NULL;
    }
}

const char *dimension_text(Dimension dimension, const Entry *entry, Pool *texts)
{
    const Param *param = dimension_param(dimension, entry);
    return param ? keep(texts, param_display(param)) : exact_text(dimension, entry);
}

static bool agree(Dimension dimension, const Entry *a, const Entry *b)
{
    return dimension.role == ROLE_FILE ? a->file == b->file
                                       : g_strcmp0(exact_text(dimension, a), exact_text(dimension, b)) == 0;
}

static GPtrArray *group(const GPtrArray *entries, const Dimension *dimensions, guint count)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) key = g_string_new(NULL);
    for (guint i = 0; i < entries->len; i++) {
        Entry *entry = g_ptr_array_index(entries, i);
        g_string_truncate(key, 0);
        for (guint d = 0; d < count; d++) {
            const char *text = exact_text(dimensions[d], entry);
            if (dimensions[d].role == ROLE_FILE)
                g_string_append_printf(key, "%u", entry->file);
            // No UTF-8 text holds this byte.
            g_string_append_c(g_string_append(key, text ? text : ""), '\xFF');
        }
        GPtrArray *members = g_hash_table_lookup(by_key, key->str);
        if (!members) {
            members = g_ptr_array_new();
            g_ptr_array_add(groups, members);
            g_hash_table_insert(by_key, g_strdup(key->str), members);
        }
        g_ptr_array_add(members, entry);
    }
    return groups;
}

GPtrArray *entries_group(const GPtrArray *entries, const GArray *dimensions)
{
    return group(entries, (const Dimension *)dimensions->data, dimensions->len);
}

GPtrArray *entries_split(const GPtrArray *entries, unsigned roles)
{
    g_autoptr(GArray) dimensions = dimensions_of(entries, roles);
    return entries_group(entries, dimensions);
}

GPtrArray *entries_matching(const GPtrArray *entries, const Entry *model, const GArray *dimensions)
{
    GPtrArray *matching = g_ptr_array_new();
    for (guint i = 0; i < entries->len; i++) {
        guint d = 0;
        while (d < dimensions->len && agree(dimension_at(dimensions, d), entry_at(entries, i), model))
            d++;
        if (d == dimensions->len)
            g_ptr_array_add(matching, g_ptr_array_index(entries, i));
    }
    return matching;
}

GPtrArray *entries_like(const GPtrArray *entries, const Entry *model, unsigned roles)
{
    g_autoptr(GArray) dimensions = dimensions_of(entries, roles);
    return entries_matching(entries, model, dimensions);
}

bool dimension_is_numeric(Dimension dimension, const GPtrArray *entries)
{
    for (guint i = 0; i < entries->len; i++) {
        const Param *param = dimension_param(dimension, entry_at(entries, i));
        if (param && !isfinite(param->number))
            return false;
    }
    return dimension.role & ROLES_PARAM;
}

static gint compare_values(gconstpointer a, gconstpointer b, gpointer dimension)
{
    const double first = dimension_param(*(Dimension *)dimension, entry_at(*(GPtrArray *const *)a, 0))->number;
    const double second = dimension_param(*(Dimension *)dimension, entry_at(*(GPtrArray *const *)b, 0))->number;
    return ORDER_OF(first, second);
}

static GPtrArray *unsorted_values(Dimension dimension, const GPtrArray *entries)
{
    GPtrArray *values = group(entries, &dimension, 1);
    for (guint i = values->len; i-- > 0;)
        if (!exact_text(dimension, entry_at(g_ptr_array_index(values, i), 0)))
            g_ptr_array_remove_index(values, i);
    return values;
}

GPtrArray *dimension_values(Dimension dimension, const GPtrArray *entries)
{
    GPtrArray *values = unsorted_values(dimension, entries);
    if (dimension_is_numeric(dimension, entries))
        g_ptr_array_sort_with_data(values, compare_values, &dimension);
    return values;
}

void dimensions_add(GArray *dimensions, Dimension dimension)
{
    for (guint i = 0; i < dimensions->len; i++)
        if (dimension_at(dimensions, i).role == dimension.role &&
            g_str_equal(dimension_at(dimensions, i).name, dimension.name))
            return;
    g_array_append_val(dimensions, dimension);
}

static gint compare_roles(gconstpointer a, gconstpointer b)
{
    return (int)((const Dimension *)a)->role - (int)((const Dimension *)b)->role;
}

GArray *dimensions_of(const GPtrArray *entries, unsigned roles)
{
    static const Dimension fixed[] = {{ROLE_FILE, "file"},       {ROLE_FAMILY, "family"}, {ROLE_BENCH, "bench"},
                                      {ROLE_VARIANT, "variant"}, {ROLE_STATUS, "status"}, {ROLE_REASON, "reason"}};
    GArray *dimensions = g_array_new(FALSE, FALSE, sizeof(Dimension));
    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
        if (fixed[i].role & roles)
            dimensions_add(dimensions, fixed[i]);
    for (guint i = 0; i < entries->len; i++) {
        const GArray *params = entry_at(entries, i)->point->params;
        for (guint p = 0; p < params->len; p++) {
            const Param *param = &g_array_index(params, Param, p);
            if (param_roles[param->role] & roles)
                dimensions_add(dimensions, (Dimension){param_roles[param->role], param->name});
        }
    }
    g_array_sort(dimensions, compare_roles);
    return dimensions;
}

bool dimension_varies(Dimension dimension, const GPtrArray *entries)
{
    for (guint i = 1; i < entries->len; i++)
        if (!agree(dimension, entry_at(entries, 0), entry_at(entries, i)))
            return true;
    return false;
}

GArray *dimensions_varying(const GPtrArray *entries, unsigned roles)
{
    GArray *dimensions = dimensions_of(entries, roles);
    for (guint i = dimensions->len; i-- > 0;)
        if (!dimension_varies(dimension_at(dimensions, i), entries))
            g_array_remove_index(dimensions, i);
    return dimensions;
}

// `*values` are the leader's. Most leaders are alone in their role, so they are worked out only when first needed.
static bool follows(Dimension dimension, Dimension leader, const GPtrArray *entries, GPtrArray **values)
{
    if (g_str_equal(dimension.name, leader.name))
        return true;
    if (!*values)
        *values = unsorted_values(leader, entries);
    for (guint i = 0; i < (*values)->len; i++) {
        const GPtrArray *members = g_ptr_array_index(*values, i);
        if (!exact_text(dimension, entry_at(members, 0)) || dimension_varies(dimension, members))
            return false;
    }
    return true;
}

void dimensions_drop(GArray *dimensions, Dimension leader, const GPtrArray *entries)
{
    g_autoptr(GPtrArray) values = NULL;
    for (guint i = dimensions->len; i-- > 0;) {
        const Dimension other = dimension_at(dimensions, i);
        if (other.role == leader.role && follows(other, leader, entries, &values))
            g_array_remove_index(dimensions, i);
    }
}

static guint count_values(Dimension dimension, const GPtrArray *entries, guint most)
{
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < entries->len && g_hash_table_size(values) < most; i++) {
        const char *text = exact_text(dimension, entry_at(entries, i));
        if (text)
            g_hash_table_add(values, (char *)text);
    }
    return g_hash_table_size(values);
}

GArray *dimensions_free(const GPtrArray *entries, unsigned roles)
{
    g_autoptr(GArray) left = dimensions_varying(entries, roles);
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(Dimension));
    while (left->len) {
        Dimension richest = dimension_at(left, 0);
        guint most = 0;
        for (guint i = 0; i < left->len; i++) {
            const guint count = count_values(dimension_at(left, i), entries, left->len > 1 ? G_MAXUINT : 2);
            richest = count > most ? dimension_at(left, i) : richest;
            most = MAX(most, count);
        }
        if (most < 2)
            break;
        g_array_append_val(chosen, richest);
        dimensions_drop(left, richest, entries);
    }
    return chosen;
}

GArray *dimensions_zipped(Dimension leader, const GPtrArray *entries)
{
    g_autoptr(GPtrArray) values = NULL;
    g_autoptr(GArray) others = dimensions_varying(entries, leader.role);
    GArray *zipped = g_array_new(FALSE, FALSE, sizeof(Dimension));
    dimensions_add(zipped, leader);
    const bool varies = count_values(leader, entries, 2) > 1;
    for (guint i = 0; varies && i < others->len; i++)
        if (follows(dimension_at(others, i), leader, entries, &values) &&
            count_values(dimension_at(others, i), entries, 2) > 1)
            dimensions_add(zipped, dimension_at(others, i));
    return zipped;
}

const char *dimensions_heading(const GArray *dimensions, Pool *texts)
{
    const char *heading = dimension_at(dimensions, 0).name;
    for (guint i = 1; i < dimensions->len; i++)
        heading = say(texts, "%s, %s", heading, dimension_at(dimensions, i).name);
    return heading;
}

const char *entry_values(const Entry *entry, const GArray *dimensions, Pool *texts)
{
    const char *values = dimension_text(dimension_at(dimensions, 0), entry, texts);
    for (guint i = 1; i < dimensions->len; i++)
        values = say(texts, "%s, %s", values, dimension_text(dimension_at(dimensions, i), entry, texts));
    return values;
}

const char *dimensions_names(const GArray *dimensions, Pool *texts)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < dimensions->len; i++)
        add_text(names, dimension_at(dimensions, i).name);
    return say_list(texts, names, names->len);
}

const char *entry_describe(const Entry *entry, const GArray *dimensions, Pool *texts)
{
    GString *words = g_string_new(NULL);
    for (guint i = 0; i < dimensions->len; i++) {
        const Dimension dimension = dimension_at(dimensions, i);
        const char *text = dimension_text(dimension, entry, texts);
        const bool named = dimension.role & ROLES_PARAM;
        if (text)
            g_string_append_printf(words, "%s%s%s%s", words->len ? " " : "", named ? dimension.name : "",
                                   named ? "=" : "", text);
    }
    return keep(texts, g_string_free(words, FALSE));
}
