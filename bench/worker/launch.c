#include "bench/worker/launch.h"

#include <inttypes.h>

enum { PLAIN_SHARED_BYTES = 48 << 10, PORTABLE_CLUSTER_BLOCKS = 8 };

typedef struct {
    int64_t grid[3], block[3], cluster[3];
    int64_t shared_bytes;
} Shape;

static Shape shape_of(const json_t *description)
{
    Shape shape = {.shared_bytes = member_integer(description, "shared_bytes")};
    for (size_t i = 0; i < 3; i++) {
        shape.grid[i] = json_integer_value(json_array_get(json_object_get(description, "grid"), i));
        shape.block[i] = json_integer_value(json_array_get(json_object_get(description, "block"), i));
        shape.cluster[i] = json_integer_value(json_array_get(json_object_get(description, "cluster"), i));
    }
    return shape;
}

static double volume(const int64_t sides[3])
{
    return (double)sides[0] * (double)sides[1] * (double)sides[2];
}

static dim3 dim3_of(const int64_t sides[3])
{
    return (dim3){(unsigned)sides[0], (unsigned)sides[1], (unsigned)sides[2]};
}

static bool sides_fit(const struct cudaDeviceProp *gpu, const Shape *shape, GError **error)
{
    if (volume(shape->block) > gpu->maxThreadsPerBlock)
        return fail_point(error, STATUS_INFEASIBLE, "%.0f threads in a block, and this GPU allows %d",
                          volume(shape->block), gpu->maxThreadsPerBlock);
    for (size_t i = 0; i < 3; i++) {
        const char axis = "xyz"[i];
        if (shape->block[i] > gpu->maxThreadsDim[i])
            return fail_point(error, STATUS_INFEASIBLE, "the block's %c is %" PRId64 ", and this GPU allows %d", axis,
                              shape->block[i], gpu->maxThreadsDim[i]);
        if (shape->grid[i] > gpu->maxGridSize[i])
            return fail_point(error, STATUS_INFEASIBLE, "the grid's %c is %" PRId64 ", and this GPU allows %d", axis,
                              shape->grid[i], gpu->maxGridSize[i]);
        if (shape->cluster[i] && shape->grid[i] % shape->cluster[i])
            return fail_point(error, STATUS_INFEASIBLE,
                              "the grid's %c is %" PRId64 ", which is no multiple of the cluster's %" PRId64, axis,
                              shape->grid[i], shape->cluster[i]);
    }
    return true;
}

static bool resources_fit(const struct cudaDeviceProp *gpu, const Shape *shape, const struct cudaFuncAttributes *kernel,
                          double launch_bounds, GError **error)
{
    const int threads = (int)volume(shape->block);
    if (threads > launch_bounds)
        return fail_point(error, STATUS_INFEASIBLE, "%d threads in a block, and its __launch_bounds__ allow %.0f",
                          threads, launch_bounds);
    if (threads > kernel->maxThreadsPerBlock)
        return fail_point(error, STATUS_INFEASIBLE,
                          "%d registers x %d threads = %d%s, and a block has %d; %d threads fit", kernel->numRegs,
                          threads, kernel->numRegs * threads,
                          kernel->numRegs * threads > gpu->regsPerBlock ? "" : " before rounding up", gpu->regsPerBlock,
                          kernel->maxThreadsPerBlock);
    if ((size_t)shape->shared_bytes + kernel->sharedSizeBytes > gpu->sharedMemPerBlockOptin)
        return fail_point(error, STATUS_INFEASIBLE,
                          "%zu static and %" PRId64 " dynamic bytes of shared memory, and a block has %zu",
                          kernel->sharedSizeBytes, shape->shared_bytes, gpu->sharedMemPerBlockOptin);
    return true;
}

