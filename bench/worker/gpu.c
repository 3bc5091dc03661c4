#include "bench/worker/gpu.h"

#include "results/error.h"
#include "results/format.h"

#include <cupti_version.h>
#include <sys/mman.h>

G_DEFINE_QUARK(cubench_fault, fault_error)

__asm__(".pushsection .rodata\n.balign 16\ndevice_fatbin:\n.incbin \"" DEVICE_FATBIN "\"\n.popsection");
extern const unsigned char device_fatbin[] __attribute__((visibility("hidden")));

enum { OWN_BLOCKS_AN_SM = 8, WARM_UP_STEP_NS = 200000, WARM_UP_STEPS = 250 };

bool fail_fault(GError **error, const char *words)
{
    g_set_error_literal(error, FAULT_ERROR, 0, words);
    return false;
}

bool cuda_ok(cudaError_t result, GError **error)
{
    if (result != cudaSuccess)
        g_set_error(error, FAULT_ERROR, 0, "%s (%s)", cudaGetErrorString(result), cudaGetErrorName(result));
    return result == cudaSuccess;
}

static double attribute(const Gpu *gpu, enum cudaDeviceAttr which)
{
    int value = 0;
    cudaDeviceGetAttribute(&value, which, gpu->index);
    return value;
}

static char *version_text(int version)
{
    return g_strdup_printf("%d.%d", version / 1000, version % 1000 / 10);
}

static char *uuid_text(const cudaUUID_t *uuid)
{
    GString *text = g_string_new("GPU");
    for (size_t i = 0; i < sizeof uuid->bytes; i++)
        g_string_append_printf(text, "%s%02x", i == 0 || (i >= 4 && i <= 10 && i % 2 == 0) ? "-" : "",
                               (unsigned char)uuid->bytes[i]);
    return g_string_free(text, FALSE);
}

static json_t *facts_of(const Gpu *gpu, const char *cuda)
{
    const struct cudaDeviceProp *properties = &gpu->properties;
    const int cc = properties->major * 10 + properties->minor;
    // The CUDA programming guide's table of arithmetic throughput: multiply-adds an SM and a cycle.
    const double fp32_lanes = cc == 60 || (cc >= 70 && cc <= 80) ? 64 : 128;
    const double peak_fp32 = 2 * fp32_lanes * properties->multiProcessorCount * gpu->sm_clock_hz;
    const double fp64_ratio = MAX(1, attribute(gpu, cudaDevAttrSingleToDoublePrecisionPerfRatio));
    const double memory_clock_hz = 1e3 * attribute(gpu, cudaDevAttrMemoryClockRate);
    char pci_bus_id[32] = "";
    cudaDeviceGetPCIBusId(pci_bus_id, sizeof pci_bus_id, gpu->index);
    uint32_t cupti_version = 0;
    cuptiGetVersion(&cupti_version);
    g_autofree char *cupti = g_strdup_printf("%u", cupti_version);
    g_autofree char *uuid = uuid_text(&properties->uuid);
    return json_pack("{so ss ss ss ss si si si sI si sI sf sf sf sf sf}", "name", json_text(properties->name), "uuid",
                     uuid, "pci_bus_id", pci_bus_id, "cuda", cuda, "cupti", cupti, "cc", cc, "sm_count",
                     properties->multiProcessorCount, "max_threads", properties->maxThreadsPerBlock, "shared_bytes",
                     (json_int_t)properties->sharedMemPerBlockOptin, "l2_bytes", properties->l2CacheSize,
                     "memory_bytes", (json_int_t)properties->totalGlobalMem, "sm_clock_hz", gpu->sm_clock_hz,
                     "memory_clock_hz", memory_clock_hz, "peak_bytes",
                     2 * memory_clock_hz * properties->memoryBusWidth / 8, "peak_fp32_flops", peak_fp32,
                     "peak_fp64_flops", peak_fp32 / fp64_ratio);
}

json_t *gpu_find(Gpu *gpu, int index, GError **error)
{
    int count = 0;
    int driver = 0;
    const cudaError_t result = cudaGetDeviceCount(&count);
    cudaDriverGetVersion(&driver);
    g_autofree char *cuda = version_text(driver);
    g_autofree char *runtime = version_text(CUDART_VERSION);
    gpu->index = index;
    if (!driver)
        fail_with(error, EXIT_MACHINE,
                  "no GPU: this machine has no NVIDIA driver (libcuda.so.1). Install one, or in a "
                  "container pass the GPU in with '--gpus all'");
    else if (result == cudaErrorInsufficientDriver)
        fail_with(error, EXIT_MACHINE,
                  "no GPU: the driver supports CUDA %s, and cubench was built with %s. Update the driver, or build "
                  "cubench with an older toolkit",
                  cuda, runtime);
    else if (result != cudaSuccess)
        fail_with(error, EXIT_MACHINE, "no GPU: %s. Check 'nvidia-smi' and CUDA_VISIBLE_DEVICES",
                  cudaGetErrorString(result));
    else if (index >= count)
        fail_with(error, EXIT_MACHINE, "no GPU %d: this machine shows %d, counted from 0. Choose one with --device",
                  index, count);
    else if (cuda_ok(cudaGetDeviceProperties(&gpu->properties, index), error)) {
        gpu->sm_clock_hz = 1e3 * attribute(gpu, cudaDevAttrClockRate);
        json_t *facts = facts_of(gpu, cuda);
        json_object_set_new(facts, "count", json_integer(count));
        return facts;
    }
    return NULL;
}

