#include "bench/sanitize/smallest.h"

#include "bench/measure/copy.h"
#include "bench/suite/job.h"

#include <math.h>

bool point_has_passed(const Point *point)
{
    return point->status == STATUS_OK || point->status == STATUS_PRUNED;
}

static char *configuration_of(const Point *point)
{
    GString *key = g_string_new(NULL);
    g_string_printf(key, "%s\n%s\n%p\n%g", point->bench, point->variant, (void *)point->build, point->threads);
    for (guint i = 0; i < point->params->len; i++) {
        const Param *param = &g_array_index(point->params, Param, i);
        if (param->role != PARAM_AXIS)
            g_string_append_printf(key, "\n%s", param->text);
    }
    return g_string_free(key, FALSE);
}

// A job writes to its point, so it is made for a copy.
static double buffer_bytes(Side side, const Device *device, const Point *point)
{
    g_autoptr(Run) copies = run_new();
    g_autoptr(Job) job = job_new(side.suite, side.run, copy_point(copies, point), device);
    double bytes = job ? 0 : INFINITY;
    for (guint i = 0; job && i < job->buffers->len; i++) {
        const JobBuffer *buffer = &g_array_index(job->buffers, JobBuffer, i);
        bytes += (double)buffer->count * (double)buffer->lanes * (double)scalar_bytes(buffer->scalar);
    }
    return bytes;
}

// Points of one bench and variant have the same parameters in the same order.
static guint shared_values(const Point *a, const Point *b)
{
    guint count = 0;
    for (guint i = 0; i < MIN(a->params->len, b->params->len); i++)
        count += g_str_equal(g_array_index(a->params, Param, i).text, g_array_index(b->params, Param, i).text);
    return count;
}

static Point *most_alike(const GPtrArray *candidates, const Point *point)
{
    Point *best = g_ptr_array_index(candidates, 0);
    for (guint i = 1; i < candidates->len; i++)
        if (shared_values(g_ptr_array_index(candidates, i), point) > shared_values(best, point))
            best = g_ptr_array_index(candidates, i);
    return best;
}

static void add_configuration(GHashTable *table, Side side, const Device *device, const GPtrArray *members)
{
    g_autoptr(GPtrArray) smallest = g_ptr_array_new();
    double least = INFINITY;
    for (guint i = 0; i < members->len; i++) {
        const double bytes = buffer_bytes(side, device, g_ptr_array_index(members, i));
        if (bytes < least)
            g_ptr_array_set_size(smallest, 0);
        least = fmin(least, bytes);
        if (bytes == least)
            g_ptr_array_add(smallest, g_ptr_array_index(members, i));
    }
    for (guint i = 0; i < smallest->len; i++)
        g_hash_table_insert(table, g_ptr_array_index(smallest, i), g_ptr_array_index(smallest, i));
    for (guint i = 0; i < members->len; i++) {
        Point *point = g_ptr_array_index(members, i);
        if (!g_hash_table_contains(table, point))
            g_hash_table_insert(table, point, most_alike(smallest, point));
    }
}

GHashTable *smallest_points(Side side, const Device *device, const GPtrArray *points)
{
    g_autoptr(GHashTable) configurations =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < points->len; i++)
        g_hash_table_insert(configurations, configuration_of(g_ptr_array_index(points, i)), g_ptr_array_new());
    for (guint i = 0; i < side.run->points->len; i++) {
        Point *point = g_ptr_array_index(side.run->points, i);
        g_autofree char *key = point_has_passed(point) ? configuration_of(point) : NULL;
        GPtrArray *members = key ? g_hash_table_lookup(configurations, key) : NULL;
        if (members)
            g_ptr_array_add(members, point);
    }
    GHashTable *table = g_hash_table_new(NULL, NULL);
    GHashTableIter iterator;
    const GPtrArray *members = NULL;
    g_hash_table_iter_init(&iterator, configurations);
    while (g_hash_table_iter_next(&iterator, NULL, (gpointer *)&members))
        add_configuration(table, side, device, members);
    return table;
}
