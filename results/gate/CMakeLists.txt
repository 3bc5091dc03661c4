cubench_module(gate cubench_results cubench::jansson)
