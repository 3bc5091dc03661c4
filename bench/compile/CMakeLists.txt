# libsupc++ is the static part of the C++ runtime, which has the demangler.
cubench_module(compile cubench_suite supc++)

set(arrays "#include \"bench/compile/prelude.h\"\n")
file(GLOB preludes CONFIGURE_DEPENDS prelude/*.cuh)
foreach(path IN LISTS preludes)
    get_filename_component(name "${path}" NAME_WE)
    file(READ "${path}" hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    string(APPEND arrays "const char prelude_${name}[] = {${bytes}0};\n")
endforeach()
file(CONFIGURE OUTPUT prelude.c CONTENT "${arrays}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${preludes})
target_sources(cubench_compile PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/prelude.c")
