# cubench reads the sets too, and links no CUDA library.
add_library(cubench_metric_sets STATIC sets.c)
target_link_libraries(cubench_metric_sets PUBLIC cubench_results)

# supc++ has the demangler.
add_library(cubench_cupti STATIC catalog.c chip.c counters.c schedule.c status.c trace.c)
target_link_libraries(cubench_cupti PUBLIC cubench_metric_sets cubench::cupti_api PRIVATE supc++)
if(CUBENCH_SANITIZE)
    target_sources(cubench_cupti INTERFACE sanitized.c)
endif()
