#include "results/occupancy.h"

#include <math.h>

enum { WARP_THREADS = 32, BLOCK_THREADS = 1024, SM_REGISTERS = 65536, REGISTER_GRAIN = 256, SCHEDULERS = 4 };

typedef struct {
    int cc;
    int warps, blocks, shared_kib; // Of an SM.
    int block_registers;
    int register_files; // Among which an SM's registers are divided.
} Architecture;

static const Architecture architectures[] = {
    {50, 64, 32, 64, 65536, 4},   {52, 64, 32, 96, 65536, 4},   {53, 64, 32, 64, 32768, 4},
    {60, 64, 32, 64, 65536, 2},   {61, 64, 32, 96, 65536, 4},   {62, 64, 32, 64, 32768, 4},
    {70, 64, 32, 96, 65536, 4},   {72, 64, 32, 96, 65536, 4},   {75, 32, 16, 64, 65536, 4},
    {80, 64, 32, 164, 65536, 4},  {86, 48, 16, 100, 65536, 4},  {87, 48, 16, 164, 65536, 4},
    {88, 48, 16, 100, 65536, 4},  {89, 48, 24, 100, 65536, 4},  {90, 64, 32, 228, 65536, 4},
    {100, 64, 32, 228, 65536, 4}, {101, 48, 24, 228, 65536, 4}, {103, 64, 32, 228, 65536, 4},
    {110, 48, 24, 228, 65536, 4}, {120, 48, 24, 100, 65536, 4}, {121, 48, 24, 100, 65536, 4},
};

static double round_up(double value, double grain)
{
    return ceil(value / grain) * grain;
}

static double blocks_by_registers(const Architecture *sm, double registers, double warps)
{
    const double warp_registers = round_up(fmax(registers, 1) * WARP_THREADS, REGISTER_GRAIN);
    // A launch is checked as if every scheduler got as many of the block's warps as the fullest one.
    if (warp_registers * round_up(warps, SCHEDULERS) > sm->block_registers)
        return 0;
    return floor(floor(SM_REGISTERS / (warp_registers * sm->register_files)) * sm->register_files / warps);
}

static double blocks_by_shared_memory(const Architecture *sm, double bytes)
{
    // Before Volta a block has 48 KiB at most. From Ampere on, the driver takes 1 KiB of each block's.
    if (sm->cc < 70 && bytes > 48 * 1024)
        return 0;
    const double allocated = sm->cc >= 80 ? round_up(bytes + 1024, 128) : round_up(fmax(bytes, 1), 256);
    return floor(sm->shared_kib * 1024 / allocated);
}

double occupancy_of(int cc, const Resources *resources, double threads, double dynamic_shared_bytes)
{
    const Architecture *sm = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(architectures); i++)
        if (architectures[i].cc == cc)
            sm = &architectures[i];
    const double shared_bytes = resources->shared_bytes + dynamic_shared_bytes;
    if (!sm || !(threads >= 1 && resources->registers >= 0 && shared_bytes >= 0))
        return NAN;
    if (threads > BLOCK_THREADS)
        return 0;
    const double warps = ceil(threads / WARP_THREADS);
    const double by_size = fmin(sm->blocks, floor(sm->warps / warps));
    const double by_resources =
        fmin(blocks_by_registers(sm, resources->registers, warps), blocks_by_shared_memory(sm, shared_bytes));
    return fmin(by_size, by_resources) * warps / sm->warps;
}

int arch_cc(const char *arch)
{
    return arch ? (int)g_ascii_strtoll(arch, NULL, 10) : 0;
}

// Only the largest block of a pipeline is known, so it counts only if no kernel allows it.
static bool past_launch_bounds(const Point *point)
{
    const GArray *kernels = point->build->kernels;
    guint past = 0;
    for (guint i = 0; i < kernels->len; i++)
        past += point->threads > g_array_index(kernels, Kernel, i).max_threads;
    return past && past == kernels->len && !point->build->host;
}

void run_set_occupancy(Run *run)
{
    for (guint i = 0; i < run->points->len; i++) {
        Point *point = g_ptr_array_index(run->points, i);
        if (point->build && point->build->status == STATUS_BUILT && isnan(point->occupancy))
            point->occupancy = past_launch_bounds(point) ? 0
                                                         : occupancy_of(arch_cc(point->arch), &point->resources,
                                                                        point->threads, point->dynamic_shared_bytes);
    }
}
