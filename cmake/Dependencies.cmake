find_package(PkgConfig REQUIRED)
find_package(CUDAToolkit 12.8 REQUIRED)
pkg_check_modules(GLib REQUIRED IMPORTED_TARGET glib-2.0>=2.70)
pkg_check_modules(Jansson REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(HDF5 REQUIRED IMPORTED_TARGET hdf5)
pkg_check_modules(Check REQUIRED IMPORTED_TARGET check)

add_library(cubench::glib ALIAS PkgConfig::GLib)
add_library(cubench::jansson ALIAS PkgConfig::Jansson)
add_library(cubench::hdf5 ALIAS PkgConfig::HDF5)

add_library(cubench_cudart INTERFACE)
target_link_libraries(cubench_cudart INTERFACE CUDA::cudart_static)
add_library(cubench::cudart ALIAS cubench_cudart)
