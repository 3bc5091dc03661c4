# Defines cubench::glib, cubench::jansson, cubench::hdf5, cubench::check, cubench::cudart and cubench::cupti_api.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(CUDAToolkit 12.8 REQUIRED)

# cubench_dependency(NAME PREFIX [EXTRA...]): cubench::NAME, from the variables that pkg-config set under PREFIX.
# EXTRA names libraries that its static archive needs and its .pc file leaves out.
function(cubench_dependency name prefix)
    add_library(cubench::${name} INTERFACE IMPORTED GLOBAL)
    target_include_directories(cubench::${name} INTERFACE ${${prefix}_INCLUDE_DIRS})
    if(NOT CUBENCH_STATIC)
        target_link_libraries(cubench::${name} INTERFACE ${${prefix}_LINK_LIBRARIES})
        return()
    endif()
    foreach(library IN LISTS ${prefix}_STATIC_LIBRARIES ARGN)
        if(library MATCHES "^(m|dl|rt|pthread)$")
            target_link_libraries(cubench::${name} INTERFACE ${library})
        else()
            find_library(CUBENCH_ARCHIVE_${library} lib${library}.a HINTS ${${prefix}_STATIC_LIBRARY_DIRS} REQUIRED)
            target_link_libraries(cubench::${name} INTERFACE ${CUBENCH_ARCHIVE_${library}})
        endif()
    endforeach()
    target_link_libraries(cubench::${name} INTERFACE Threads::Threads ${CMAKE_DL_LIBS} m)
endfunction()

pkg_check_modules(CUBENCH_GLIB REQUIRED glib-2.0>=2.70)
cubench_dependency(glib CUBENCH_GLIB)

pkg_check_modules(CUBENCH_JANSSON REQUIRED jansson)
cubench_dependency(jansson CUBENCH_JANSSON)

pkg_check_modules(CUBENCH_HDF5 REQUIRED hdf5>=1.10.7)
cubench_dependency(hdf5 CUBENCH_HDF5 sz aec z)

if(CUBENCH_TESTS)
    pkg_check_modules(CUBENCH_CHECK REQUIRED check)
    cubench_dependency(check CUBENCH_CHECK)
endif()

# The static runtime opens the driver when it is first called, so the worker starts without one and can say so.
add_library(cubench::cudart INTERFACE IMPORTED GLOBAL)
target_link_libraries(cubench::cudart INTERFACE CUDA::cudart_static)

# CMake knows CUPTI's places only from 3.25 on. Its library folder is wherever it met libcudart, perhaps as a lone link.
file(REAL_PATH "${CUDAToolkit_LIBRARY_DIR}/libcudart.so" cudart)
get_filename_component(cudart_folder "${cudart}" DIRECTORY)
set(cuda_folders "${cudart_folder}" ${CUDAToolkit_INCLUDE_DIRS}
                 "${CUDAToolkit_BIN_DIR}/../extras/CUPTI/include" "${CUDAToolkit_BIN_DIR}/../extras/CUPTI/lib64")
find_path(CUBENCH_CUPTI_INCLUDE_DIR cupti_range_profiler.h HINTS ${cuda_folders} REQUIRED)
find_library(CUBENCH_CUPTI_LIBRARY cupti HINTS ${cuda_folders} REQUIRED)

# cupti_profiler_host.h includes <string> and uses nothing of it. An empty one lets C compile it.
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/cupti-include/string" CONTENT "")

# libcupti opens libnvperf_host itself, and inherits only the old kind of run path.
add_library(cubench::cupti_api INTERFACE IMPORTED GLOBAL)
target_include_directories(cubench::cupti_api INTERFACE "${CUBENCH_CUPTI_INCLUDE_DIR}"
                                                        "${PROJECT_BINARY_DIR}/cupti-include")
target_link_libraries(cubench::cupti_api INTERFACE "${CUBENCH_CUPTI_LIBRARY}" cubench::cudart)
target_link_options(cubench::cupti_api INTERFACE LINKER:--disable-new-dtags)

# Static programs travel from their build folder to hosts whose toolkit lies elsewhere.
if(CUBENCH_STATIC)
    set(CMAKE_BUILD_RPATH "$ORIGIN" /usr/local/cuda/lib64 /usr/local/cuda/extras/CUPTI/lib64)
endif()
