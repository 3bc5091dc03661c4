cubench_module(export cubench_results cubench::jansson)
