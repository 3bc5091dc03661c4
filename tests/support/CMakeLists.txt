add_library(cubench_support STATIC main.c points.c sample_run.c support.c)
target_link_libraries(cubench_support PUBLIC cubench_store cubench::jansson cubench::check)