static bool load_own_kernels(Gpu *gpu, GError **error)
{
#define PASS_NAME(kind, name) [kind] = OWN_PREFIX #name,
    static const char *const names[OWN_COUNT] = {[OWN_FLUSH] = OWN_PREFIX "flush",
                                                 [OWN_STAMP] = OWN_PREFIX "stamp",
                                                 [OWN_CLOCK] = OWN_PREFIX "clock",
                                                 [OWN_POISON_SHARED] = OWN_PREFIX "poison_shared",
                                                 EACH_PASS(PASS_NAME)};
    cudaLibrary_t library = NULL;
    if (!cuda_ok(cudaLibraryLoadData(&library, device_fatbin, NULL, NULL, 0, NULL, NULL, 0), error))
        return false;
    for (size_t i = 0; i < OWN_COUNT; i++) {
        // Asking for its attributes loads a kernel now, so that no later launch waits for that.
        struct cudaFuncAttributes attributes;
        if (!cuda_ok(cudaLibraryGetKernel(&gpu->kernels[i], library, names[i]), error) ||
            !cuda_ok(cudaFuncGetAttributes(&attributes, gpu->kernels[i]), error))
            return false;
    }
    return cuda_ok(cudaFuncSetAttribute(gpu->kernels[OWN_POISON_SHARED], cudaFuncAttributeMaxDynamicSharedMemorySize,
                                        (int)gpu->properties.sharedMemPerBlockOptin),
                   error);
}

static bool map_mark(Gpu *gpu, GError **error)
{
    uint64_t *page = mmap(NULL, MARK_PAGE_BYTES, PROT_READ | PROT_WRITE,
                          gpu->replaying ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED, gpu->replaying ? -1 : MARK_FD, 0);
    if (page == MAP_FAILED)
        return fail_fault(error, "cannot map the page that it shares with cubench");
    gpu->mark = page;
    return cuda_ok(cudaHostRegister(page, MARK_PAGE_BYTES, cudaHostRegisterMapped), error) &&
           cuda_ok(cudaHostGetDevicePointer((void **)&gpu->mark_on_gpu, page, 0), error);
}

// An idle GPU runs at a fraction of its clock. This keeps it busy until it is near the nominal one, or for 50 ms.
static bool warm_up(Gpu *gpu, GError **error)
{
    const ClockReading *reading = (const ClockReading *)gpu->notepad_copy;
    for (int step = 0; step < WARM_UP_STEPS; step++) {
        gpu_flush(gpu, true, ACTIVITY_OWN, 0);
        gpu_clock(gpu, (ClockArguments){(ClockReading *)gpu->notepad, WARM_UP_STEP_NS});
        if (!gpu_read_notepad(gpu, sizeof *reading, error))
            return false;
        gpu->tick_ns = (double)reading->tick_ns;
        if (1e9 * (double)reading->cycles / (double)reading->time_ns >= 0.97 * gpu->sm_clock_hz)
            break;
    }
    return true;
}

// Launches enough threads for `work` items, up to what fills the GPU. `arguments` is the kernel's struct.
static void launch_own(Gpu *gpu, unsigned kernel, uint64_t work, const void *arguments)
{
    const uint64_t most = (uint64_t)gpu->properties.multiProcessorCount * OWN_BLOCKS_AN_SM;
    const dim3 grid = {(unsigned)MIN(work / OWN_THREADS + 1, most), 1, 1};
    const dim3 block = {work ? OWN_THREADS : 1, 1, 1};
    cudaLaunchKernel(gpu->kernels[kernel], grid, block, (void **)&arguments, 0, gpu->stream);
    gpu->own_launches++;
}

static void run_pass(Processor *processor, const Pass *pass)
{
    // A block of a pass that finds something ends with atomics on the same words, so it should have plenty to do first.
    launch_own((Gpu *)processor, pass->kind, pass_items(pass->kind, pass) / (pass->totals ? 16 : 4) + 1, pass);
}

