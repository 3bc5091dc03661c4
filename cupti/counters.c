#include "cupti/counters.h"

#include "cupti/schedule.h"

#include <cuda_runtime_api.h>
#include <cupti_range_profiler.h>

// Growing takes a new profiler, so the first has room for most problems.
enum { LEAST_CAPACITY = 128 };

struct Counters {
    int device;
    const char *likely_chip; // From the compute capability; may be NULL.
    char *chip;              // From the driver, once opened.
    GThreadPool *preparing;  // Or NULL. While there is one, `schedules` belongs to its thread.
    GHashTable *schedules;   // "CHIP WORD,WORD" -> Schedule.

    // While open.
    Schedule *schedule;
    CUpti_RangeProfiler_Object *profiler;
    size_t capacity; // The ranges that the profiler and the image were set up for; 0 before the first collection.
    uint8_t *image;  // CUPTI's counter data image.
    size_t image_bytes;
    size_t ranges; // In the image.
};

static Schedule *schedule_for(Counters *counters, const char *chip, const char *const *words, GError **error)
{
    g_autofree char *list = g_strjoinv(",", (char **)words);
    g_autofree char *key = g_strconcat(chip, " ", list, NULL);
    Schedule *schedule = g_hash_table_lookup(counters->schedules, key);
    if (!schedule && (schedule = schedule_new(chip, words, error)))
        g_hash_table_insert(counters->schedules, g_steal_pointer(&key), schedule);
    return schedule;
}

static void prepare_words(gpointer data, gpointer owner)
{
    g_auto(GStrv) words = data;
    Counters *counters = owner;
    schedule_for(counters, counters->likely_chip, (const char *const *)words, NULL);
}

void counters_prepare(Counters *counters, const char *const *words)
{
    if (!counters->likely_chip)
        return;
    if (!counters->preparing)
        counters->preparing = g_thread_pool_new(prepare_words, counters, 1, FALSE, NULL);
    g_thread_pool_push(counters->preparing, g_strdupv((char **)words), NULL);
}

static void finish_preparing(Counters *counters)
{
    if (counters->preparing)
        g_thread_pool_free(g_steal_pointer(&counters->preparing), FALSE, TRUE);
}

Counters *counters_new(int device)
{
    // Asking CUPTI for the chip would attach it to the driver while kernels are being timed. A wrong guess only means
    // that counters_open() prepares again.
    int major = 0, minor = 0;
    cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device);
    cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device);

    Counters *counters = g_new0(Counters, 1);
    counters->device = device;
    counters->likely_chip = chip_of_cc(10 * major + minor);
    counters->schedules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)schedule_free);
    counters_prepare(counters, (const char *const[]){"overview", NULL});
    return counters;
}

void counters_free(Counters *counters)
{
    finish_preparing(counters);
    counters_close(counters);
    g_hash_table_unref(counters->schedules);
    g_free(counters->chip);
    g_free(counters);
}

// Through the runtime, since the worker does not link the driver.
static CUcontext current_context(void)
{
    CUresult (*get_current)(CUcontext *) = NULL;
    CUcontext context = NULL;
    cudaGetDriverEntryPointByVersion("cuCtxGetCurrent", (void **)&get_current, 12000, cudaEnableDefault, NULL);
    if (get_current)
        get_current(&context);
    return context;
}

static bool enable(Counters *counters, GError **error)
{
    CUpti_RangeProfiler_Enable_Params enabled =
        CUPTI_PARAMS(CUpti_RangeProfiler_Enable_Params, .ctx = current_context());
    if (!CUPTI_CALL(error, cuptiRangeProfilerEnable, &enabled))
        return false;
    counters->profiler = enabled.pRangeProfilerObject;
    return true;
}

// A profiler keeps to its first configuration, so other counters or more ranges take a new one.
static void disable(Counters *counters)
{
    if (counters->profiler)
        cuptiRangeProfilerDisable(
            &CUPTI_PARAMS(CUpti_RangeProfiler_Disable_Params, .pRangeProfilerObject = counters->profiler));
    counters->profiler = NULL;
    g_clear_pointer(&counters->image, g_free);
    counters->capacity = counters->ranges = 0;
}

bool counters_open(Counters *counters, const char *const *words, GError **error)
{
    finish_preparing(counters);
    if (!counters->chip && !(counters->chip = chip_of_device(counters->device, error)))
        return false;
    Schedule *schedule = schedule_for(counters, counters->chip, words, error);
    if (schedule && schedule == counters->schedule)
        return true;
    counters_close(counters);
    if (!schedule || !enable(counters, error))
        return false;
    counters->schedule = schedule;
    return true;
}

void counters_close(Counters *counters)
{
    disable(counters);
    counters->schedule = NULL;
}

// Leaves room for one range more, since kernels past the capacity may go unreported.
static bool make_room(Counters *counters, size_t most_ranges, GError **error)
{
    if (most_ranges < counters->capacity)
        return true;
    if (counters->capacity)
        disable(counters);
    if (!counters->profiler && !enable(counters, error))
        return false;

    const size_t capacity = MAX(most_ranges + 1, LEAST_CAPACITY);
    const GPtrArray *names = counters->schedule->counters;
    CUpti_RangeProfiler_GetCounterDataSize_Params size =
        CUPTI_PARAMS(CUpti_RangeProfiler_GetCounterDataSize_Params, .pRangeProfilerObject = counters->profiler,
                     .pMetricNames = (const char **)names->pdata, .numMetrics = names->len, .maxNumOfRanges = capacity,
                     .maxNumRangeTreeNodes = (uint32_t)capacity);
    if (!CUPTI_CALL(error, cuptiRangeProfilerGetCounterDataSize, &size))
        return false;
    counters->capacity = capacity;
    counters->image_bytes = size.counterDataSize;
    counters->image = g_malloc0(size.counterDataSize);
    return true;
}

