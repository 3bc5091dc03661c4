#include "bench/measure/transcript.h"

#include "bench/measure/describe.h"

// Takes the request.
static void record(GString *file, json_t *request, GBytes *bytes)
{
    g_autoptr(GString) text = message_text(request);
    json_decref(request);
    channel_record(file, text, bytes);
}

// The worker still holds the blobs of the point before.
static void record_blobs(GString *file, GHashTable *blobs, GHashTable *held)
{
    GHashTableIter iterator;
    const char *hash = NULL;
    GBytes *bytes = NULL;
    g_hash_table_iter_init(&iterator, blobs);
    while (g_hash_table_iter_next(&iterator, (gpointer *)&hash, (gpointer *)&bytes))
        if (!held || !g_hash_table_contains(held, hash))
            record(file, json_pack("{ss ss}", "request", "blob", "hash", hash), bytes);
}

// Replaces `*held` with the point's blobs.
static bool record_point(GString *file, Station *station, Point *point, GHashTable **held, GError **error)
{
    g_autoptr(GPtrArray) points = g_ptr_array_new();
    g_ptr_array_add(points, point);
    g_autoptr(Problem) problem = problem_new(station, points, STATUS_BUILT);
    if (point->status != STATUS_BUILT) {
        g_autofree char *name = point_name(point);
        return fail_with(error, EXIT_FAILED, "%s: %s:\n%s", name, status_names[point->status],
                         point->reason ? point->reason : "");
    }
    g_autoptr(GHashTable) before = *held;
    *held = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) open = describe_opening(problem, *held, NULL);
    record_blobs(file, *held, before);
    channel_record(file, open, NULL);
    return true;
}

GString *transcript_new(const ReplaySetup *setup, Point *const *points, guint count, GError **error)
{
    const Measurement measurement = {.side = setup->side};
    GArray *devices = setup->side.run->devices;
    Station station = {.measurement = &measurement, .device = devices->len};
    g_array_append_val(devices, *setup->device);
    g_autoptr(GString) file = g_string_new(NULL);
    g_autoptr(GHashTable) held = NULL;
    record(file,
           json_pack("{ss si ss si sb}", "request", "start", "device", setup->index, "version", CUBENCH_VERSION,
                     "points", (int)count, "poisoned", setup->poisoned),
           NULL);
    for (guint i = 0; i < count; i++)
        if (!record_point(file, &station, points[i], &held, error))
            return NULL;
    return g_steal_pointer(&file);
}
