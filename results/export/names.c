#include "results/export/names.h"

static void add_once(GPtrArray *names, GHashTable *seen, const char *name)
{
    if (g_hash_table_add(seen, (char *)name))
        g_ptr_array_add(names, (char *)name);
}

GPtrArray *param_names(const GPtrArray *points, bool with_axes)
{
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < points->len; i++) {
        const GArray *params = ((const Point *)g_ptr_array_index(points, i))->params;
        for (guint j = 0; j < params->len; j++)
            if (with_axes || g_array_index(params, Param, j).role != PARAM_AXIS)
                add_once(names, seen, g_array_index(params, Param, j).name);
    }
    return names;
}

GPtrArray *metric_names(const GPtrArray *points)
{
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < points->len; i++) {
        const GArray *metrics = ((const Point *)g_ptr_array_index(points, i))->metrics;
        for (guint j = 0; j < metrics->len; j++)
            add_once(names, seen, g_array_index(metrics, Metric, j).name);
    }
    return names;
}