static bool configure(const Gpu *gpu, Launch *launch, const Shape *shape, bool cooperative, GError **error)
{
    const struct cudaDeviceProp *properties = &gpu->properties;
    const size_t static_bytes = launch->resources.sharedSizeBytes;
    cudaLaunchConfig_t *config = &launch->config;
    *config = (cudaLaunchConfig_t){dim3_of(shape->grid), dim3_of(shape->block), (size_t)shape->shared_bytes,
                                   gpu->stream,          launch->attributes,    0};
    if (static_bytes + config->dynamicSmemBytes > PLAIN_SHARED_BYTES)
        cudaFuncSetAttribute(launch->kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             (int)(properties->sharedMemPerBlockOptin - static_bytes));
    if (shape->cluster[0] && !properties->clusterLaunch)
        return fail_point(error, STATUS_INFEASIBLE, "clusters need sm_90 or later, and this GPU is sm_%d%d",
                          properties->major, properties->minor);
    if (volume(shape->cluster) > PORTABLE_CLUSTER_BLOCKS)
        cudaFuncSetAttribute(launch->kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
    if (shape->cluster[0]) {
        const dim3 cluster = dim3_of(shape->cluster);
        launch->attributes[config->numAttrs++] = (cudaLaunchAttribute){
            .id = cudaLaunchAttributeClusterDimension, .val.clusterDim = {cluster.x, cluster.y, cluster.z}};
    }
    if (cooperative)
        launch->attributes[config->numAttrs++] =
            (cudaLaunchAttribute){.id = cudaLaunchAttributeCooperative, .val.cooperative = 1};

    const int threads = (int)volume(shape->block);
    int blocks = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, launch->kernel, threads, config->dynamicSmemBytes);
    const int warps = (threads + properties->warpSize - 1) / properties->warpSize;
    launch->occupancy = (double)(blocks * warps * properties->warpSize) / properties->maxThreadsPerMultiProcessor;
    if (cooperative && volume(shape->grid) > blocks * properties->multiProcessorCount)
        return fail_point(
            error, STATUS_INFEASIBLE, "a cooperative launch of %.0f blocks, and %d fit at once: %d on each of %d SMs",
            volume(shape->grid), blocks * properties->multiProcessorCount, blocks, properties->multiProcessorCount);
    return cuda_ok(cudaGetLastError(), error);
}

static bool bind_arguments(Gpu *gpu, Launch *launch, const Module *module, const json_t *arguments, Addresses addresses,
                           unsigned index, GError **error)
{
    launch->slots = argument_slots(arguments, addresses);
    launch->arguments = g_new0(void *, json_array_size(arguments) + 1);
    EACH_ITEM (argument, arguments) {
        // The driver reads as many bytes as the parameter has, and the low ones come first.
        launch->arguments[argument_index] = &launch->slots[argument_index];
        if (member_integer(argument, "kind") != ARGUMENT_STRUCT)
            continue;
        unsigned char *bytes = argument_pack(gpu, module, argument, addresses, index, (unsigned)argument_index, error);
        if (!bytes)
            return false;
        g_ptr_array_add(launch->structs, bytes);
        launch->arguments[argument_index] = bytes;
    }
    return true;
}

Launch *launch_new(Gpu *gpu, const Module *module, const json_t *description, Addresses addresses, unsigned index,
                   GError **error)
{
    const Shape shape = shape_of(description);
    Launch *launch = g_new0(Launch, 1);
    launch->structs = g_ptr_array_new_with_free_func(g_free);
    if (!sides_fit(&gpu->properties, &shape, error) ||
        !module_kernel(module, member_text(description, "symbol"), &launch->kernel, &launch->resources, error) ||
        !resources_fit(&gpu->properties, &shape, &launch->resources, member_real(description, "max_threads"), error) ||
        !configure(gpu, launch, &shape, member_flag(description, "cooperative"), error))
        g_clear_pointer(&launch, launch_free);
    if (launch &&
        !bind_arguments(gpu, launch, module, json_object_get(description, "arguments"), addresses, index, error)) {
        g_prefix_error(error, "%s: %s: ", member_text(description, "where"), member_text(description, "signature"));
        g_clear_pointer(&launch, launch_free);
    }
    return launch;
}

void launch_free(Launch *launch)
{
    g_ptr_array_unref(launch->structs);
    g_free(launch->slots);
    g_free(launch->arguments);
    g_free(launch);
}

bool launch_enqueue(const Launch *launch, GError **error)
{
    const cudaError_t result = cudaLaunchKernelExC(&launch->config, launch->kernel, launch->arguments);
    switch (result) {
    case cudaErrorInvalidValue:
    case cudaErrorInvalidConfiguration:
    case cudaErrorInvalidClusterSize:
    case cudaErrorLaunchOutOfResources:
    case cudaErrorCooperativeLaunchTooLarge:
    case cudaErrorMemoryAllocation:
        cudaGetLastError();
        return fail_point(error, STATUS_INFEASIBLE, "the driver refuses the launch: %s", cudaGetErrorString(result));
    default:
        return cuda_ok(result, error);
    }
}
