// cubench doctor: what this machine has and lacks.
#include "bench/cli/command.h"
#include "bench/cli/steps/tools.h"
#include "bench/compile/toolchain.h"
#include "bench/measure/checkup.h"
#include "results/format.h"
#include "results/report/gnuplot.h"
#include "results/text_table.h"

#include <inttypes.h>
#include <string.h>

typedef enum { HEALTH_OK, HEALTH_LIMITED, HEALTH_MISSING } Health;

enum { HEALTH_WIDTH = 9, SUBJECT_WIDTH = 19 };

// Further lines of the text hang under its first. Returns whether a suite can run with things as they are.
G_GNUC_PRINTF(3, 4) static bool tell(Health health, const char *subject, const char *format, ...)
{
    static const char *const words[] = {"ok", "limited", "missing"};
    static const Style styles[] = {STYLE_PLAIN, STYLE_WARNING, STYLE_BAD};
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_auto(GStrv) parts = g_strsplit(text, "\n", 2);
    text_print(stdout, styles[health], 0, "%-*s%-*s%s", HEALTH_WIDTH, words[health], SUBJECT_WIDTH, subject, parts[0]);
    if (parts[1])
        text_print(stdout, styles[health], HEALTH_WIDTH + SUBJECT_WIDTH, "%s", parts[1]);
    fflush(stdout);
    return health != HEALTH_MISSING;
}

// The toolchain, if it compiles.
static Toolchain *examine_compilers(Cache *cache)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Toolchain) toolchain = toolchain_find(NULL, NULL, cache, &error);
    if (!toolchain) {
        tell(HEALTH_MISSING, strstr(error->message, "the host compiler") ? "host compiler" : "nvcc", "%s",
             error->message);
        return NULL;
    }
    tell(HEALTH_OK, "nvcc", "%s at %s\nbuilds for %s", toolchain->nvcc_version, toolchain->nvcc, toolchain->targets);
    if (!toolchain_check_host(toolchain, &error)) {
        tell(HEALTH_MISSING, "host compiler", "%s", error->message);
        return NULL;
    }
    tell(HEALTH_OK, "host compiler", "%s at %s, which nvcc accepts", toolchain->host_version, toolchain->host);
    return g_steal_pointer(&toolchain);
}

static char *describe_device(const Device *device)
{
    g_autofree char *memory = format_bytes((double)device->memory_bytes);
    g_autofree char *bandwidth = format_si(device->peak_bytes, "B/s");
    g_autofree char *l2 = format_bytes((double)device->l2_bytes);
    g_autofree char *clock = format_si(device->sm_clock_hz, "Hz");
    g_autofree char *fp32 = format_si(device->peak_fp32_flops, "FLOP/s");
    g_autofree char *fp64 = format_si(device->peak_fp64_flops, "FLOP/s");
    g_autofree char *shared = format_bytes((double)device->shared_bytes);
    return g_strdup_printf("%s, arch %" PRId64 ", %s\n%s at %s, L2 %s\n%" PRId64 " SMs at %s, fp32 %s, fp64 %s\n"
                           "a block has up to %" PRId64 " threads and %s of shared memory",
                           device->name, device->cc, device->uuid, memory, bandwidth, l2, device->sm_count, clock, fp32,
                           fp64, device->max_threads, shared);
}

static bool examine_target(const Toolchain *toolchain, const Device *device, const char *subject)
{
    g_auto(GStrv) targets = g_strsplit(toolchain->targets, " ", -1);
    g_autofree char *cc = g_strdup_printf("%" PRId64, device->cc);
    return g_strv_contains((const char *const *)targets, cc) ||
           tell(HEALTH_MISSING, subject, "nvcc %s cannot build for its arch %s; set CUDACXX to a toolkit that can",
                toolchain->nvcc_version, cc);
}

static bool examine_gpu(const Checkup *checkup, guint index, const Toolchain *toolchain)
{
    g_autofree char *subject = g_strdup_printf("GPU %u", index);
    g_autofree char *counters = g_strconcat(subject, " counters", NULL);
    g_autofree char *description = checkup->device.name ? describe_device(&checkup->device) : NULL;
    if (checkup->unusable)
        return tell(HEALTH_MISSING, subject, "%s%s%s", checkup->unusable->message, description ? "\n" : "",
                    description ? description : "");
    tell(HEALTH_OK, subject, "%s", description);
    if (checkup->other_processes)
        tell(HEALTH_LIMITED, subject, "another process is using it, which disturbs timings; 'nvidia-smi' names it");
    if (checkup->busy)
        tell(HEALTH_LIMITED, counters, "not tried, since another run of cubench has this GPU; ask again when it ends");
    else if (checkup->no_counters)
        tell(HEALTH_LIMITED, counters, "timings only:\n%s", checkup->no_counters->message);
    else
        tell(HEALTH_OK, counters, "readable");
    return !toolchain || examine_target(toolchain, &checkup->device, subject);
}

