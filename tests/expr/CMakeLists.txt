cubench_tests(cubench_expr)
