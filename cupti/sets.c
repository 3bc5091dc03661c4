#include "cupti/sets.h"

#include <fnmatch.h>
#include <string.h>

// clang-format off
#define SUM(...) (const CounterTerm[]){__VA_ARGS__, {0}}
#define TIMES(factor, name) {.counter = name ".sum", .weight = (factor)}
#define COUNT(name) TIMES(1, name)
#define EITHER(name, other) {.counter = name ".sum", .weight = 1, .alternative = other ".sum"}
#define IF_ANY(factor, name) {.counter = name ".sum", .weight = (factor), .optional = true}

// The most that a counter could have reached in the kernel's time, or in the cycles in which its unit had work.
#define PEAK_ELAPSED(name) SUM({.counter = name ".sum.peak_sustained_elapsed", .weight = 1})
#define PEAK_ACTIVE(name) SUM({.counter = name ".sum.peak_sustained_active", .weight = 1})

// The last two fields of a formula.
#define TOTAL(...) SUM(__VA_ARGS__), NULL
#define UTILIZATION(name) SUM(COUNT(name)), PEAK_ACTIVE(name)
#define HIT_RATE(name) SUM(COUNT(name "_lookup_hit")), SUM(COUNT(name "_lookup_hit"), COUNT(name "_lookup_miss"))
#define STALL(reason) SUM(COUNT("smsp__warps_issue_stalled_" reason)), SUM(COUNT("smsp__warps_active"))

#define DRAM_READ EITHER("dram__bytes_read", "dram__bytes_op_read")
#define DRAM_WRITE EITHER("dram__bytes_write", "dram__bytes_op_write")
#define GLOBAL(what) SUM(COUNT("l1tex__t_" what "_pipe_lsu_mem_global_op_ld"), \
                         COUNT("l1tex__t_" what "_pipe_lsu_mem_global_op_st"))
#define OPERATION(name) "smsp__sass_thread_inst_executed_op_" name "_pred_on"

// These fit one pass on GH100. Any of the other sets' counters would take a second.
static const MetricFormula overview[] = {
    {"instructions", "instructions", "Instructions executed, counted once for each warp",
     TOTAL(COUNT("smsp__inst_executed"))},
    {"dram_read_bytes", "B", "Bytes read from the GPU's memory", TOTAL(DRAM_READ)},
    {"dram_write_bytes", "B", "Bytes written to the GPU's memory; writes that are still in L2 at the end are not counted",
     TOTAL(DRAM_WRITE)},
    {"dram_utilization", "%", "Memory traffic as a share of the peak; near 90 the kernel is bound by memory",
     SUM(DRAM_READ, DRAM_WRITE), PEAK_ELAPSED("dram__bytes")},
    {"achieved_occupancy", "%", "Warps resident on a busy SM, as a share of the most that it holds",
     UTILIZATION("sm__warps_active")},
    {"issue_utilization", "%", "Cycles in which a busy scheduler issued an instruction; low means that warps wait",
     UTILIZATION("smsp__issue_active")},
    {"l1_hit_rate", "%", "Sectors that were found in L1", HIT_RATE("l1tex__t_sectors")},
    {"active_lanes", "threads", "Threads that take part in an instruction; fewer than 32 means divergence",
     SUM(COUNT("smsp__thread_inst_executed")), SUM(COUNT("smsp__inst_executed"))},
    {0},
};

static const MetricFormula memory[] = {
    {"l2_hit_rate", "%", "Sectors that were found in L2", HIT_RATE("lts__t_sectors")},
    {"l2_bytes", "B", "Bytes asked of L2", TOTAL(TIMES(32, "lts__t_sectors"))},
    {"sectors_per_request", "sectors", "32-byte sectors in a warp's global load or store; coalesced floats take 4",
     GLOBAL("sectors"), GLOBAL("requests")},
    {"bank_conflicts", "conflicts", "Extra cycles that shared memory took because accesses met in a bank",
     TOTAL(COUNT("l1tex__data_bank_conflicts_pipe_lsu_mem_shared"))},
    {"shared_loads", "instructions", "Loads from shared memory", TOTAL(COUNT("smsp__inst_executed_op_shared_ld"))},
    {"shared_stores", "instructions", "Stores to shared memory", TOTAL(COUNT("smsp__inst_executed_op_shared_st"))},
    {"local_loads", "instructions", "Loads from local memory: spills, the stack, and arrays with a variable index",
     TOTAL(COUNT("smsp__inst_executed_op_local_ld"))},
    {"local_stores", "instructions", "Stores to local memory", TOTAL(COUNT("smsp__inst_executed_op_local_st"))},
    {0},
};

static const MetricFormula compute[] = {
    {"fp32_flops", "flop", "Single-precision additions and multiplications; a fused one counts as two",
     TOTAL(COUNT(OPERATION("fadd")), COUNT(OPERATION("fmul")), TIMES(2, OPERATION("ffma")),
           IF_ANY(2, OPERATION("fadd2")), IF_ANY(2, OPERATION("fmul2")), IF_ANY(4, OPERATION("ffma2")))},
    {"fp64_flops", "flop", "The same in double precision; in float code they come from constants such as 0.5",
     TOTAL(COUNT(OPERATION("dadd")), COUNT(OPERATION("dmul")), TIMES(2, OPERATION("dfma")))},
    {"fma_utilization", "%", "How busy the pipe for float arithmetic and integer products was",
     UTILIZATION("sm__pipe_fma_cycles_active")},
    {"alu_utilization", "%", "How busy the pipe for integer, logic and comparison instructions was",
     UTILIZATION("sm__pipe_alu_cycles_active")},
    {"fp64_utilization", "%", "How busy the double-precision pipe was", UTILIZATION("sm__pipe_fp64_cycles_active")},
    {"tensor_utilization", "%", "How busy the tensor cores were", UTILIZATION("sm__pipe_tensor_cycles_active")},
    {"special_utilization", "%", "How busy the pipe for sines, exponentials, roots and conversions was",
     UTILIZATION("sm__inst_executed_pipe_xu")},
    {0},
};

