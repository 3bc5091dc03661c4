#include "tests/gpu/gpu.h"

void require_gpu(void)
{
    if (!g_file_test("/dev/nvidiactl", G_FILE_TEST_EXISTS) && !g_file_test("/dev/dxg", G_FILE_TEST_EXISTS))
        skip_tests("this machine has no NVIDIA GPU");
}
