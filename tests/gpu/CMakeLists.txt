cubench_tests(cubench_cli)
