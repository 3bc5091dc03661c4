cubench_module(project cubench_compile cubench::jansson)
