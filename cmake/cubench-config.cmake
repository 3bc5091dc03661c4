# What find_package(cubench) reads. It defines the program cubench::cubench, and cubench_add_suite().
if(CMAKE_VERSION VERSION_LESS 3.22)
    set(cubench_FOUND FALSE)
    set(cubench_NOT_FOUND_MESSAGE "cubench needs CMake 3.22 or later")
    return()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/cubench-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AddSuite.cmake")
