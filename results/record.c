#include "results/record.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

const char *const status_names[STATUS_COUNT] = {"built",        "ok",      "pruned",  "infeasible",
                                                "build_failed", "crashed", "timeout", "wrong"};
const char *const checked_names[CHECKED_COUNT] = {"none", "rivals", "truth"};
const char *const timed_names[TIMED_COUNT] = {"none", "graph", "stream"};
const char *const param_role_names[PARAM_ROLE_COUNT] = {"axis", "tune", "variant"};
const char *const verdict_names[VERDICT_COUNT] = {"failed",    "missing", "slower", "changed",
                                                  "undecided", "faster",  "same",   "new"};

#define ARRAY_OF(Type) g_array_new(FALSE, TRUE, sizeof(Type))

static void point_free(Point *point)
{
    g_array_unref(point->params);
    g_array_unref(point->samples);
    g_array_unref(point->metrics);
    g_array_unref(point->steps);
    g_array_unref(point->answers);
    g_free(point);
}

static void build_free(Build *build)
{
    g_array_unref(build->flags);
    g_ptr_array_unref(build->ptx);
    g_array_unref(build->kernels);
    g_array_unref(build->variables);
    g_ptr_array_unref(build->slots);
    g_free(build);
}

static void comparison_free(Comparison *comparison)
{
    g_array_unref(comparison->base_samples);
    g_free(comparison);
}

Run *run_new(void)
{
    Run *run = g_new(Run, 1);
    *run = (Run){
        .points = g_ptr_array_new_with_free_func((GDestroyNotify)point_free),
        .builds = g_ptr_array_new_with_free_func((GDestroyNotify)build_free),
        .comparisons = g_ptr_array_new_with_free_func((GDestroyNotify)comparison_free),
        .devices = ARRAY_OF(Device),
        .rounds = ARRAY_OF(Round),
        .files = ARRAY_OF(DataFile),
        .notes = g_ptr_array_new(),
        .blobs = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_bytes_unref),
        .texts = g_string_chunk_new(1 << 16),
    };
    return run;
}

void run_free(Run *run)
{
    g_ptr_array_unref(run->points);
    g_ptr_array_unref(run->builds);
    g_ptr_array_unref(run->comparisons);
    g_array_unref(run->devices);
    g_array_unref(run->rounds);
    g_array_unref(run->files);
    g_ptr_array_unref(run->notes);
    g_hash_table_unref(run->blobs);
    g_string_chunk_free(run->texts);
    g_free(run);
}

const char *run_text(Run *run, const char *text)
{
    if (!text)
        return NULL;
    // Loading a file brings millions of strings, which are not worth a copy each.
    g_autofree char *mended = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    return g_string_chunk_insert_const(run->texts, mended ? mended : text);
}

static const char *G_GNUC_PRINTF(2, 0) run_vprintf(Run *run, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return run_text(run, text);
}

const char *run_printf(Run *run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = run_vprintf(run, format, arguments);
    va_end(arguments);
    return text;
}

void run_note(Run *run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *note = run_vprintf(run, format, arguments);
    va_end(arguments);
    if (!g_ptr_array_find(run->notes, note, NULL))
        g_ptr_array_add(run->notes, (char *)note);
}

Point *run_add_point(Run *run)
{
    Point *point = g_new(Point, 1);
    *point = (Point){
        .params = ARRAY_OF(Param),
        .threads = NAN,
        .dynamic_shared_bytes = NAN,
        .bytes = NAN,
        .flops = NAN,
        .items = NAN,
        .output_bytes = NAN,
        .threshold = NAN,
        .resources = {NAN, NAN, NAN, NAN},
        .samples = ARRAY_OF(Sample),
        .metrics = ARRAY_OF(Metric),
        .steps = ARRAY_OF(Step),
        .answers = ARRAY_OF(Answer),
    };
    point_reset(point);
    g_ptr_array_add(run->points, point);
    return point;
}

