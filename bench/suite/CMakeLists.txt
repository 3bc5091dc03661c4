cubench_module(suite cubench_expr)
