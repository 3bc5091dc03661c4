#include "bench/cli/steps/resume.h"

#include <sys/stat.h>

#define START_ANEW "; without --resume, a new run starts"

bool resume_load(const Arguments *arguments, Loaded *earlier, GError **error)
{
    const Selection *selection = &arguments->selection;
    const bool has_suite = arguments->files[0];
    struct stat status = {0};
    if (arguments->output)
        return fail_with(error, EXIT_BAD_INPUT, "--resume writes to the file that it names; leave -o out");
    if (arguments->against)
        return fail_with(error, EXIT_BAD_INPUT, "a gate times both sides together and cannot be resumed" START_ANEW);
    if (!has_suite && (selection->benches || selection->variants || selection->sets || arguments->arch))
        return fail_with(error, EXIT_BAD_INPUT,
                         "--resume measures the points that '%s' has; --bench, --variant, --set and --arch need the "
                         "suite too",
                         arguments->resume);
    if (has_suite && (stat(arguments->resume, &status) != 0 || status.st_size == 0))
        return true;
    if (!loaded_read(arguments->resume, earlier, error))
        return false;
    return !earlier->run->baseline ||
           fail_with(error, EXIT_BAD_INPUT, "'%s' is a gate's run, which cannot be resumed" START_ANEW,
                     arguments->resume);
}

static bool same_code(const Build *a, const Build *b)
{
    return a && b ? a->status == b->status && !g_strcmp0(a->code_hash, b->code_hash) : a == b;
}

static bool same_data(const Run *earlier, const Run *now)
{
    for (guint i = 0; i < earlier->files->len; i++)
        if (!run_blob(now, g_array_index(earlier->files, DataFile, i).blob))
            return false;
    return true;
}

static bool check_points(const Run *earlier, const char *path, const Run *now, GError **error)
{
    g_autoptr(GHashTable) by_key = run_points_by_key(now);
    for (guint i = 0; i < earlier->points->len; i++) {
        const Point *point = g_ptr_array_index(earlier->points, i);
        g_autofree char *key = point_key(point);
        const Point *twin = g_hash_table_lookup(by_key, key);
        if (!twin)
            return fail_with(error, EXIT_BAD_INPUT, "'%s' has the point '%s', and this command line has not" START_ANEW,
                             path, key);
        if (!same_code(point->build, twin->build) || !same_code(point->reference, twin->reference) ||
            !same_code(point->formulas, twin->formulas))
            return fail_with(error, EXIT_BAD_INPUT, "the code of '%s' has changed since '%s' began" START_ANEW, key,
                             path);
    }
    return earlier->points->len == now->points->len ||
           fail_with(error, EXIT_BAD_INPUT, "'%s' has %u points, and this command line %u" START_ANEW, path,
                     earlier->points->len, now->points->len);
}

bool resume_check(const Run *earlier, const char *path, const Run *now, const Device *device, GError **error)
{
    const char *model = earlier->devices->len ? g_array_index(earlier->devices, Device, 0).name : device->name;
    if (g_strcmp0(model, device->name) != 0)
        return fail_with(error, EXIT_BAD_INPUT, "'%s' began on another GPU model, '%s', and this is '%s'" START_ANEW,
                         path, model, device->name);
    if (now && (g_strcmp0(earlier->suite_text, now->suite_text) != 0 || !same_data(earlier, now)))
        return fail_with(error, EXIT_BAD_INPUT, "the suite or its data files have changed since '%s' began" START_ANEW,
                         path);
    if (now && (earlier->shard.index != now->shard.index || earlier->shard.count != now->shard.count ||
                g_strcmp0(earlier->shard.plan, now->shard.plan) != 0))
        return fail_with(error, EXIT_BAD_INPUT, "'%s' began with another --shard, or with other points" START_ANEW,
                         path);
    return !now || check_points(earlier, path, now, error);
}