static const MetricFormula stalls[] = {
    {"stall_long_scoreboard", "%", "Waiting for global, local or texture memory", STALL("long_scoreboard")},
    {"stall_short_scoreboard", "%", "Waiting for shared memory or a special function", STALL("short_scoreboard")},
    {"stall_wait", "%", "Waiting for the result of arithmetic", STALL("wait")},
    {"stall_barrier", "%", "Waiting for the block's other warps at a barrier", STALL("barrier")},
    {"stall_membar", "%", "Waiting at a memory fence", STALL("membar")},
    {"stall_math_pipe_throttle", "%", "The arithmetic pipe was full", STALL("math_pipe_throttle")},
    {"stall_lg_throttle", "%", "The queue for global and local memory was full", STALL("lg_throttle")},
    {"stall_mio_throttle", "%", "The queue for shared memory and special functions was full", STALL("mio_throttle")},
    {"stall_tex_throttle", "%", "The queue for textures was full", STALL("tex_throttle")},
    {"stall_no_instruction", "%", "Waiting for instructions to be fetched", STALL("no_instruction")},
    {"stall_imc_miss", "%", "Waiting for the constant cache (before Blackwell)", STALL("imc_miss")},
    {"stall_branch_resolving", "%", "Waiting for a branch's target", STALL("branch_resolving")},
    {"stall_dispatch", "%", "Held back by the dispatcher", STALL("dispatch_stall")},
    {"stall_drain", "%", "Finished, and waiting for its stores", STALL("drain")},
    {"stall_sleeping", "%", "Asleep", STALL("sleeping")},
    {"stall_gmma", "%", "Waiting for a warp group's matrix product (Hopper)", STALL("gmma")},
    {"stall_not_selected", "%", "Ready, but another warp was chosen: there are warps to spare", STALL("not_selected")},
    {0},
};

static const MetricFormula energy[] = {
    {"energy", "J", "The GPU's energy for one launch, idle draw included", NULL, NULL},
    {"power", "W", "The GPU's mean draw while the point is launched in a loop", NULL, NULL},
    {0},
};

static const MetricFormula none[] = {{0}};

const MetricSet metric_sets[] = {
    {"overview", "What bounds the kernel; the default", overview},
    {"memory", "Caches, coalescing, shared memory and spills", memory},
    {"compute", "Arithmetic, and how busy each pipe of a busy SM was", compute},
    {"stalls", "Why warps did not issue, as shares of the time that they were resident", stalls},
    {"energy", "From NVML; needs no permission, and takes a few seconds a point", energy},
    {"none", "Timings only", none},
    {0},
};
// clang-format on

const MetricSet *metric_set_find(const char *name)
{
    for (const MetricSet *set = metric_sets; set->name; set++)
        if (g_str_equal(set->name, name))
            return set;
    return NULL;
}

const MetricFormula *metric_formula_find(const char *name)
{
    for (const MetricSet *set = metric_sets; set->name; set++)
        for (const MetricFormula *metric = set->metrics; metric->name; metric++)
            if (g_str_equal(metric->name, name))
                return metric;
    return NULL;
}

static const char *nearest_name(const char *word)
{
    g_autoptr(GArray) names = g_array_new(TRUE, FALSE, sizeof(const char *));
    for (const MetricSet *set = metric_sets; set->name; set++) {
        g_array_append_val(names, set->name);
        for (const MetricFormula *metric = set->metrics; metric->name; metric++)
            g_array_append_val(names, metric->name);
    }
    return nearest_word(word, &g_array_index(names, const char *, 0));
}

bool metric_word_check(const char *word, GError **error)
{
    if (metric_set_find(word) || metric_formula_find(word))
        return true;

    // CUPTI's are UNIT__COUNTER.ROLLUP, with perhaps a sub-metric.
    const char *counter = strstr(word, "__");
    if (counter && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.")])
        return strchr(counter, '.') ||
               fail_with(error, EXIT_BAD_INPUT,
                         "the metric '%s' needs a roll-up, as in '%s.sum' for a counter; 'cubench metrics %s' gives "
                         "its spellings",
                         word, word, word);

    const char *nearest = nearest_name(word);
    if (nearest)
        return fail_with(error, EXIT_BAD_INPUT, "unknown metric '%s'; did you mean '%s'?", word, nearest);
    return fail_with(error, EXIT_BAD_INPUT, "unknown metric '%s'; 'cubench metrics' lists the sets and metrics", word);
}

bool metric_name_matches(const char *name, const char *pattern)
{
    const char *counter = strstr(pattern, "__");
    const size_t length = counter ? (size_t)(strchrnul(counter, '.') - pattern) : strlen(pattern);
    g_autofree char *anywhere = g_strdup_printf("*%.*s*", (int)length, pattern);
    return fnmatch(anywhere, name, FNM_CASEFOLD) == 0;
}
