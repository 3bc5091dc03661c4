cubench_module(manual cubench_cli)
add_executable(cubench-manual main.c)
target_link_libraries(cubench-manual PRIVATE cubench_manual)

# cubench_generate(FORM FILE): FILE in the build folder, from the tables of commands and options.
function(cubench_generate form file)
    add_custom_command(OUTPUT "${PROJECT_BINARY_DIR}/${file}"
                       COMMAND cubench-manual ${form} "${PROJECT_BINARY_DIR}/${file}"
                       DEPENDS cubench-manual VERBATIM)
endfunction()

cubench_generate(man cubench.1)
cubench_generate(bash cubench.bash)
add_custom_target(cubench_generated ALL DEPENDS "${PROJECT_BINARY_DIR}/cubench.1" "${PROJECT_BINARY_DIR}/cubench.bash")

# Run it after changing a command or an option; a test compares the page with the tables.
add_custom_target(cubench_docs COMMAND cubench-manual markdown "${PROJECT_SOURCE_DIR}/docs/commands.md" VERBATIM)
