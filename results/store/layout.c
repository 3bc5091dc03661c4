#include "results/store/layout.h"

#include <stddef.h>

// clang-format off
#define KIND_OF(Type, field)                                                                                           \
    _Generic(((Type *)NULL)->field, double: CELL_DOUBLE, int64_t: CELL_INT64, uint64_t: CELL_UINT64, bool: CELL_BOOL,  \
             const char *: CELL_LABEL)
// clang-format on
#define AT(title, Type, field) .name = (title), .offset = offsetof(Type, field)

#define FIELD(title, Type, field) AT(title, Type, field), .kind = KIND_OF(Type, field)
#define MAYBE(title, Type, field) FIELD(title, Type, field), .optional = true
#define TEXT(title, Type, field) AT(title, Type, field), .kind = CELL_TEXT
#define MAYBE_TEXT(title, Type, field) TEXT(title, Type, field), .optional = true
#define BLOB(title, Type, field) AT(title, Type, field), .kind = CELL_BLOB
#define WORD(title, Type, field, names)                                                                                \
    AT(title, Type, field), .kind = CELL_WORD, .words = (names), .word_count = G_N_ELEMENTS(names)
#define INDEX(title, Type, field, table) AT(title, Type, field), .kind = CELL_INDEX, .target = (table)
#define POINTER(title, Type, field, table) AT(title, Type, field), .kind = CELL_POINTER, .target = (table)
#define OWNER(title) .name = (title), .kind = CELL_OWNER
#define ROW(title) .name = (title), .kind = CELL_ROW

static const Column run_columns[] = {
    {FIELD("name", Run, name)},
    {MAYBE("suite_path", Run, suite_path)},
    {MAYBE_TEXT("suite_text", Run, suite_text)},
    {FIELD("seed", Run, seed)},
    {MAYBE("version", Run, version)},
    {MAYBE("started", Run, started)},
    {MAYBE_TEXT("command", Run, command)},
    {MAYBE("git_commit", Run, git_commit)},
    {FIELD("git_dirty", Run, git_dirty)},
    {MAYBE("baseline", Run, baseline)},
    {MAYBE("unfinished", Run, unfinished)},
    {MAYBE("shard", Run, shard.index)},
    {MAYBE("shard_count", Run, shard.count)},
    {MAYBE("shard_plan_hash", Run, shard.plan)},
    {MAYBE("shard_code_hash", Run, shard.code)},
};

static const Column blob_columns[] = {
    {FIELD("sha256", BlobPlace, hash)},
    {FIELD("offset_bytes", BlobPlace, offset)},
    {FIELD("size_bytes", BlobPlace, size)},
};

static const Column note_columns[] = {
    {.name = "note", .kind = CELL_TEXT},
};

static const Column file_columns[] = {
    {FIELD("path", DataFile, path)},
    {BLOB("blob", DataFile, blob)},
};

static const Column device_columns[] = {
    {ROW("device")},
    {FIELD("name", Device, name)},
    {MAYBE("uuid", Device, uuid)},
    {MAYBE("pci_bus_id", Device, pci_bus_id)},
    {MAYBE("driver", Device, driver)},
    {MAYBE("cuda", Device, cuda)},
    {MAYBE("cupti", Device, cupti)},
    {FIELD("cc", Device, cc)},
    {FIELD("sm_count", Device, sm_count)},
    {FIELD("max_threads", Device, max_threads)},
    {FIELD("shared_bytes", Device, shared_bytes)},
    {FIELD("l2_bytes", Device, l2_bytes)},
    {FIELD("memory_bytes", Device, memory_bytes)},
    {MAYBE("sm_clock_hz", Device, sm_clock_hz)},
    {MAYBE("memory_clock_hz", Device, memory_clock_hz)},
    {MAYBE("peak_bytes_per_s", Device, peak_bytes)},
    {MAYBE("peak_fp32_flops_per_s", Device, peak_fp32_flops)},
    {MAYBE("peak_fp64_flops_per_s", Device, peak_fp64_flops)},
    {MAYBE("tick_ns", Device, tick_ns)},
};