static bool begin_collection(Counters *counters, GError **error)
{
    CUpti_RangeProfiler_CounterDataImage_Initialize_Params image =
        CUPTI_PARAMS(CUpti_RangeProfiler_CounterDataImage_Initialize_Params, .pRangeProfilerObject = counters->profiler,
                     .counterDataSize = counters->image_bytes, .pCounterData = counters->image);
    CUpti_RangeProfiler_SetConfig_Params config = {
        .structSize = CUpti_RangeProfiler_SetConfig_Params_STRUCT_SIZE,
        .pRangeProfilerObject = counters->profiler,
        .configSize = counters->schedule->config->len,
        .pConfig = counters->schedule->config->data,
        .counterDataImageSize = counters->image_bytes,
        .pCounterDataImage = counters->image,
        .range = CUPTI_AutoRange,
        .replayMode = CUPTI_UserReplay,
        .maxRangesPerPass = counters->capacity,
        .numNestingLevels = 1,
        .minNestingLevel = 1,
        .passIndex = 0,
        .targetNestingLevel = 1,
    };
    return CUPTI_CALL(error, cuptiRangeProfilerCounterDataImageInitialize, &image) &&
           CUPTI_CALL(error, cuptiRangeProfilerSetConfig, &config);
}

static bool replay_passes(Counters *counters, Replay *replay, GError **error)
{
    // CUPTI may add passes of its own, but a profiler that never finishes must not hang the run.
    const size_t most_passes = 4 * counters->schedule->passes + 16;
    for (size_t pass = 0; pass < most_passes; pass++) {
        if (!CUPTI_CALL(error, cuptiRangeProfilerStart,
                        &CUPTI_PARAMS(CUpti_RangeProfiler_Start_Params, .pRangeProfilerObject = counters->profiler)))
            return false;
        const bool launched = replay->launch(replay, error);
        CUpti_RangeProfiler_Stop_Params stop =
            CUPTI_PARAMS(CUpti_RangeProfiler_Stop_Params, .pRangeProfilerObject = counters->profiler);
        if (!CUPTI_CALL(launched ? error : NULL, cuptiRangeProfilerStop, &stop) || !launched)
            return false;
        if (stop.isAllPassSubmitted)
            return true;
    }
    return fail_with(error, EXIT_MACHINE, "CUPTI had not read its counters after %zu passes; ask for fewer metrics",
                     most_passes);
}

static bool end_collection(Counters *counters, size_t most_ranges, GError **error)
{
    CUpti_RangeProfiler_DecodeData_Params decoded =
        CUPTI_PARAMS(CUpti_RangeProfiler_DecodeData_Params, .pRangeProfilerObject = counters->profiler);
    CUpti_RangeProfiler_GetCounterDataInfo_Params found =
        CUPTI_PARAMS(CUpti_RangeProfiler_GetCounterDataInfo_Params, .pCounterDataImage = counters->image,
                     .counterDataImageSize = counters->image_bytes);
    if (!CUPTI_CALL(error, cuptiRangeProfilerDecodeData, &decoded) ||
        !CUPTI_CALL(error, cuptiRangeProfilerGetCounterDataInfo, &found))
        return false;
    if (decoded.numOfRangeDropped > 0 || found.numTotalRanges > most_ranges)
        return fail_with(error, EXIT_MACHINE, "the work launched more than the %zu kernels that were to be counted",
                         most_ranges);
    counters->ranges = found.numTotalRanges;
    return true;
}

bool counters_collect(Counters *counters, Replay *replay, size_t most_ranges, size_t *ranges, GError **error)
{
    g_assert(counters->schedule);
    const bool collected = make_room(counters, most_ranges, error) && begin_collection(counters, error) &&
                           replay_passes(counters, replay, error) && end_collection(counters, most_ranges, error);
    // A profiler that stopped between passes would mix these kernels with the next collection's.
    if (!collected)
        disable(counters);
    *ranges = counters->ranges;
    return collected;
}

GArray *counters_metrics(Counters *counters, size_t first, size_t count, GError **error)
{
    g_assert(counters->schedule);
    if (first + count > counters->ranges) {
        fail_with(error, EXIT_MACHINE, "CUPTI counted %zu kernels, where at least %zu were launched", counters->ranges,
                  first + count);
        return NULL;
    }
    const GPtrArray *names = counters->schedule->counters;
    g_autofree double *values = g_new(double, count * names->len);
    for (size_t i = 0; i < count; i++) {
        CUpti_Profiler_Host_EvaluateToGpuValues_Params range = {
            .structSize = CUpti_Profiler_Host_EvaluateToGpuValues_Params_STRUCT_SIZE,
            .pHostObject = counters->schedule->chip,
            .pCounterDataImage = counters->image,
            .counterDataImageSize = counters->image_bytes,
            .rangeIndex = first + i,
            .ppMetricNames = (const char **)names->pdata,
            .numMetrics = names->len,
            .pMetricValues = values + i * names->len,
        };
        if (!CUPTI_CALL(error, cuptiProfilerHostEvaluateToGpuValues, &range))
            return NULL;
    }
    return schedule_metrics(counters->schedule, values, count);
}
