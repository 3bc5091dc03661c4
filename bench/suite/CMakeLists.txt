cubench_module(suite cubench_results)
