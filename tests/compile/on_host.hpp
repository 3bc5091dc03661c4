// Enough of CUDA to run generated kernels on the host. A block's threads are coroutines that take turns at barriers.
#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <ucontext.h>
#include <vector>

#define __host__
#define __device__
#define __global__
#define __shared__ static
#define __launch_bounds__(threads)

using std::isfinite;

#define EXPECT(condition) ((condition) ? (void)0 : (std::printf("not so: %s\n", #condition), std::exit(1)))

struct Index {
    unsigned x;
};
static Index threadIdx, blockIdx, gridDim;

namespace host
{
enum { THREADS = 1024, STACK_BYTES = 16384 };
static ucontext_t scheduler, threads[THREADS];
static std::function<void()> kernel;
static int waiting, barriers;

// Whatever a missing barrier leaves to chance shows in one of the two orders.
inline void launch(unsigned blocks, bool backwards, std::function<void()> body)
{
    static std::vector<char> stacks(THREADS * STACK_BYTES);
    kernel = body;
    gridDim.x = blocks;
    barriers = 0;
    for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++) {
        for (int i = 0; i < THREADS; i++) {
            getcontext(&threads[i]);
            threads[i].uc_stack = {&stacks[i * STACK_BYTES], 0, STACK_BYTES};
            threads[i].uc_link = &scheduler;
            makecontext(
                &threads[i], [] { kernel(); }, 0);
        }
        do {
            waiting = 0;
            for (int i = 0; i < THREADS; i++) {
                threadIdx.x = backwards ? THREADS - 1 - i : i;
                swapcontext(&scheduler, &threads[threadIdx.x]);
            }
            EXPECT(waiting == 0 || waiting == THREADS);
            barriers++;
        } while (waiting);
    }
}
} // namespace host

inline void __syncthreads()
{
    host::waiting++;
    swapcontext(&host::threads[threadIdx.x], &host::scheduler);
}