// Machine code loads on any driver of its toolkit's major version, and PTX only on one that is as new as the toolkit.
static bool examine_driver(const Device *device, guint count, const Toolchain *toolchain)
{
    const char *cuda = device->cuda ? device->cuda : "unknown";
    g_autofree char *facts = g_strdup_printf("%s%sfor CUDA up to %s, with %u %s", device->driver ? device->driver : "",
                                             device->driver ? ", " : "", cuda, count, count == 1 ? "GPU" : "GPUs");
    const double supported = g_ascii_strtod(cuda, NULL);
    const double wanted = toolchain && device->cuda ? g_ascii_strtod(toolchain->nvcc_version, NULL) : 0;
    if (wanted <= supported)
        return tell(HEALTH_OK, "driver", "%s", facts);
    const bool loads = (int)wanted == (int)supported;
    return tell(loads ? HEALTH_LIMITED : HEALTH_MISSING, "driver",
                "%s\nit cannot load the %s of nvcc %s; update it, or set CUDACXX to an older nvcc", facts,
                loads ? "PTX" : "code", toolchain->nvcc_version);
}

static bool examine_gpus(const Toolchain *toolchain)
{
    g_autoptr(Run) run = run_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) checkups = checkup_gpus(run, &error);
    if (!checkups)
        return tell(HEALTH_MISSING, "driver and GPU", "%s", error->message);
    const bool driver_serves = examine_driver(&g_array_index(checkups, Checkup, 0).device, checkups->len, toolchain);
    bool some_gpu_serves = false;
    for (guint i = 0; i < checkups->len; i++)
        some_gpu_serves |= examine_gpu(&g_array_index(checkups, Checkup, i), i, toolchain);
    return driver_serves && some_gpu_serves;
}

static void examine_cache(Cache *cache)
{
    g_auto(Ingredients) none = ingredients_new();
    g_autoptr(GVariant) value = g_variant_ref_sink(g_variant_new_boolean(TRUE));
    cache_put(cache, "doctor", value, &none);
    if (cache_trouble(cache))
        tell(HEALTH_LIMITED, "compile cache", "%s", cache_trouble(cache));
    else
        tell(HEALTH_OK, "compile cache", "%s", cache_folder(cache));
}

static void examine_gnuplot(void)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *version = gnuplot_version(&error);
    tell(version ? HEALTH_OK : HEALTH_LIMITED, "gnuplot", "%s", version ? version : error->message);
}

static void examine_tool(Tool tool)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *path = tool_find(tool, &error);
    if (path)
        tell(HEALTH_OK, tool_facts[tool].program, "%s", path);
    else
        tell(HEALTH_LIMITED, tool_facts[tool].program, "only %s needs it:\n%s", tool_facts[tool].use, error->message);
}

static ExitCode doctor(G_GNUC_UNUSED const Arguments *arguments, G_GNUC_UNUSED GError **error)
{
    g_autoptr(Cache) cache = cache_open(CACHE_BYTES);
    g_autoptr(Toolchain) toolchain = examine_compilers(cache);
    const bool measures = examine_gpus(toolchain);
    examine_cache(cache);
    examine_gnuplot();
    for (Tool tool = 0; tool < TOOL_COUNT; tool++)
        examine_tool(tool);

    static const char *const conclusions[2][2] = {
        {"no suite can run here, but results files can be shown, compared and exported",
         "no suite can run here, but 'cubench run FILE.h5' measures what was built elsewhere"},
        {"no suite can run here, but 'cubench build --arch 90' compiles one for another machine",
         "suites can run here"},
    };
    const bool ready = toolchain && measures;
    text_print(stdout, ready ? STYLE_GOOD : STYLE_BAD, 0, "\n%s", conclusions[toolchain != NULL][measures]);
    return ready ? EXIT_PASSED : EXIT_MACHINE;
}

const Command doctor_command = {
    .name = "doctor",
    .operands = "",
    .summary = "Say what this machine has and lacks, each with its remedy",
    .options = (const OptionId[]){OPTION_END},
    .execute = doctor,
    .details = "Tries nvcc with its host compiler, each GPU and its counters, and the compile cache, and looks for "
               "gnuplot and the toolkit's debugger, sanitizer, profiler and disassembler. It exits 0 if a suite can "
               "run here, and 3 if not.",
    .example = "doctor",
};
