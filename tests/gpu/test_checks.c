// Every kind of planted bug is caught, and blamed on its own point alone.
#include "tests/gpu/gpu.h"

START_TEST(each_fault_costs_only_its_own_point)
{
    g_autoptr(Run) run = run_suite("tests/yardstick/faults.cfg", 1);
    ASSERT_FATES(
        run, {"twice * block=2048", STATUS_INFEASIBLE, "2048 threads"},
        {"twice * mode=1 *", STATUS_CRASHED, "illegal memory access"},
        {"twice * mode=2 *", STATUS_TIMEOUT, "after 1 s"}, {"* mode=3*", STATUS_WRONG, "y[100002] is unwritten"},
        {"twice * mode=4 *", STATUS_WRONG, "y[100002] is NaN"}, {"* mode=5*", STATUS_WRONG, "outside y, at y[100003]"},
        {"* mode=6*", STATUS_WRONG, "changed an 'in' buffer: x[100002] is 7"},
        {"twice * mode=7 *", STATUS_CRASHED, NULL}, {"twice * mode=8 *", STATUS_WRONG, "right at first"});
}
END_TEST

START_TEST(every_check_tells_right_from_wrong)
{
    g_autoptr(Run) run = run_suite("tests/gpu/suites/checks.cfg", 1);
    ASSERT_FATES(run, {"expected * bug=1", STATUS_WRONG, "y[77] is 5, and expect gives 9 (1 of 1001 values differ)"},
                 {"expected * bug=3", STATUS_WRONG, "y[77] is unwritten"},
                 {"expected * bug=4", STATUS_WRONG, "at y[-1]"}, {"expected * bug=5", STATUS_WRONG, NULL},
                 {"launched * bug=3", STATUS_WRONG, "y[77] is unwritten, and the reference gives"},
                 {"launched * bug=1", STATUS_WRONG, "y[77] is 5, and the reference gives"},
                 {"hosted * bug=1", STATUS_WRONG, "y[77] is 5, and the reference gives"},
                 {"called * bug=1", STATUS_WRONG, "y[77] is 5, and the reference gives"},
                 {"majority * bug=1 *", STATUS_WRONG, "y[77] is 5, and most rivals give"},
                 {"majority * bug=2 *", STATUS_WRONG, "y[77] is 6, and most rivals give"},
                 {"majority * bug=3 *", STATUS_WRONG, "y[77] was never written"},
                 {"split *", STATUS_WRONG, "no majority"}, {"alone * bug=5", STATUS_WRONG, "has to be 'inout'"},
                 {"bytes * skip=77", STATUS_WRONG, "y[77] was never written (1 of 4096"},
                 {"partial * bug=1 *", STATUS_WRONG, "sum(sums) is"}, {"total * bug=1 *", STATUS_WRONG, "y[0] is"},
                 {"later * bug=1", STATUS_WRONG, "x[3] is 7"}, {"poisoned *", STATUS_WRONG, "makes all of 'y' NaN"},
                 {"unlaunchable *", STATUS_BUILD_FAILED, "in its 'reference': 2048 threads"});
    ck_assert_int_eq(point_named(run, "hosted default bug=0")->checked, CHECKED_TRUTH);
    ck_assert_int_eq(point_named(run, "majority default bug=0 block=64")->checked, CHECKED_RIVALS);
    ck_assert_int_eq(point_named(run, "alone default bug=0")->checked, CHECKED_NONE);
    ck_assert(has_note(run, "unfilled: 'y' is all zeros"));
}
END_TEST

void add_tests(TCase *tests)
{
    require_gpu();
    tcase_add_test(tests, each_fault_costs_only_its_own_point);
    tcase_add_test(tests, every_check_tells_right_from_wrong);
}
