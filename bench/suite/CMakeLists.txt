cubench_module(suite cubench_expr cubench::jansson)
