cubench_tests(cubench_tune tests_measure)

# For scripts/benchmark, which replays recorded runs.
add_executable(search-replay replay/replay.c)
target_link_libraries(search-replay PRIVATE tests_tune)
