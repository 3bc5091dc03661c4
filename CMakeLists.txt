cmake_minimum_required(VERSION 3.22)
project(cubench VERSION 0.1.0 LANGUAGES C DESCRIPTION "Benchmark harness for CUDA kernels")

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

include(cmake/Dependencies.cmake)
include(cmake/Module.cmake)

foreach(folder results bench/expr bench/suite bench/compile bench/protocol bench/measure cupti bench/worker bench/cli)
    if(EXISTS "${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt")
        add_subdirectory(${folder})
    endif()
endforeach()

enable_testing()
add_subdirectory(tests)
