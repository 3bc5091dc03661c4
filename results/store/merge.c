#include "results/store/merge.h"

#include "results/error.h"
#include "results/order.h"
#include "results/shard.h"
#include "results/store/copy.h"

#include <inttypes.h>

enum { MOST_NAMED = 20 };

struct Merger {
    Run *run;           // Until it is finished, it has the first shard's `shard`.
    const char *first;  // That one's path.
    const char **paths; // By the shard's index, or NULL.
    GHashTable *builds; // A recipe's hash -> Build.
};

Merger *merger_new(void)
{
    return g_memdup2(&(Merger){.run = run_new(), .builds = g_hash_table_new(g_str_hash, g_str_equal)}, sizeof(Merger));
}

void merger_free(Merger *merger)
{
    g_clear_pointer(&merger->run, run_free);
    g_free(merger->paths);
    g_hash_table_unref(merger->builds);
    g_free(merger);
}

static bool check_finished(const Run *shard, const char *path, GError **error)
{
    bool unfinished = shard->unfinished;
    for (guint i = 0; i < shard->points->len && shard->devices->len; i++)
        unfinished |= ((const Point *)g_ptr_array_index(shard->points, i))->status == STATUS_BUILT;
    if (unfinished && shard->baseline)
        return fail_with(error, EXIT_BAD_INPUT, "'%s' is unfinished; run that shard's gate again", path);
    return !unfinished ||
           fail_with(error, EXIT_BAD_INPUT, "'%s' is unfinished; complete it with 'cubench run --resume'", path);
}

static bool same_data(const Run *a, const Run *b)
{
    bool same = a->files->len == b->files->len;
    for (guint i = 0; same && i < a->files->len; i++)
        same = g_str_equal(g_array_index(a->files, DataFile, i).blob, g_array_index(b->files, DataFile, i).blob);
    return same;
}

// Shards that were compiled apart may have no build in common, so their commits have to vouch for them.
static bool same_origin(const Run *a, const Run *b)
{
    return a->shard.code && b->shard.code ? g_str_equal(a->shard.code, b->shard.code)
                                          : !g_strcmp0(a->git_commit, b->git_commit);
}

static bool same_builds(const Merger *merger, const Run *shard)
{
    for (guint i = 0; i < shard->builds->len; i++) {
        const Build *build = g_ptr_array_index(shard->builds, i);
        const Build *twin = build->recipe ? g_hash_table_lookup(merger->builds, build->recipe) : NULL;
        if (twin && (twin->status != build->status || g_strcmp0(twin->code_hash, build->code_hash) != 0))
            return false;
    }
    return true;
}

static const char *model_of(const Run *run)
{
    return run->devices->len ? g_array_index(run->devices, Device, 0).name : NULL;
}

