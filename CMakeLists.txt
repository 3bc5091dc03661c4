cmake_minimum_required(VERSION 3.22)
project(cubench VERSION 0.1.0 LANGUAGES C DESCRIPTION "Benchmark harness for CUDA kernels")

option(CUBENCH_STATIC "Link everything but libc and CUPTI statically, for GPU hosts that lack the libraries" OFF)
option(CUBENCH_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(CUBENCH_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug, RelWithDebInfo or MinSizeRel" FORCE)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

include(cmake/Dependencies.cmake)
include(cmake/Module.cmake)

foreach(folder results bench/check bench/expr bench/suite bench/compile bench/init bench/project bench/protocol
               bench/measure bench/sanitize bench/tune cupti bench/worker bench/cli)
    add_subdirectory(${folder})
endforeach()

if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Install.cmake)
else()
    # Another project names only cubench::cubench, which cannot measure without its worker.
    add_executable(cubench::cubench ALIAS cubench)
    add_dependencies(cubench cubench-worker)
    include(cmake/AddSuite.cmake)
endif()

if(CUBENCH_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
