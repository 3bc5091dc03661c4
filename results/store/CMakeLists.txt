cubench_module(store cubench_results cubench::hdf5)
