#include "cupti/trace.h"

#include "cupti/status.h"
#include "results/order.h"

#include <cupti_activity.h>
#include <math.h>
#include <stdlib.h>

// Later versions of the record only add fields.
typedef CUpti_ActivityKernel9 KernelRecord;

enum { BUFFER_BYTES = 1 << 20 };

// The C++ runtime's. The result comes from malloc(), or is NULL for a name that is not mangled.
char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

// Where CUPTI's threads leave their filled buffers, as GBytes. Its callbacks take no argument of ours.
static GAsyncQueue *filled_buffers(void)
{
    static GAsyncQueue *queue;
    if (g_once_init_enter(&queue))
        g_once_init_leave(&queue, g_async_queue_new());
    return queue;
}

static void CUPTIAPI give_buffer(uint8_t **buffer, size_t *size, size_t *most_records)
{
    *buffer = g_malloc0(BUFFER_BYTES);
    *size = BUFFER_BYTES;
    *most_records = 0; // As many as fit.
}

static void CUPTIAPI take_buffer(G_GNUC_UNUSED CUcontext context, G_GNUC_UNUSED uint32_t stream, uint8_t *buffer,
                                 G_GNUC_UNUSED size_t size, size_t filled)
{
    g_async_queue_push(filled_buffers(), g_bytes_new_take(buffer, filled));
}

// Returns a new array of KernelRecord. Their names belong to CUPTI, which keeps them.
static GArray *take_records(void)
{
    GArray *records = g_array_new(FALSE, FALSE, sizeof(KernelRecord));
    for (GBytes *buffer; (buffer = g_async_queue_try_pop(filled_buffers())); g_bytes_unref(buffer)) {
        size_t size = 0;
        uint8_t *data = (uint8_t *)g_bytes_get_data(buffer, &size);
        CUpti_Activity *record = NULL;
        while (size > 0 && cuptiActivityGetNextRecord(data, size, &record) == CUPTI_SUCCESS)
            if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
                g_array_append_vals(records, record, 1);
    }
    return records;
}

// Records arrive in any order. The kernels of one graph share a correlation id.
static int compare_launches(gconstpointer first, gconstpointer second)
{
    const KernelRecord *a = first, *b = second;
    if (a->correlationId != b->correlationId)
        return a->correlationId < b->correlationId ? -1 : 1;
    return ORDER_OF(a->start, b->start);
}

static TracedKernel kernel_of(const KernelRecord *record)
{
    const char *symbol = record->name ? record->name : "?";
    // The demangler would read a C name such as "f" as a type.
    char *demangled = g_str_has_prefix(symbol, "_Z") ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
    return (TracedKernel){
        .name = demangled ? demangled : g_strdup(symbol),
        .symbol = symbol,
        // A kernel that CUPTI could not time has no start.
        .time_ns = record->start && record->end >= record->start ? (double)(record->end - record->start) : NAN,
        .registers = record->registersPerThread,
        .shared_bytes = record->staticSharedMemory,
    };
}

static void clear_kernel(gpointer kernel)
{
    g_free(((TracedKernel *)kernel)->name);
}

static bool replay_traced(Replay *replay, GError **error)
{
    if (!CUPTI_CALL(error, cuptiActivityRegisterCallbacks, give_buffer, take_buffer) ||
        !CUPTI_CALL(error, cuptiActivityEnable, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL))
        return false;
    const bool launched = replay->launch(replay, error);
    const CUptiResult disabled = cuptiActivityDisable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
    const CUptiResult flushed = cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    size_t dropped = 0;
    cuptiActivityGetNumDroppedRecords(NULL, 0, &dropped);
    return launched && cupti_check(disabled, "cuptiActivityDisable", error) &&
           cupti_check(flushed, "cuptiActivityFlushAll", error) &&
           (dropped == 0 || fail_with(error, EXIT_MACHINE, "CUPTI's trace lost %zu kernels", dropped));
}

GArray *trace_kernels(Replay *replay, GError **error)
{
    const bool traced = replay_traced(replay, error);
    g_autoptr(GArray) records = take_records(); // After a failure too, or they would join the next trace.
    if (!traced)
        return NULL;
    g_array_sort(records, compare_launches);

    GArray *kernels = g_array_sized_new(FALSE, FALSE, sizeof(TracedKernel), records->len);
    g_array_set_clear_func(kernels, clear_kernel);
    for (guint i = 0; i < records->len; i++) {
        const TracedKernel kernel = kernel_of(&g_array_index(records, KernelRecord, i));
        g_array_append_val(kernels, kernel);
    }
    return kernels;
}
