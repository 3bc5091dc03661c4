#include "bench/compile/batch.h"

#include "bench/compile/builder.h"
#include "bench/compile/product.h"
#include "results/error.h"

#include <sched.h>

enum { STOP_INTERVAL_US = 50000 };

typedef struct {
    Order order;
    Build *build;
    char *key;
    Built built;
    GError *error;
} Task;

struct Batch {
    Run *run;
    GPtrArray *tasks;       // Task: those that wait.
    GHashTable *by_recipe;  // recipe_spell()'s text -> Build.
    GHashTable *toolchains; // The programs that were asked for -> Toolchain.
    GString *spelling;
};

// What the compiling threads share.
typedef struct {
    Workspace *workspace;
    GAsyncQueue *finished; // Task.
} Crew;

static void task_free(Task *task)
{
    order_release(&task->order);
    built_release(&task->built);
    g_clear_error(&task->error);
    g_free(task->key);
    g_free(task);
}

Batch *batch_new(Run *run)
{
    Batch *batch = g_new(Batch, 1);
    *batch = (Batch){
        .run = run,
        .tasks = g_ptr_array_new_with_free_func((GDestroyNotify)task_free),
        .by_recipe = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .toolchains = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)toolchain_free),
        .spelling = g_string_new(NULL),
    };
    return batch;
}

void batch_free(Batch *batch)
{
    g_ptr_array_unref(batch->tasks);
    g_hash_table_unref(batch->by_recipe);
    g_hash_table_unref(batch->toolchains);
    g_string_free(batch->spelling, TRUE);
    g_free(batch);
}

Build *batch_add(Batch *batch, Recipe *recipe, Purpose purpose)
{
    if (!recipe)
        return NULL;
    recipe_spell(recipe, purpose, g_string_truncate(batch->spelling, 0));
    Build *known = g_hash_table_lookup(batch->by_recipe, batch->spelling->str);
    if (known) {
        recipe_free(recipe);
        return known;
    }
    Task *task = g_new(Task, 1);
    *task = (Task){.order = order_new(recipe, purpose), .build = run_add_build(batch->run)};
    g_autofree char *hash =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, batch->spelling->str, (gssize)batch->spelling->len);
    task->build->recipe = run_text(batch->run, hash);
    g_ptr_array_add(batch->tasks, task);
    g_hash_table_insert(batch->by_recipe, g_strdup(batch->spelling->str), task->build);
    return task->build;
}

static bool equip(Batch *batch, Order *order, Cache *cache, GError **error)
{
    const char *nvcc = order->recipe->nvcc, *host = order->host_compiler;
    g_autofree char *key = g_strconcat(nvcc ? nvcc : "", "\n", host, NULL);
    Toolchain *toolchain = g_hash_table_lookup(batch->toolchains, key);
    if (!toolchain && (toolchain = toolchain_find(nvcc, host, cache, error)))
        g_hash_table_insert(batch->toolchains, g_steal_pointer(&key), toolchain);
    order->toolchain = toolchain;
    return toolchain;
}

static void report(Monitor *monitor, size_t done, size_t total)
{
    if (monitor)
        monitor->progress(monitor, "compiling", done, total);
}

// Roughly how long a build takes, against others.
static guint weight(const Task *task)
{
    const Recipe *recipe = task->order.recipe;
    return (order_is_shared_object(&task->order) ? 8U : 0U) + (recipe->lto ? 2U : 0U) + recipe->separable;
}

static gint longest_first(gconstpointer a, gconstpointer b)
{
    return (gint)weight(*(Task *const *)b) - (gint)weight(*(Task *const *)a);
}

static void work(gpointer data, gpointer shared)
{
    Task *task = data;
    const Crew *crew = shared;
    task->built = builder_run(&task->order, crew->workspace, &task->error);
    g_async_queue_push(crew->finished, task);
}

// g_get_num_processors() of older GLibs counts those that a job scheduler withholds.
guint compile_jobs(const CompileOptions *options)
{
    cpu_set_t allowed;
    if (options->jobs)
        return options->jobs;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (guint)CPU_COUNT(&allowed) : g_get_num_processors();
}

// NULL once `*stop` is set.
static Task *next_finished(const Crew *crew, const volatile sig_atomic_t *stop, GError **error)
{
    while (!stop || !*stop) {
        Task *task = g_async_queue_timeout_pop(crew->finished, STOP_INTERVAL_US);
        if (task)
            return task;
    }
    workspace_halt(crew->workspace);
    fail_with(error, EXIT_FAILED, "interrupted");
    return NULL;
}

static bool compile_missing(Batch *batch, GPtrArray *missing, Cache *cache, const CompileOptions *options,
                            GError **error)
{
    const guint jobs = compile_jobs(options);
    Monitor *monitor = options->monitor;
    g_autoptr(Workspace) workspace = workspace_new(jobs, error);
    if (!workspace)
        return false;
    g_autoptr(GAsyncQueue) finished = g_async_queue_new();
    Crew crew = {workspace, finished};
    // The threads are its own, since a compiler dies with the thread that started it.
    g_autoptr(GError) cause = NULL;
    GThreadPool *pool = g_thread_pool_new(work, &crew, (gint)MIN(jobs, missing->len), TRUE, &cause);
    bool sound = !cause || fail_with(error, EXIT_MACHINE, "cannot start %u compilers: %s; try a smaller --jobs", jobs,
                                     cause->message);
    g_ptr_array_sort(missing, longest_first);
    report(monitor, 0, missing->len);
    for (guint i = 0; sound && i < missing->len; i++)
        g_thread_pool_push(pool, g_ptr_array_index(missing, i), NULL);
    for (guint done = 1; sound && done <= missing->len; done++) {
        Task *task = next_finished(&crew, options->stop, error);
        sound = task && !task->error;
        if (task && task->error)
            g_propagate_error(error, g_steal_pointer(&task->error));
        if (!sound)
            break;
        if (task->built.lasting)
            cache_put(cache, task->key, task->built.product, &task->built.inputs);
        product_unpack(task->built.product, &task->order, batch->run, task->build);
        built_release(&task->built);
        report(monitor, done, missing->len);
    }
    if (pool)
        g_thread_pool_free(pool, TRUE, TRUE);
    return sound;
}

static bool compile_tasks(Batch *batch, const CompileOptions *options, GError **error)
{
    g_autoptr(Cache) cache = cache_open(CACHE_BYTES);
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    for (guint i = 0; i < batch->tasks->len; i++) {
        Task *task = g_ptr_array_index(batch->tasks, i);
        if (!equip(batch, &task->order, cache, error))
            return false;
        task->key = order_key(&task->order);
        g_autoptr(GVariant) product = cache_get(cache, task->key);
        if (product)
            product_unpack(product, &task->order, batch->run, task->build);
        else
            g_ptr_array_add(missing, task);
    }
    if (missing->len && !compile_missing(batch, missing, cache, options, error))
        return false;
    if (cache_trouble(cache))
        run_note(batch->run, "%s", cache_trouble(cache));
    return true;
}

bool batch_compile(Batch *batch, const CompileOptions *options, GError **error)
{
    const bool compiled = !batch->tasks->len || compile_tasks(batch, options, error);
    g_ptr_array_set_size(batch->tasks, 0);
    return compiled;
}
