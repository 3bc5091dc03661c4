cubench_tests()
