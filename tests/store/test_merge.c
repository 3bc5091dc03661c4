// Splitting runs into shards and joining them, on made-up records.
#include "results/shard.h"
#include "results/store/merge.h"
#include "tests/store/saved.h"

// Problems of 1 to 9 rivals, whose points are not always neighbours.
static Run *uneven_run(guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Run *run = sample_run();
    for (gint32 bench = g_rand_int_range(random, 1, 6); bench > 0; bench--) {
        const gint32 sizes = g_rand_int_range(random, 1, 8), blocks = g_rand_int_range(random, 1, 10);
        for (gint32 i = 0; i < sizes * blocks; i++) {
            Point *point = sample_point(run, run_printf(run, "b%d", bench), "release",
                                        run_printf(run, "n=%d", i % sizes), run_printf(run, "block=%d", i / sizes));
            point->output_bytes = i % sizes;
            sample_time(run, point, 1000 + i, 10, 3);
        }
    }
    return run;
}

static Run *shard_of(Run *whole, int64_t index, int64_t count)
{
    g_autoptr(Run) taken = whole;
    g_hash_table_unref(shard_keep(taken, (Shard){.index = index, .count = count}));
    g_autofree char *path = save_as(taken, "shard.h5");
    return load_or_fail(path);
}

START_TEST(shards_are_balanced_and_keep_problems_whole)
{
    const guint count = 1 + (guint)_i % 12;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint least = G_MAXUINT, most = 0, total = 0, largest = 0;
    for (guint index = 1; index <= count; index++) {
        g_autoptr(Run) shard = uneven_run((guint32)_i);
        g_hash_table_unref(shard_keep(shard, (Shard){.index = index, .count = count}));
        g_autoptr(GPtrArray) problems = run_problems(shard);
        for (guint i = 0; i < problems->len; i++) {
            const GPtrArray *rivals = g_ptr_array_index(problems, i);
            ck_assert(g_hash_table_add(seen, problem_key(g_ptr_array_index(rivals, 0))));
            largest = MAX(largest, rivals->len);
        }
        least = MIN(least, shard->points->len);
        most = MAX(most, shard->points->len);
        total += shard->points->len;
    }
    g_autoptr(Run) whole = uneven_run((guint32)_i);
    ck_assert_uint_eq(total, whole->points->len);
    ck_assert_uint_le(most - least, largest);
}
END_TEST

START_TEST(the_largest_sizes_go_to_different_shards)
{
    g_autoptr(Run) run = sample_run();
    for (int i = 0; i < 4; i++)
        sample_point(run, i < 2 ? "a" : "b", "release", i % 2 ? "n=9" : "n=1", NULL)->output_bytes = i % 2;
    g_hash_table_unref(shard_keep(run, (Shard){.index = 1, .count = 2}));
    ck_assert_double_eq(((Point *)run->points->pdata[0])->output_bytes + ((Point *)run->points->pdata[1])->output_bytes,
                        1);
}
END_TEST

// A point as the only one of its run, with what its indices stand for in their place.
static char *dump_alone(const Run *run, const Point *point)
{
    Point alone = *point;
    g_autoptr(GArray) samples = alone.samples = g_array_copy(point->samples);
    g_autoptr(Run) frame = run_new();
    for (guint i = 0; i < samples->len; i++) {
        g_array_append_val(frame->rounds, g_array_index(run->rounds, Round, g_array_index(samples, Sample, i).round));
        g_array_index(samples, Sample, i).round = i;
    }
    g_array_append_val(frame->devices, g_array_index(run->devices, Device, point->device));
    alone.device = 0;
    g_autoptr(GPtrArray) points = g_ptr_array_new();
    g_autoptr(GPtrArray) builds = g_ptr_array_new();
    g_ptr_array_add(points, &alone);
    if (point->build)
        g_ptr_array_add(builds, point->build);
    Run view = *frame;
    view.points = points;
    view.builds = builds;
    view.blobs = run->blobs;
    alone.formulas = alone.reference = NULL;
    return dump_run(&view);
}

// Random in every field, but finished, and with no point that only a baseline has.
static Run *finished_run(guint32 seed)
{
    Run *run = sample_random_run(seed);
    for (guint i = 0; i < run->points->len; i++) {
        Point *point = g_ptr_array_index(run->points, i);
        point->status = point->status == STATUS_BUILT ? STATUS_WRONG : point->status;
    }
    for (guint i = run->comparisons->len; i-- > 0;)
        if (!((const Comparison *)g_ptr_array_index(run->comparisons, i))->point)
            g_ptr_array_remove_index(run->comparisons, i);
    for (guint i = 0; i < run->devices->len; i++)
        g_array_index(run->devices, Device, i).uuid = run_printf(run, "GPU-%u", i);
    return run;
}

