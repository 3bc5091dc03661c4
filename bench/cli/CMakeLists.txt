cubench_module(cli cubench_store cubench_export cubench_gate cubench_report cubench_suite
               cubench_compile cubench_init cubench_project cubench_measure cubench_sanitize cubench_tune cubench_metric_sets)
file(GLOB parts CONFIGURE_DEPENDS commands/*.c print/*.c steps/*.c)
target_sources(cubench_cli PRIVATE ${parts})

add_executable(cubench main.c)
target_link_libraries(cubench PRIVATE cubench_cli)

add_subdirectory(manual)
