// The yardstick's points for NVBench, with cold measurements only. The include path says which yardstick.cu is meant.
#include "data.cuh"

#include <nvbench/nvbench.cuh>
#include <yardstick.cu>

template <bool is_triad> static void measure(nvbench::state &state)
{
    const long n = state.get_int64("n"), block = state.get_int64("block"), grid = (n + block - 1) / block;
    float *const *data = data_of_size(n);
    state.exec(nvbench::exec_tag::gpu | nvbench::exec_tag::no_batch, [=](nvbench::launch &launch) {
        if constexpr (is_triad)
            triad<<<grid, block, 0, launch.get_stream()>>>(data[2], data[0], data[1], n);
        else
            poly<<<grid, block, 0, launch.get_stream()>>>(data[2], data[0], n);
    });
}

static constexpr auto measure_triad = measure<true>;
static constexpr auto measure_poly = measure<false>;

// The first axis varies fastest, so a size's data is made once. The command line gives the sizes.
static const auto blocks = nvbench::range(32, 1024, 32);
NVBENCH_BENCH(measure_triad).set_name("triad").add_int64_axis("block", blocks).add_int64_axis("n", {1});
NVBENCH_BENCH(measure_poly).set_name("poly").add_int64_axis("block", blocks).add_int64_axis("n", {1});