static bool read_bytes(Processor *processor, unsigned char *to, const unsigned char *from, size_t bytes, GError **error)
{
    Gpu *gpu = (Gpu *)processor;
    unsigned char *pinned = gpu->notepad_copy + GPU_NOTEPAD_BYTES;
    cudaMemcpyAsync(pinned, from, bytes, cudaMemcpyDeviceToHost, gpu->stream);
    const bool done = gpu_wait(gpu, error);
    memcpy(to, pinned, bytes);
    return done;
}

static unsigned char *allocate(size_t bytes, const char *purpose, GError **error)
{
    unsigned char *memory = NULL;
    const cudaError_t result = cudaMalloc((void **)&memory, MAX(bytes, 1));
    if (result != cudaErrorMemoryAllocation)
        return cuda_ok(result, error) ? memory : NULL;
    cudaGetLastError();
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    cudaMemGetInfo(&free_bytes, &total_bytes);
    g_autofree char *wanted = format_bytes((double)bytes);
    g_autofree char *left = format_bytes((double)free_bytes);
    g_autofree char *total = format_bytes((double)total_bytes);
    fail_point(error, STATUS_INFEASIBLE, "no room for %s: it takes %s, and %s of the GPU's %s are free", purpose,
               wanted, left, total);
    return NULL;
}

static void release(unsigned char *memory)
{
    if (memory)
        cudaDeviceSynchronize();
    cudaFree(memory);
}

bool gpu_open(Gpu *gpu, GError **error)
{
    const size_t small_bytes = GPU_NOTEPAD_BYTES + PROCESSOR_SCRATCH_BYTES;
    // Reading L2's size once leaves dirty lines behind: on an H100, writing them back cost kernels up to 6%.
    gpu->flush_bytes = 2 * (size_t)gpu->properties.l2CacheSize;
    if (!cuda_ok(cudaSetDevice(gpu->index), error) || !cuda_ok(cudaStreamCreate(&gpu->stream), error) ||
        !load_own_kernels(gpu, error) || !map_mark(gpu, error) ||
        !cuda_ok(cudaMalloc((void **)&gpu->notepad, small_bytes + gpu->flush_bytes), error) ||
        !cuda_ok(cudaMallocHost((void **)&gpu->notepad_copy, small_bytes), error))
        return false;
    gpu->persisting_bytes = gpu_persisting_bytes();
    gpu->processor = (Processor){run_pass, read_bytes, allocate, release, gpu->notepad + GPU_NOTEPAD_BYTES, NULL};
    gpu->flush = gpu->notepad + small_bytes;
    cudaMemsetAsync(gpu->flush, 0, gpu->flush_bytes, gpu->stream);
    return warm_up(gpu, error);
}

static uint64_t next_mark(Gpu *gpu, Activity activity, uint32_t point)
{
    return mark_of(++gpu->serial, activity, point) | (gpu->perturbed ? MARK_PERTURBED : 0);
}

void gpu_flush(Gpu *gpu, bool cold, Activity activity, uint32_t point)
{
    FlushArguments flush = {gpu->mark_on_gpu, next_mark(gpu, activity, point), gpu->flush, cold ? gpu->flush_bytes : 0};
    launch_own(gpu, OWN_FLUSH, flush.bytes, &flush);
}

void gpu_stamp(Gpu *gpu, StampArguments stamp)
{
    launch_own(gpu, OWN_STAMP, 0, &stamp);
}

void gpu_clock(Gpu *gpu, ClockArguments clock)
{
    launch_own(gpu, OWN_CLOCK, 0, &clock);
}

// Each block takes an SM to itself.
void gpu_poison_shared(Gpu *gpu)
{
    SharedArguments shared = {gpu->properties.sharedMemPerBlockOptin};
    const dim3 grid = {(unsigned)gpu->properties.multiProcessorCount, 1, 1}, block = {OWN_THREADS, 1, 1};
    cudaLaunchKernel(gpu->kernels[OWN_POISON_SHARED], grid, block, (void *[]){&shared}, shared.bytes, gpu->stream);
    gpu->own_launches++;
}

void gpu_mark(Gpu *gpu, Activity activity, uint32_t point)
{
    *gpu->mark = next_mark(gpu, activity, point);
}

bool gpu_wait(Gpu *gpu, GError **error)
{
    if (!cuda_ok(cudaDeviceSynchronize(), error) || !cuda_ok(cudaGetLastError(), error))
        return false;
    gpu_mark(gpu, ACTIVITY_OWN, 0);
    return true;
}

bool gpu_read_notepad(Gpu *gpu, size_t bytes, GError **error)
{
    cudaMemcpyAsync(gpu->notepad_copy, gpu->notepad, bytes, cudaMemcpyDeviceToHost, gpu->stream);
    return gpu_wait(gpu, error);
}

size_t gpu_persisting_bytes(void)
{
    size_t bytes = 0;
    // Older GPUs have no such limit.
    if (cudaDeviceGetLimit(&bytes, cudaLimitPersistingL2CacheSize) != cudaSuccess)
        cudaGetLastError();
    return bytes;
}