static const Column round_columns[] = {
    {ROW("round")},
    {MAYBE("sm_clock_hz", Round, sm_clock_hz)},
    {MAYBE("overhead_ns", Round, overhead_ns)},
    {FIELD("throttle_mask", Round, throttle)},
};

static const Column build_columns[] = {
    {ROW("build")},
    {WORD("status", Build, status, status_names)},
    {MAYBE_TEXT("reason", Build, reason)},
    {MAYBE("arch", Build, arch)},
    {MAYBE_TEXT("compiler", Build, compiler)},
    {MAYBE_TEXT("commands", Build, commands)},
    {MAYBE_TEXT("log", Build, log)},
    {MAYBE_TEXT("wrapper", Build, wrapper)},
    {MAYBE("recipe_hash", Build, recipe)},
    {MAYBE("code_hash", Build, code_hash)},
    {BLOB("cubin", Build, cubin), .optional = true},
    {BLOB("host", Build, host), .optional = true},
    {FIELD("relocatable", Build, relocatable)},
};

static const Column flag_columns[] = {
    {OWNER("build")},
    {TEXT("flag", Flag, text)},
    {MAYBE_TEXT("origin", Flag, origin)},
};

static const Column ptx_columns[] = {
    {OWNER("build")},
    {.name = "blob", .kind = CELL_BLOB},
};

static const Column kernel_columns[] = {
    {OWNER("build")},
    {TEXT("symbol", Kernel, symbol)},
    {MAYBE_TEXT("signature", Kernel, signature)},
    {MAYBE_TEXT("parameters", Kernel, parameters)},
    {MAYBE("max_threads", Kernel, max_threads)},
    {MAYBE("registers", Kernel, resources.registers)},
    {MAYBE("spill_bytes", Kernel, resources.spill_bytes)},
    {MAYBE("stack_bytes", Kernel, resources.stack_bytes)},
    {MAYBE("shared_bytes", Kernel, resources.shared_bytes)},
};

static const Column variable_columns[] = {
    {OWNER("build")},
    {FIELD("name", Variable, name)},
    {TEXT("symbol", Variable, symbol)},
};

static const Column slot_columns[] = {
    {OWNER("build")},
    {.name = "name", .kind = CELL_LABEL},
};

static const Column point_columns[] = {
    {ROW("point")},
    {.name = "name", .kind = CELL_NAME, .name_of = point_name},
    {.name = "problem", .kind = CELL_NAME, .name_of = problem_name},
    {FIELD("bench", Point, bench)},
    {FIELD("family", Point, family)},
    {FIELD("variant", Point, variant)},
    {MAYBE("arch", Point, arch)},
    {MAYBE("place", Point, place)},
    {WORD("status", Point, status, status_names)},
    {MAYBE_TEXT("reason", Point, reason)},
    {FIELD("time_ns", Point, time_ns.value)},
    {FIELD("ci_low_ns", Point, time_ns.low)},
    {FIELD("ci_high_ns", Point, time_ns.high)},
    {WORD("checked", Point, checked, checked_names)},
    {WORD("timed", Point, timed, timed_names)},
    {MAYBE_TEXT("disturbance", Point, disturbance)},
    {INDEX("device", Point, device, TABLE_DEVICES)},
    {MAYBE("registers", Point, resources.registers)},
    {MAYBE("spill_bytes", Point, resources.spill_bytes)},
    {MAYBE("stack_bytes", Point, resources.stack_bytes)},
    {MAYBE("shared_bytes", Point, resources.shared_bytes)},
    {MAYBE("dynamic_shared_bytes", Point, dynamic_shared_bytes)},
    {MAYBE("threads", Point, threads)},
    {MAYBE("occupancy_fraction", Point, occupancy)},
    {MAYBE("bytes", Point, bytes)},
    {MAYBE("flops", Point, flops)},
    {MAYBE("items", Point, items)},
    {MAYBE("output_bytes", Point, output_bytes)},
    {MAYBE("peak_flops_per_s", Point, peak_flops)},
    {FIELD("warm", Point, warm)},
    {MAYBE("threshold_fraction", Point, threshold)},
    {MAYBE_TEXT("launch", Point, launch)},
    {MAYBE_TEXT("data_key", Point, data_key)},
    {POINTER("build", Point, build, TABLE_BUILDS)},
    {POINTER("formulas_build", Point, formulas, TABLE_BUILDS)},
    {POINTER("reference_build", Point, reference, TABLE_BUILDS)},
    {MAYBE("error_max", Point, error_max)},
    {MAYBE("error_mean", Point, error_mean)},
};

