add_executable(scripted-worker worker/scripted.c)
target_link_libraries(scripted-worker PRIVATE cubench_check)
cubench_tests(cubench_measure cubench_compile)
