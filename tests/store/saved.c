#include "tests/store/saved.h"

#include <inttypes.h>

char *manual_passage(const char *pattern)
{
    g_autofree char *manual = read_text("docs/results.md");
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    ck_assert_msg(g_regex_match(regex, manual, 0, &match), "the manual has nothing like '%s'", pattern);
    return g_match_info_fetch(match, 1);
}

static void dump_texts(GString *dump, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(dump, texts[i] ? "<%s>\n" : "%s\n", texts[i] ? texts[i] : "NULL");
}

static void dump_numbers(GString *dump, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(dump, "%a\n", numbers[i]);
}

static void dump_integers(GString *dump, const uint64_t *integers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(dump, "%" PRIu64 "\n", integers[i]);
}

#define LIST(Type, ...) (const Type[]){__VA_ARGS__}, sizeof((const Type[]){__VA_ARGS__}) / sizeof(Type)
typedef const char *Text;
#define TEXTS(...) dump_texts(dump, LIST(Text, __VA_ARGS__))
#define NUMBERS(...) dump_numbers(dump, LIST(double, __VA_ARGS__))
#define INTEGERS(...) dump_integers(dump, LIST(uint64_t, __VA_ARGS__))
#define RESOURCES(of) NUMBERS((of).registers, (of).spill_bytes, (of).stack_bytes, (of).shared_bytes)

// Runs the statements with `it` at each element.
#define EACH(Type, array, ...)                                                                                         \
    for (guint i = 0; i < (array)->len; i++) {                                                                         \
        const Type *it = &g_array_index(array, Type, i);                                                               \
        TEXTS(#array);                                                                                                 \
        __VA_ARGS__;                                                                                                   \
    }

static uint64_t place_of(GPtrArray *array, gconstpointer item)
{
    guint place = 0;
    return g_ptr_array_find(array, item, &place) ? place : UINT64_MAX;
}

static void dump_blob(GString *dump, const Run *run, const char *hash)
{
    GBytes *blob = run_blob(run, hash);
    g_autofree char *digest = blob ? g_compute_checksum_for_bytes(G_CHECKSUM_MD5, blob) : NULL;
    TEXTS(hash, digest);
}

static void dump_samples(GString *dump, const GArray *samples)
{
    EACH(Sample, samples, NUMBERS(it->round, it->time_ns))
}

static void dump_build(GString *dump, const Run *run, const Build *build)
{
    TEXTS(build->reason, build->arch, build->compiler, build->commands, build->log, build->wrapper, build->recipe,
          build->code_hash);
    INTEGERS(build->status, build->relocatable, build->ptx->len);
    dump_blob(dump, run, build->cubin);
    dump_blob(dump, run, build->host);
    for (guint i = 0; i < build->ptx->len; i++)
        dump_blob(dump, run, g_ptr_array_index(build->ptx, i));
    dump_texts(dump, (const Text *)build->slots->pdata, build->slots->len);
    EACH(Flag, build->flags, TEXTS(it->text, it->origin))
    EACH(Kernel, build->kernels, TEXTS(it->symbol, it->signature, it->parameters), NUMBERS(it->max_threads),
         RESOURCES(it->resources))
    EACH(Variable, build->variables, TEXTS(it->name, it->symbol))
}

static void dump_point(GString *dump, const Run *run, const Point *point)
{
    TEXTS(point->bench, point->family, point->variant, point->arch, point->reason, point->launch, point->data_key,
          point->disturbance);
    INTEGERS((uint64_t)point->place, point->status, point->warm, point->device, point->checked, point->timed,
             place_of(run->builds, point->build), place_of(run->builds, point->formulas),
             place_of(run->builds, point->reference), place_of(run->comparisons, point->comparison));
    NUMBERS(point->threads, point->dynamic_shared_bytes, point->bytes, point->flops, point->items, point->output_bytes,
            point->threshold, point->occupancy, point->peak_flops, point->time_ns.value, point->time_ns.low,
            point->time_ns.high, point->error_max, point->error_mean);
    RESOURCES(point->resources);
    dump_samples(dump, point->samples);
    EACH(Param, point->params, TEXTS(it->name, it->text), NUMBERS(it->number, it->role))
    EACH(Metric, point->metrics, TEXTS(it->name, it->unit), NUMBERS(it->value))
    EACH(Step, point->steps, TEXTS(it->kernel), NUMBERS(it->time_ns, it->share))
    EACH(Answer, point->answers, TEXTS(it->buffer), INTEGERS(it->hash), NUMBERS(it->slack),
         dump_numbers(dump, it->projections, ANSWER_PROJECTIONS))
}

static void dump_comparison(GString *dump, const Run *run, const Comparison *comparison)
{
    TEXTS(comparison->name, comparison->why);
    INTEGERS(place_of(run->points, comparison->point), comparison->verdict, comparison->accepted);
    NUMBERS(comparison->threshold, comparison->base_time_ns, comparison->ratio.value, comparison->ratio.low,
            comparison->ratio.high);
    dump_samples(dump, comparison->base_samples);
}

static void dump_device(GString *dump, const Device *device)
{
    TEXTS(device->name, device->uuid, device->pci_bus_id, device->driver, device->cuda, device->cupti);
    NUMBERS((double)device->cc, (double)device->sm_count, (double)device->max_threads, (double)device->shared_bytes,
            (double)device->l2_bytes, (double)device->memory_bytes, device->sm_clock_hz, device->memory_clock_hz,
            device->peak_bytes, device->peak_fp32_flops, device->peak_fp64_flops, device->tick_ns);
}

char *dump_run(const Run *run)
{
    GString *dump = g_string_new(NULL);
    TEXTS(run->name, run->suite_path, run->suite_text, run->version, run->started, run->command, run->git_commit,
          run->baseline, run->shard.plan, run->shard.code);
    INTEGERS(run->seed, run->git_dirty, run->unfinished, (uint64_t)run->shard.index, (uint64_t)run->shard.count,
             g_hash_table_size(run->blobs));
    dump_texts(dump, (const Text *)run->notes->pdata, run->notes->len);
    EACH(Device, run->devices, dump_device(dump, it))
    EACH(Round, run->rounds, NUMBERS(it->sm_clock_hz, it->overhead_ns), INTEGERS(it->throttle))
    EACH(DataFile, run->files, TEXTS(it->path), dump_blob(dump, run, it->blob))
    for (guint i = 0; i < run->builds->len; i++)
        dump_build(dump, run, g_ptr_array_index(run->builds, i));
    for (guint i = 0; i < run->points->len; i++)
        dump_point(dump, run, g_ptr_array_index(run->points, i));
    for (guint i = 0; i < run->comparisons->len; i++)
        dump_comparison(dump, run, g_ptr_array_index(run->comparisons, i));
    return g_string_free(dump, FALSE);
}
