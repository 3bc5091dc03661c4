#include "bench/measure/transcript.h"

#include "bench/measure/describe.h"

static void record_blobs(GString *file, GHashTable *blobs, json_t *keep)
{
    GHashTableIter iterator;
    const char *hash = NULL;
    GBytes *bytes = NULL;
    g_hash_table_iter_init(&iterator, blobs);
    while (g_hash_table_iter_next(&iterator, (gpointer *)&hash, (gpointer *)&bytes)) {
        json_auto_t *request = json_pack("{ss ss}", "request", "blob", "hash", hash);
        channel_record(file, request, bytes);
        json_object_set_new(keep, hash, json_true());
    }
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
    json_auto_t *start = json_pack("{ss si ss}", "request", "start", "device", index, "version", CUBENCH_VERSION);
    json_auto_t *open = describe_problem(problem, blobs);
    json_object_update_new(open, json_pack("{ss s{}}", "request", "open", "keep"));
    channel_record(file, start, NULL);
    record_blobs(file, blobs, json_object_get(open, "keep"));
    channel_record(file, open, NULL);
    return file;
}
