# A C project with one .cu file, as a user of the installed package would write it.
cmake_minimum_required(VERSION 3.22)
project(outside LANGUAGES C CUDA)
enable_testing()
find_package(cubench 0.1 REQUIRED)

add_library(base INTERFACE)
target_include_directories(base INTERFACE base)
target_compile_definitions(base INTERFACE FROM_BASE=1)

# outside_program(NAME STEPS OPTION...)
function(outside_program name steps)
    add_executable(${name} main.c kernel.cu)
    target_link_libraries(${name} PRIVATE base)
    target_include_directories(${name} PRIVATE include)
    target_compile_definitions(${name} PRIVATE STEPS=${steps} "GREETING=\"a b\"" $<$<COMPILE_LANGUAGE:C>:C_ALONE>)
    target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes>
                                           "$<$<COMPILE_LANGUAGE:CUDA>:${ARGN}>")
    set_target_properties(${name} PROPERTIES CUDA_STANDARD 14 CUDA_ARCHITECTURES 80)
endfunction()

outside_program(plain 2)
cubench_add_suite(bench_plain SUITE suite.cfg TARGET plain)
cubench_add_suite(bench_crash SUITE suite.cfg TARGET plain OPTIONS --set mishap=1)

outside_program(longer 3)
cubench_add_suite(NAME bench_longer SUITE suite.cfg TARGET longer BASELINE "${CMAKE_BINARY_DIR}/bench_plain-built.h5")

outside_program(fast 2 --use_fast_math "SHELL:-Xptxas -O2" "SHELL:-Xptxas --warn-on-spills")
cubench_add_suite(bench_fast SUITE suite.cfg TARGET fast)

outside_program(linked 2)
set_target_properties(linked PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES "80;90-real")
cubench_add_suite(bench_linked SUITE variants.cfg TARGET linked)

add_library(headers INTERFACE)
target_link_libraries(headers INTERFACE base)
target_include_directories(headers INTERFACE include)
target_compile_definitions(headers INTERFACE STEPS=2 "GREETING=\"a b\"")
target_compile_options(headers INTERFACE -std=c++14)
add_library(outside::headers ALIAS headers)
cubench_add_suite(bench_headers SUITE suite.cfg TARGET outside::headers)
