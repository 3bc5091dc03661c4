set(libraries results store gate report suite compile measure protocol metric_sets)
list(TRANSFORM libraries REPLACE "(.+)" "$<TARGET_NAME_IF_EXISTS:cubench_\\1>")
cubench_module(cli ${libraries})

add_executable(cubench main.c)
target_link_libraries(cubench PRIVATE cubench_cli)

add_subdirectory(manual)
