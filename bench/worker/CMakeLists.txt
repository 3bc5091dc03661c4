# The worker's own kernels are data too: machine code for each family of GPU, and PTX for the rest.
set(oldest 75)
if(CUDAToolkit_VERSION VERSION_LESS 13)
    set(oldest 60)
endif()
set(targets "-gencode=arch=compute_${oldest},code=compute_${oldest}")
foreach(cc 75 80 90 100 120)
    list(APPEND targets "-gencode=arch=compute_${cc},code=sm_${cc}")
endforeach()
if(DEFINED ENV{CUDAHOSTCXX})
    list(APPEND targets -ccbin "$ENV{CUDAHOSTCXX}")
endif()
set(fatbin "${CMAKE_CURRENT_BINARY_DIR}/device.fatbin")
add_custom_command(
    OUTPUT "${fatbin}"
    COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -fatbin -std=c++17 --threads 0 -Werror all-warnings -Wno-deprecated-gpu-targets
            ${targets} -I. bench/worker/device.cu -o "${fatbin}"
    DEPENDS device.cu device.h ../check/array.h ../check/compare.h ../check/digest.h ../check/fill.h ../check/pass.h
            ../expr/scalar.h ../protocol/kinds.h
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    VERBATIM)
set_source_files_properties(gpu.c PROPERTIES OBJECT_DEPENDS "${fatbin}" COMPILE_DEFINITIONS "DEVICE_FATBIN=\"${fatbin}\"")

cubench_module(worker cubench_check cubench_protocol cubench_results cubench_cupti cubench::cudart ${CMAKE_DL_LIBS})
add_executable(cubench-worker main.c)
target_link_libraries(cubench-worker PRIVATE cubench_worker)