START_TEST(merging_in_any_order_gives_back_every_point)
{
    const int count = 1 + _i % 5;
    g_autoptr(Merger) merger = merger_new();
    g_autoptr(GError) error = NULL;
    for (int i = 0; i < count; i++) {
        g_autoptr(Run) shard = shard_of(finished_run((guint32)_i), 1 + (i + _i / 5) % count, count);
        merger_add(merger, shard, "shard.h5", &error);
        assert_no_error(error);
    }
    g_autoptr(Run) joined = merger_finish(merger, &error);
    assert_no_error(error);
    g_autofree char *path = save_as(joined, "merged.h5");
    g_autoptr(Run) merged = load_or_fail(path);
    g_autoptr(Run) whole = finished_run((guint32)_i);
    ck_assert_int_eq(merged->shard.count, 0);
    ck_assert_uint_eq(merged->points->len, whole->points->len);
    ck_assert_uint_eq(merged->devices->len, whole->devices->len);
    ck_assert_uint_eq(merged->notes->len, whole->notes->len);
    ck_assert_uint_eq(g_hash_table_size(merged->blobs), g_hash_table_size(whole->blobs));
    for (guint i = 0; i < whole->points->len; i++) {
        const Point *got = g_ptr_array_index(merged->points, i), *expected = g_ptr_array_index(whole->points, i);
        g_autofree char *got_dump = dump_alone(merged, got), *expected_dump = dump_alone(whole, expected);
        ck_assert_msg(g_str_equal(got_dump, expected_dump), "point %u differs", i);
        ck_assert(!got->comparison == !expected->comparison);
        ck_assert(!got->comparison || (got->comparison->verdict == expected->comparison->verdict &&
                                       got->comparison->base_samples->len == expected->comparison->base_samples->len));
    }
}
END_TEST

static const char *spoil(Run *shard, int how)
{
    Point *point = g_ptr_array_index(shard->points, 0);
    switch (how) {
    case 0:
        shard->shard.index = 1;
        return "overlap";
    case 1:
        shard->shard.count = 3;
        return "the number of shards";
    case 2:
        shard->seed++;
        return "the seed";
    case 3:
        shard->suite_text = "other";
        return "the suite";
    case 4:
        g_array_index(shard->devices, Device, 0).name = "other";
        return "the GPU's model";
    case 5:
        shard->shard.code = "other";
        return "their code";
    case 6:
        point->build->code_hash = "other";
        return "their code";
    case 7:
        shard->shard.plan = "other";
        return "their whole run's points";
    case 8:
        shard->unfinished = true;
        return "unfinished";
    case 9:
        point->status = STATUS_BUILT;
        return "unfinished";
    case 10:
        shard->baseline = "base.h5";
        return "the baseline";
    case 11:
        shard->shard.code = NULL;
        shard->git_commit = "other";
        return "its commit";
    default:
        g_ptr_array_remove_index(shard->points, 0);
        return "leave points out";
    }
}

static Run *half_of_sweep(int64_t index)
{
    Run *run = sample_sweep(128, 2);
    ((Build *)g_ptr_array_index(run->builds, 0))->recipe = run_text(run, "recipe");
    return shard_of(run, index, 2);
}

START_TEST(shards_that_do_not_belong_together_are_refused)
{
    g_autoptr(Run) first = half_of_sweep(1);
    g_autoptr(Run) second = half_of_sweep(2);
    const char *why = spoil(second, _i);
    g_autoptr(Merger) merger = merger_new();
    g_autoptr(GError) error = NULL;
    ck_assert(merger_add(merger, first, "1.h5", NULL));
    ck_assert(!merger_add(merger, second, "2.h5", &error) || !merger_finish(merger, &error));
    assert_error(error, EXIT_BAD_INPUT, why);
}
END_TEST

START_TEST(missing_shards_are_named)
{
    g_autoptr(Run) shard = shard_of(uneven_run(1), 2, 4);
    g_autoptr(Merger) merger = merger_new();
    g_autoptr(GError) error = NULL;
    ck_assert(merger_add(merger, shard, "2.h5", NULL));
    ck_assert_ptr_null(merger_finish(merger, &error));
    assert_error(error, EXIT_BAD_INPUT, "shards 1/4, 3/4, 4/4 are missing");
}
END_TEST

START_TEST(only_a_possible_shard_is_read)
{
    static const char *const texts[] = {"0/4", "5/4", "1", "1/0", "1/2/3", "-1/2", "", "a/b", "1/100001"};
    Shard shard;
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        ck_assert_msg(!shard_parse(texts[i], &shard, NULL), "%s", texts[i]);
    ck_assert(shard_parse("3/4", &shard, NULL) && shard.index == 3 && shard.count == 4);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, shards_are_balanced_and_keep_problems_whole, 0, 48);
    tcase_add_test(tests, the_largest_sizes_go_to_different_shards);
    tcase_add_loop_test(tests, merging_in_any_order_gives_back_every_point, 0, 40);
    tcase_add_loop_test(tests, shards_that_do_not_belong_together_are_refused, 0, 13);
    tcase_add_test(tests, missing_shards_are_named);
    tcase_add_test(tests, only_a_possible_shard_is_read);
}
