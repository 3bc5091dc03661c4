# What every C target of the project compiles with.
add_library(cubench_base INTERFACE)
target_include_directories(cubench_base INTERFACE "${PROJECT_SOURCE_DIR}")
target_compile_definitions(cubench_base INTERFACE _GNU_SOURCE CUBENCH_VERSION="${PROJECT_VERSION}")
target_compile_options(cubench_base INTERFACE -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes
                                              -Wmissing-prototypes $<$<BOOL:${PROJECT_IS_TOP_LEVEL}>:-Werror>)
target_link_libraries(cubench_base INTERFACE cubench::glib m)

if(CUBENCH_SANITIZE)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    target_compile_options(cubench_base INTERFACE ${sanitizers} -fno-omit-frame-pointer)
    target_link_options(cubench_base INTERFACE ${sanitizers})
endif()

if(CUBENCH_STATIC)
    target_compile_options(cubench_base INTERFACE -ffunction-sections -fdata-sections)
    target_link_options(cubench_base INTERFACE -static-libgcc LINKER:--gc-sections $<$<CONFIG:Release>:-s>)
endif()

# cubench_module(NAME LIBRARIES...): the static library cubench_NAME, from this folder's C files but main.c.
function(cubench_module name)
    file(GLOB sources CONFIGURE_DEPENDS *.c)
    list(FILTER sources EXCLUDE REGEX "/main\\.c$")
    add_library(cubench_${name} STATIC ${sources})
    target_link_libraries(cubench_${name} PUBLIC cubench_base ${ARGN})
endfunction()