static bool check_match(const Merger *merger, const Run *shard, const char *path, GError **error)
{
    const Run *run = merger->run;
    const struct {
        bool same;
        const char *difference;
    } checks[] = {
        {run->shard.count == shard->shard.count, "the number of shards; give each the same N in --shard I/N"},
        {run->seed == shard->seed, "the seed; run each from the same suite"},
        {!g_strcmp0(run->suite_text, shard->suite_text), "the suite; run each from the same one"},
        {same_data(run, shard), "the suite's data files; run each with the same ones"},
        {!model_of(run) == !model_of(shard), "that one was only built; measure it with 'cubench run'"},
        {!g_strcmp0(model_of(run), model_of(shard)), "the GPU's model; run each on the same model"},
        {g_str_equal(run->shard.plan, shard->shard.plan),
         "their whole run's points; give each the same --bench, --variant, --set and --arch"},
        {same_origin(run, shard) && same_builds(merger, shard),
         "their code or its commit; build once, and run each shard from that file"},
        {!g_strcmp0(run->baseline, shard->baseline), "the baseline; give each the same --against"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++)
        if (!checks[i].same)
            return fail_with(error, EXIT_BAD_INPUT, "'%s' and '%s' differ in %s", merger->first, path,
                             checks[i].difference);
    const char *twin = merger->paths[shard->shard.index];
    return !twin || fail_with(error, EXIT_BAD_INPUT, "'%s' and '%s' overlap: both are shard %" PRId64 "; leave one out",
                              twin, path, shard->shard.index);
}

static void copy_table(const Copier *copier, TableId id)
{
    for (guint i = 0; i < layout_count(&store_tables[id], copier->from); i++)
        copy_item(copier, id, layout_item(&store_tables[id], copier->from, i));
}

static guint find_or_copy_device(const Copier *copier, const Device *device)
{
    const GArray *devices = copier->to->devices;
    for (guint i = 0; i < devices->len; i++) {
        Device *known = &g_array_index(devices, Device, i);
        if (!device->uuid || g_strcmp0(known->uuid, device->uuid) != 0)
            continue;
        // An empty shard never learns the driver or the tick.
        if (!known->driver)
            copy_fields(copier, TABLE_DEVICES, known, device);
        return i;
    }
    copy_item(copier, TABLE_DEVICES, device);
    return devices->len - 1;
}

static void copy_builds(Merger *merger, const Copier *copier)
{
    for (guint i = 0; i < copier->from->builds->len; i++) {
        Build *build = g_ptr_array_index(copier->from->builds, i);
        Build *twin = build->recipe ? g_hash_table_lookup(merger->builds, build->recipe) : NULL;
        if (!twin)
            twin = copy_item(copier, TABLE_BUILDS, build);
        g_hash_table_insert(copier->objects, build, twin);
        if (twin->recipe)
            g_hash_table_insert(merger->builds, (char *)twin->recipe, twin);
    }
}

static void absorb(Merger *merger, const Run *shard)
{
    Run *run = merger->run;
    g_autoptr(GHashTable) objects = g_hash_table_new(NULL, NULL);
    g_autofree guint *devices = g_new0(guint, shard->devices->len + 1);
    const Copier copier = {run, shard, objects, devices, run->rounds->len};
    for (guint i = 0; i < shard->devices->len; i++)
        devices[i] = find_or_copy_device(&copier, &g_array_index(shard->devices, Device, i));
    copy_table(&copier, TABLE_ROUNDS);
    copy_builds(merger, &copier);
    copy_table(&copier, TABLE_POINTS);
    copy_table(&copier, TABLE_COMPARISONS);
    for (guint i = 0; i < shard->notes->len; i++)
        run_note(run, "%s", (const char *)g_ptr_array_index(shard->notes, i));
    run->git_dirty |= shard->git_dirty;
    if (g_strcmp0(shard->started, run->started) < 0)
        run->started = run_text(run, shard->started);
    if (!run->shard.code)
        run->shard.code = run_text(run, shard->shard.code);
}

bool merger_add(Merger *merger, const Run *shard, const char *path, GError **error)
{
    if (!shard->shard.count)
        return fail_with(error, EXIT_BAD_INPUT, "'%s' is no shard; merge joins the files that --shard makes", path);
    if (!check_finished(shard, path, error) || (merger->first && !check_match(merger, shard, path, error)))
        return false;
    if (!merger->first) {
        const Copier copier = {.to = merger->run, .from = shard};
        copy_fields(&copier, TABLE_RUN, merger->run, shard);
        copy_table(&copier, TABLE_FILES);
        merger->first = run_text(merger->run, path);
        merger->paths = g_new0(const char *, (gsize)shard->shard.count + 1);
    }
    merger->paths[shard->shard.index] = run_text(merger->run, path);
    absorb(merger, shard);
    return true;
}

static bool check_complete(const Merger *merger, GError **error)
{
    const guint count = (guint)merger->run->shard.count;
    g_autoptr(GString) names = g_string_new(NULL);
    guint missing = 0;
    for (guint index = 1; index <= count; index++)
        if (!merger->paths[index] && ++missing <= MOST_NAMED)
            g_string_append_printf(names, "%s%u/%u", names->len ? ", " : "", index, count);
    if (missing > MOST_NAMED)
        g_string_append_printf(names, " and %u more", missing - MOST_NAMED);
    return !missing || fail_with(error, EXIT_BAD_INPUT, "%s %s %s missing; name every shard's file",
                                 missing == 1 ? "shard" : "shards", names->str, missing == 1 ? "is" : "are");
}

static gint compare_places(const Point *a, const Point *b)
{
    return a && b ? ORDER_OF(a->place, b->place) : !a - !b;
}

static gint compare_points(gconstpointer a, gconstpointer b)
{
    return compare_places(*(Point *const *)a, *(Point *const *)b);
}

static gint compare_comparisons(gconstpointer a, gconstpointer b)
{
    return compare_places((*(Comparison *const *)a)->point, (*(Comparison *const *)b)->point);
}

Run *merger_finish(Merger *merger, GError **error)
{
    Run *run = merger->run;
    if (!check_complete(merger, error))
        return NULL;
    g_ptr_array_sort(run->points, compare_points);
    g_ptr_array_sort(run->comparisons, compare_comparisons);
    g_autofree char *plan = shard_plan_hash(run);
    if (!g_str_equal(plan, run->shard.plan)) {
        fail_with(error, EXIT_BAD_INPUT,
                  "the shards overlap or leave points out; make them all from one suite or file, and select points "
                  "only in the command that has --shard");
        return NULL;
    }
    for (guint i = 0; i < run->points->len; i++)
        ((Point *)g_ptr_array_index(run->points, i))->place = 0;
    for (guint i = 0; i < run->comparisons->len; i++) {
        Comparison *comparison = g_ptr_array_index(run->comparisons, i);
        if (comparison->point)
            comparison->point->comparison = comparison;
    }
    run->shard = (Shard){0};
    return g_steal_pointer(&merger->run);
}
