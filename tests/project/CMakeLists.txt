cubench_tests(cubench_suite)
target_compile_definitions(tests_project PUBLIC NVCC="${CUDAToolkit_NVCC_EXECUTABLE}")
add_dependencies(test_project_package cubench_generated scripted-worker)
add_dependencies(test_project_database scripted-worker)
