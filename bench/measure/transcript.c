#include "bench/measure/transcript.h"

#include "bench/measure/describe.h"

// Takes the request.
static void record(GString *file, json_t *request, GBytes *bytes)
{
    g_autoptr(GString) text = message_text(request);
    json_decref(request);
    channel_record(file, text, bytes);
}

static void record_blobs(GString *file, GHashTable *blobs)
{
    GHashTableIter iterator;
    const char *hash = NULL;
    GBytes *bytes = NULL;
    g_hash_table_iter_init(&iterator, blobs);
    while (g_hash_table_iter_next(&iterator, (gpointer *)&hash, (gpointer *)&bytes))
        record(file, json_pack("{ss ss}", "request", "blob", "hash", hash), bytes);
}

GString *transcript_new(Side side, Point *point, const Device *device, int index, GError **error)
{
    const Measurement measurement = {.side = side};
    Station station = {.measurement = &measurement, .device = side.run->devices->len};
    g_array_append_val(side.run->devices, *device);
    g_autoptr(GPtrArray) points = g_ptr_array_new();
    g_ptr_array_add(points, point);
    g_autoptr(Problem) problem = problem_new(&station, points, STATUS_BUILT);
    if (point->status != STATUS_BUILT) {
        g_autofree char *name = point_name(point);
        fail_with(error, EXIT_FAILED, "%s: %s:\n%s", name, status_names[point->status],
                  point->reason ? point->reason : "");
        return NULL;
    }

    GString *file = g_string_new(NULL);
    g_autoptr(GHashTable) blobs = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) open = describe_opening(problem, blobs, NULL);
    record(file, json_pack("{ss si ss}", "request", "start", "device", index, "version", CUBENCH_VERSION), NULL);
    record_blobs(file, blobs);
    channel_record(file, open, NULL);
    return file;
}
