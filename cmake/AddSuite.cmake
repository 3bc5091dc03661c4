# cubench_add_suite([NAME] name SUITE file TARGET target [BASELINE file|git:REF] [OPTIONS option...])
#
# The flags are never worked out here. CMake writes the target's real command lines to compile_commands.json, with all
# generator expressions and usage requirements resolved, and cubench reads them there.
cmake_policy(PUSH)
cmake_policy(VERSION 3.22)

# Sets `result` to a target of this build that has the command lines of `target`.
function(cubench_compiled_target result suite target)
    if(NOT TARGET "${target}")
        get_directory_property(known BUILDSYSTEM_TARGETS)
        list(JOIN known ", " known)
        message(FATAL_ERROR "cubench_add_suite(${suite}): there is no target '${target}' yet; define it first. "
                            "The targets of ${CMAKE_CURRENT_SOURCE_DIR} are: ${known}")
    endif()
    get_target_property(original ${target} ALIASED_TARGET)
    if(original)
        set(target ${original})
    endif()
    get_target_property(type ${target} TYPE)
    get_target_property(imported ${target} IMPORTED)
    if(imported OR type STREQUAL "INTERFACE_LIBRARY")
        # It compiles nothing itself, so an empty source that uses it stands in.
        set(source "${CMAKE_CURRENT_BINARY_DIR}/${suite}_flags.cu")
        file(CONFIGURE OUTPUT "${source}" CONTENT "")
        add_library(${suite}_flags OBJECT EXCLUDE_FROM_ALL "${source}")
        target_link_libraries(${suite}_flags PRIVATE ${target})
        set(target ${suite}_flags)
    endif()
    set_property(TARGET ${target} PROPERTY EXPORT_COMPILE_COMMANDS ON)
    set(${result} ${target} PARENT_SCOPE)
endfunction()

function(cubench_check_project suite)
    get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    if(NOT CUDA IN_LIST languages)
        message(FATAL_ERROR "cubench_add_suite(${suite}): the project does not compile CUDA; add CUDA to the "
                            "LANGUAGES of project(), or call enable_language(CUDA)")
    elseif(NOT CMAKE_GENERATOR MATCHES "Makefiles|Ninja")
        message(FATAL_ERROR "cubench_add_suite(${suite}): the generator '${CMAKE_GENERATOR}' writes no compilation "
                            "database; use Ninja or Makefiles")
    endif()
endfunction()

function(cubench_add_suite)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;SUITE;TARGET;BASELINE" OPTIONS)
    if(NOT DEFINED arg_NAME)
        list(POP_FRONT arg_UNPARSED_ARGUMENTS arg_NAME)
    endif()
    list(REMOVE_ITEM arg_KEYWORDS_MISSING_VALUES OPTIONS)
    if(NOT (DEFINED arg_NAME AND DEFINED arg_SUITE AND DEFINED arg_TARGET)
       OR arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
        list(JOIN ARGV " " given)
        message(FATAL_ERROR "cubench_add_suite(${given}): expected "
                            "cubench_add_suite(name SUITE file TARGET target [BASELINE file] [OPTIONS option...])")
    endif()
    cmake_path(ABSOLUTE_PATH arg_SUITE NORMALIZE)
    if(NOT EXISTS "${arg_SUITE}")
        message(FATAL_ERROR "cubench_add_suite(${arg_NAME}): there is no suite '${arg_SUITE}'")
    endif()
    cubench_check_project(${arg_NAME})
    cubench_compiled_target(target ${arg_NAME} "${arg_TARGET}")

    get_property(several GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
    set(common "${arg_SUITE}" --compile-commands "${CMAKE_BINARY_DIR}/compile_commands.json"
               --cmake-target "${target}$<$<BOOL:${several}>::$<CONFIG>>" --force)
    set(stem "${CMAKE_CURRENT_BINARY_DIR}/${arg_NAME}$<$<BOOL:${several}>:-$<CONFIG>>")
    set(build cubench::cubench build ${common} -o "${stem}-built.h5")
    set(run cubench::cubench run ${common} -o "${stem}.h5" ${arg_OPTIONS})
    if(DEFINED arg_BASELINE)
        if(NOT arg_BASELINE MATCHES "^git:")
            cmake_path(ABSOLUTE_PATH arg_BASELINE NORMALIZE)
        endif()
        list(APPEND run --against "${arg_BASELINE}")
    endif()

    add_custom_target(${arg_NAME} COMMAND ${build} USES_TERMINAL VERBATIM)
    # For the headers that it generates.
    add_dependencies(${arg_NAME} ${target})

    # Exit code 3 also stands for a missing nvcc or a driver that is too old, which must fail.
    set(no_gpu "^cubench: error: no GPU: (this machine has no NVIDIA driver|no CUDA-capable device is detected)")
    add_test(NAME ${arg_NAME}.build COMMAND ${build})
    add_test(NAME ${arg_NAME} COMMAND ${run})
    set_tests_properties(${arg_NAME}.build ${arg_NAME} PROPERTIES LABELS cubench SKIP_REGULAR_EXPRESSION "${no_gpu}")
    set_tests_properties(${arg_NAME}.build PROPERTIES FIXTURES_SETUP cubench_${arg_NAME})
    # Another test on the GPU would disturb the times.
    set_tests_properties(${arg_NAME} PROPERTIES FIXTURES_REQUIRED cubench_${arg_NAME} RUN_SERIAL ON)
endfunction()

cmake_policy(POP)
