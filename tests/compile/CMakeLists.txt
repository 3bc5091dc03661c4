cubench_tests(cubench_compile ${CMAKE_DL_LIBS})
