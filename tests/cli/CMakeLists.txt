cubench_tests(cubench_manual cubench_cupti)
target_compile_definitions(test_cli_install PRIVATE TOOLKIT_ROOT="${CUDAToolkit_BIN_DIR}/.."
                                                   CUDART="${CUDAToolkit_LIBRARY_DIR}/libcudart.so")
