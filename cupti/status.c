#include "cupti/status.h"

#include <cuda_runtime_api.h>

static const struct {
    CUptiResult result;
    const char *explanation;
} explanations[] = {
    {CUPTI_ERROR_INSUFFICIENT_PRIVILEGES,
     "the driver keeps the GPU's counters for administrators; run as root (in a container, with --cap-add SYS_ADMIN), "
     "or put 'options nvidia NVreg_RestrictProfilingToAdminUsers=0' in /etc/modprobe.d/nvidia-profiling.conf and "
     "reboot"},
    {CUPTI_ERROR_HARDWARE_BUSY,
     "another program holds the GPU's counters; if it is DCGM, run 'dcgmi profile --pause' first, and otherwise wait "
     "for the other profiler to end"},
    {CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED,
     "this process is already being profiled; run cubench outside ncu and nsys, or with '--metrics none'"},
    {CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES,
     "profiling is off for this virtual GPU; ask the host's administrator to enable it"},
};

bool cupti_check(CUptiResult result, const char *function, GError **error)
{
    if (result == CUPTI_SUCCESS)
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(explanations); i++)
        if (explanations[i].result == result)
            return fail_with(error, EXIT_MACHINE, "%s (CUPTI error %d)", explanations[i].explanation, result);

    const char *name = "an unknown error";
    cuptiGetResultString(result, &name);
    return fail_with(error, EXIT_MACHINE,
                     "this machine does not let CUPTI profile: %s gave %s (%d); check that the driver is as new as the "
                     "CUDA Toolkit and that no sandbox hides the GPU's counters, or run with '--metrics none'",
                     function, name, result);
}

bool cupti_usable(GError **error)
{
    int driver = 0;
    return CUDART_VERSION < 13020 || (cudaDriverGetVersion(&driver) == cudaSuccess && driver > 0) ||
           fail_with(error, EXIT_MACHINE,
                     "the CUPTI of CUDA 13.2 and later needs an NVIDIA driver even to list metrics; use a machine that "
                     "has one, or build cubench with an earlier toolkit");
}
