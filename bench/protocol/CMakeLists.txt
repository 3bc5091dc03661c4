cubench_module(protocol cubench::jansson)
