cubench_tests(cubench_cli -Wl,--wrap=g_spawn_async_with_pipes_and_fds,--wrap=channel_send,--wrap=channel_send_text)

# Every build compiles the driver, and the preset `fuzz` links it.
add_library(fuzz_driver OBJECT driver/main.c)
target_link_libraries(fuzz_driver PUBLIC tests_fuzz)
if(CMAKE_C_FLAGS MATCHES "-fsanitize=fuzzer")
    add_executable(fuzzer)
    target_link_libraries(fuzzer PRIVATE fuzz_driver -fsanitize=fuzzer)
endif()