void point_reset(Point *point)
{
    const Build *const builds[] = {point->formulas, point->reference, point->build};
    point->status = STATUS_BUILT;
    point->reason = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(builds); i++) {
        if (builds[i] && builds[i]->status != STATUS_BUILT) {
            point->status = builds[i]->status;
            point->reason = builds[i]->reason;
        }
    }
    point->occupancy = NAN;
    point->device = 0;
    point->peak_flops = NAN;
    point->checked = CHECKED_NONE;
    point->error_max = point->error_mean = NAN;
    point->outvoted = false;
    point->timed = TIMED_NONE;
    point->disturbance = NULL;
    point->time_ns = (Estimate){NAN, NAN, NAN};
    g_array_set_size(point->samples, 0);
    g_array_set_size(point->metrics, 0);
    g_array_set_size(point->steps, 0);
    g_array_set_size(point->answers, 0);
}

Build *run_add_build(Run *run)
{
    Build *build = g_new(Build, 1);
    *build = (Build){
        .flags = ARRAY_OF(Flag),
        .ptx = g_ptr_array_new(),
        .kernels = ARRAY_OF(Kernel),
        .variables = ARRAY_OF(Variable),
        .slots = g_ptr_array_new(),
    };
    g_ptr_array_add(run->builds, build);
    return build;
}

Comparison *run_add_comparison(Run *run)
{
    Comparison *comparison = g_new(Comparison, 1);
    *comparison = (Comparison){
        .verdict = VERDICT_UNDECIDED,
        .threshold = NAN,
        .base_time_ns = NAN,
        .ratio = {NAN, NAN, NAN},
        .base_samples = ARRAY_OF(Sample),
    };
    g_ptr_array_add(run->comparisons, comparison);
    return comparison;
}

// Keeps the order of the rest. The array frees those that go.
static void remove_all(GPtrArray *items, GHashTable *unwanted)
{
    guint kept = 0;
    for (guint i = 0; i < items->len; i++) {
        gpointer item = items->pdata[i];
        if (!g_hash_table_contains(unwanted, item)) {
            items->pdata[i] = items->pdata[kept];
            items->pdata[kept++] = item;
        }
    }
    g_ptr_array_set_size(items, (gint)kept);
}

void run_remove_points(Run *run, GHashTable *unwanted)
{
    for (guint i = 0; i < run->comparisons->len; i++) {
        Comparison *comparison = g_ptr_array_index(run->comparisons, i);
        if (g_hash_table_contains(unwanted, comparison->point))
            g_hash_table_add(unwanted, comparison);
    }
    remove_all(run->comparisons, unwanted);
    remove_all(run->points, unwanted);
}

const char *run_add_blob(Run *run, GBytes *bytes)
{
    g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    const char *hash = run_text(run, checksum);
    g_hash_table_insert(run->blobs, (char *)hash, g_bytes_ref(bytes));
    return hash;
}

void hash_text(GChecksum *hash, const char *text)
{
    g_checksum_update(hash, (const guchar *)(text ? text : ""), (gssize)(text ? strlen(text) : 0) + 1);
}

GBytes *run_blob(const Run *run, const char *hash)
{
    return hash ? g_hash_table_lookup(run->blobs, hash) : NULL;
}

GPtrArray *run_problems(const Run *run)
{
    GPtrArray *problems = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < run->points->len; i++) {
        Point *point = g_ptr_array_index(run->points, i);
        g_autofree char *key = problem_key(point);
        GPtrArray *rivals = g_hash_table_lookup(by_key, key);
        if (!rivals) {
            rivals = g_ptr_array_new();
            g_ptr_array_add(problems, rivals);
            g_hash_table_insert(by_key, g_steal_pointer(&key), rivals);
        }
        g_ptr_array_add(rivals, point);
    }
    return problems;
}

