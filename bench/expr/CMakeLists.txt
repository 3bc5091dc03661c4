cubench_module(expr cubench_results)
