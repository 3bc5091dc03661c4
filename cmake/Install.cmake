include(GNUInstallDirs)

# cubench finds its worker in ../libexec/cubench, so that folder and bin are fixed.
set(worker_folder libexec/cubench)
set(package_folder share/cmake/cubench)
install(TARGETS cubench EXPORT cubench-targets DESTINATION bin)
install(TARGETS cubench-worker DESTINATION ${worker_folder})

# Both have their final run path from the start: one that CMake rewrites later ends in an empty entry, which makes the
# loader search the current folder. Shared builds keep the folders of their libraries, such as conda-forge's HDF5.
set_target_properties(cubench cubench-worker PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
set_property(TARGET cubench-worker PROPERTY INSTALL_RPATH "$ORIGIN" ${CMAKE_BUILD_RPATH})
if(NOT CUBENCH_STATIC)
    set_target_properties(cubench cubench-worker PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()

# The worker takes CUPTI along, so that a GPU host needs only a driver.
get_filename_component(cupti_folder "${CUBENCH_CUPTI_LIBRARY}" DIRECTORY)
file(MAKE_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
foreach(name libcupti.so.${CUDAToolkit_VERSION_MAJOR} libnvperf_host.so libnvperf_target.so)
    file(REAL_PATH "${cupti_folder}/${name}" library)
    install(FILES "${library}" DESTINATION ${worker_folder} RENAME ${name})
    file(CREATE_LINK "${library}" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name}" SYMBOLIC)
endforeach()

install(FILES "${PROJECT_BINARY_DIR}/cubench.1" DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES "${PROJECT_BINARY_DIR}/cubench.bash" DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME cubench)
install(PROGRAMS scripts/cubench-slurm DESTINATION ${CMAKE_INSTALL_DATADIR}/cubench)
install(FILES suite.cfg DESTINATION ${CMAKE_INSTALL_DATADIR}/cubench)
install(DIRECTORY kernels DESTINATION ${CMAKE_INSTALL_DATADIR}/cubench PATTERN runs EXCLUDE)
file(GLOB pages CONFIGURE_DEPENDS *.md)
install(FILES LICENSE ${pages} DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

include(CMakePackageConfigHelpers)
write_basic_package_version_file("${PROJECT_BINARY_DIR}/package/cubench-config-version.cmake"
                                 COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(EXPORT cubench-targets NAMESPACE cubench:: DESTINATION ${package_folder})
install(FILES cmake/cubench-config.cmake cmake/AddSuite.cmake
              "${PROJECT_BINARY_DIR}/package/cubench-config-version.cmake" DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_PACKAGE_FILE_NAME "cubench-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_VENDOR "The cubench authors")
set(CPACK_PACKAGE_CONTACT "The cubench authors")
set(CPACK_PACKAGE_DESCRIPTION "Times CUDA kernels across block sizes and compiler settings, checks their
answers, reads their hardware counters, and catches slowdowns in CI.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot")
include(CPack)
