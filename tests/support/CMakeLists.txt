add_library(cubench_support STATIC main.c support.c)
target_link_libraries(cubench_support PUBLIC cubench_base cubench::jansson PkgConfig::Check)
