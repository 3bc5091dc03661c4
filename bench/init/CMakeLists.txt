cubench_module(init cubench_compile)