static const Column param_columns[] = {
    {OWNER("point")},
    {FIELD("name", Param, name)},
    {FIELD("value", Param, text)},
    {FIELD("number", Param, number)},
    {WORD("role", Param, role, param_role_names)},
};

static const Column sample_columns[] = {
    {OWNER("point")},
    {INDEX("round", Sample, round, TABLE_ROUNDS)},
    {FIELD("time_ns", Sample, time_ns)},
};

static const Column metric_columns[] = {
    {OWNER("point")},
    {FIELD("name", Metric, name)},
    {FIELD("value", Metric, value)},
    {FIELD("unit", Metric, unit)},
};

static const Column step_columns[] = {
    {OWNER("point")},
    {TEXT("kernel", Step, kernel)},
    {FIELD("time_ns", Step, time_ns)},
    {FIELD("share_fraction", Step, share)},
};

G_STATIC_ASSERT(ANSWER_PROJECTIONS == 4);
static const Column answer_columns[] = {
    {OWNER("point")},
    {FIELD("buffer", Answer, buffer)},
    {FIELD("hash", Answer, hash)},
    {FIELD("projection_0", Answer, projections[0])},
    {FIELD("projection_1", Answer, projections[1])},
    {FIELD("projection_2", Answer, projections[2])},
    {FIELD("projection_3", Answer, projections[3])},
    {FIELD("slack", Answer, slack)},
};

static const Column comparison_columns[] = {
    {ROW("comparison")},
    {FIELD("name", Comparison, name)},
    {POINTER("point", Comparison, point, TABLE_POINTS)},
    {WORD("verdict", Comparison, verdict, verdict_names)},
    {FIELD("accepted", Comparison, accepted)},
    {MAYBE_TEXT("why", Comparison, why)},
    {MAYBE("threshold_fraction", Comparison, threshold)},
    {MAYBE("base_time_ns", Comparison, base_time_ns)},
    {MAYBE("ratio", Comparison, ratio.value)},
    {MAYBE("ratio_low", Comparison, ratio.low)},
    {MAYBE("ratio_high", Comparison, ratio.high)},
};

static const Column base_sample_columns[] = {
    {OWNER("comparison")},
    {INDEX("round", Sample, round, TABLE_ROUNDS)},
    {FIELD("time_ns", Sample, time_ns)},
};

static gpointer add_build(Run *run)
{
    return run_add_build(run);
}

static gpointer add_point(Run *run)
{
    return run_add_point(run);
}

static gpointer add_comparison(Run *run)
{
    return run_add_comparison(run);
}

#define TABLE(title, list) .name = (title), .columns = (list), .column_count = G_N_ELEMENTS(list)
#define HELD(how, table, Type, field) .holding = (how), .owner = (table), .offset = offsetof(Type, field)