GHashTable *run_points_by_key(const Run *run)
{
    GHashTable *by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < run->points->len; i++)
        g_hash_table_insert(by_key, point_key(g_ptr_array_index(run->points, i)), g_ptr_array_index(run->points, i));
    return by_key;
}

double *samples_times_ns(const GArray *samples)
{
    double *times_ns = g_new(double, samples->len);
    for (guint i = 0; i < samples->len; i++)
        times_ns[i] = g_array_index(samples, Sample, i).time_ns;
    return times_ns;
}

Resources resources_most(Resources a, Resources b)
{
    return (Resources){fmax(a.registers, b.registers), fmax(a.spill_bytes, b.spill_bytes),
                       fmax(a.stack_bytes, b.stack_bytes), fmax(a.shared_bytes, b.shared_bytes)};
}

bool point_failed(const Point *point)
{
    return point->status >= STATUS_BUILD_FAILED;
}

GHashTable *run_feasible_benches(const Run *run)
{
    GHashTable *benches = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        if (point->status != STATUS_INFEASIBLE)
            g_hash_table_add(benches, (char *)point->bench);
    }
    return benches;
}

bool run_failed(const Run *run)
{
    g_autoptr(GHashTable) feasible = run_feasible_benches(run);
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        if (point_failed(point) || (!run->shard.count && !g_hash_table_contains(feasible, point->bench)))
            return true;
    }
    return false;
}

const Param *point_param(const Point *point, const char *name)
{
    for (guint i = 0; i < point->params->len; i++)
        if (g_str_equal(g_array_index(point->params, Param, i).name, name))
            return &g_array_index(point->params, Param, i);
    return NULL;
}

const Metric *point_metric(const Point *point, const char *name)
{
    for (guint i = 0; i < point->metrics->len; i++)
        if (g_str_equal(g_array_index(point->metrics, Metric, i).name, name))
            return &g_array_index(point->metrics, Metric, i);
    return NULL;
}

char *param_display(const Param *param)
{
    static const char *const suffixes[] = {"", "Ki", "Mi", "Gi"};
    // Sizes up to 8192 are better known by their digits: block=1024, m=4096.
    const gint64 least = 16384;
    gint64 value = 0;
    if (!g_ascii_string_to_signed(param->text, 10, least, G_MAXINT64, &value, NULL))
        return g_strdup(param->text);
    size_t power = 0;
    for (; power + 1 < G_N_ELEMENTS(suffixes) && value % 1024 == 0; power++)
        value /= 1024;
    return g_strdup_printf("%" PRId64 "%s", value, suffixes[power]);
}

static char *name_with_params(GString *name, const Point *point, bool axes_only)
{
    for (guint i = 0; i < point->params->len; i++) {
        const Param *param = &g_array_index(point->params, Param, i);
        if (axes_only && param->role != PARAM_AXIS)
            continue;
        g_autofree char *value = param_display(param);
        g_string_append_printf(name, " %s=%s", param->name, value);
    }
    return g_string_free(name, FALSE);
}

static gint compare_params(gconstpointer a, gconstpointer b)
{
    return strcmp(((const Param *)a)->name, ((const Param *)b)->name);
}

// What `name_of` calls the point with its parameters in alphabetical order.
static char *sorted_name(const Point *point, char *(*name_of)(const Point *))
{
    g_autoptr(GArray) params = g_array_copy(point->params);
    g_array_sort(params, compare_params);
    Point sorted = *point;
    sorted.params = params;
    return name_of(&sorted);
}

char *point_name(const Point *point)
{
    GString *name = g_string_new(point->bench);
    g_string_append(g_string_append_c(name, ' '), point->variant);
    return name_with_params(name, point, false);
}

char *problem_name(const Point *point)
{
    return name_with_params(g_string_new(point->family), point, true);
}

char *point_key(const Point *point)
{
    return sorted_name(point, point_name);
}

char *problem_key(const Point *point)
{
    return sorted_name(point, problem_name);
}