const Table store_tables[TABLE_COUNT] = {
    [TABLE_RUN] = {TABLE("run", run_columns)},
    [TABLE_BLOBS] = {TABLE("blobs", blob_columns)},
    [TABLE_NOTES] = {TABLE("notes", note_columns), HELD(HELD_STRINGS, TABLE_RUN, Run, notes)},
    [TABLE_FILES] = {TABLE("files", file_columns), HELD(HELD_VALUES, TABLE_RUN, Run, files)},
    [TABLE_DEVICES] = {TABLE("devices", device_columns), HELD(HELD_VALUES, TABLE_RUN, Run, devices)},
    [TABLE_ROUNDS] = {TABLE("rounds", round_columns), HELD(HELD_VALUES, TABLE_RUN, Run, rounds)},
    [TABLE_BUILDS] = {TABLE("builds", build_columns), HELD(HELD_OBJECTS, TABLE_RUN, Run, builds), .add = add_build},
    [TABLE_FLAGS] = {TABLE("flags", flag_columns), HELD(HELD_VALUES, TABLE_BUILDS, Build, flags)},
    [TABLE_PTX] = {TABLE("ptx", ptx_columns), HELD(HELD_STRINGS, TABLE_BUILDS, Build, ptx)},
    [TABLE_KERNELS] = {TABLE("kernels", kernel_columns), HELD(HELD_VALUES, TABLE_BUILDS, Build, kernels)},
    [TABLE_VARIABLES] = {TABLE("variables", variable_columns), HELD(HELD_VALUES, TABLE_BUILDS, Build, variables)},
    [TABLE_SLOTS] = {TABLE("slots", slot_columns), HELD(HELD_STRINGS, TABLE_BUILDS, Build, slots)},
    [TABLE_POINTS] = {TABLE("points", point_columns), HELD(HELD_OBJECTS, TABLE_RUN, Run, points), .add = add_point},
    [TABLE_PARAMS] = {TABLE("params", param_columns), HELD(HELD_VALUES, TABLE_POINTS, Point, params)},
    [TABLE_SAMPLES] = {TABLE("samples", sample_columns), HELD(HELD_VALUES, TABLE_POINTS, Point, samples)},
    [TABLE_METRICS] = {TABLE("metrics", metric_columns), HELD(HELD_VALUES, TABLE_POINTS, Point, metrics)},
    [TABLE_STEPS] = {TABLE("steps", step_columns), HELD(HELD_VALUES, TABLE_POINTS, Point, steps)},
    [TABLE_ANSWERS] = {TABLE("answers", answer_columns), HELD(HELD_VALUES, TABLE_POINTS, Point, answers)},
    [TABLE_COMPARISONS] = {TABLE("comparisons", comparison_columns), HELD(HELD_OBJECTS, TABLE_RUN, Run, comparisons),
                           .add = add_comparison},
    [TABLE_BASE_SAMPLES] = {TABLE("base_samples", base_sample_columns),
                            HELD(HELD_VALUES, TABLE_COMPARISONS, Comparison, base_samples)},
};

static GArray *values_in(const Table *table, gconstpointer owner)
{
    return G_STRUCT_MEMBER(GArray *, owner, table->offset);
}

static GPtrArray *pointers_in(const Table *table, gconstpointer owner)
{
    return G_STRUCT_MEMBER(GPtrArray *, owner, table->offset);
}

guint layout_count(const Table *table, gconstpointer owner)
{
    return table->holding == HELD_VALUES ? values_in(table, owner)->len : pointers_in(table, owner)->len;
}

gpointer layout_item(const Table *table, gconstpointer owner, guint index)
{
    if (table->holding == HELD_VALUES) {
        GArray *values = values_in(table, owner);
        return values->data + (size_t)index * g_array_get_element_size(values);
    }
    gpointer *slot = &pointers_in(table, owner)->pdata[index];
    return table->holding == HELD_OBJECTS ? *slot : (gpointer)slot;
}

gpointer layout_append(const Table *table, gpointer owner)
{
    if (table->holding == HELD_OBJECTS)
        return table->add(owner);
    const guint index = layout_count(table, owner);
    if (table->holding == HELD_VALUES)
        g_array_set_size(values_in(table, owner), index + 1);
    else
        g_ptr_array_add(pointers_in(table, owner), NULL);
    return layout_item(table, owner, index);
}
