#include "tests/support/points.h"

#include "results/store/store.h"

char *save_as(const Run *run, const char *name)
{
    char *path = test_path(name);
    g_autoptr(GError) error = NULL;
    store_save(run, path, &error);
    assert_no_error(error);
    return path;
}

Run *load_or_fail(const char *path)
{
    g_autoptr(GError) error = NULL;
    Run *run = store_load(path, &error);
    assert_no_error(error);
    return run;
}

Run *load_results(const char *name)
{
    g_autofree char *path = test_path(name);
    return load_or_fail(path);
}

Run *run_suite(const char *suite, int exit_code)
{
    g_autofree char *path = source_path(suite);
    g_auto(Outcome) outcome = CUBENCH("run", path, "-o", "run.h5", "--force", "--no-report");
    assert_exit(outcome, exit_code);
    return load_results("run.h5");
}

const Point *point_named(const Run *run, const char *name)
{
    for (guint i = 0; i < run->points->len; i++) {
        g_autofree char *own = point_name(g_ptr_array_index(run->points, i));
        if (g_str_equal(own, name))
            return g_ptr_array_index(run->points, i);
    }
    ck_abort_msg("no point '%s'", name);
    return NULL;
}

void assert_fates(const Run *run, const Fate *fates, size_t count)
{
    g_autoptr(GString) surprises = g_string_new(NULL);
    g_autofree bool *met = g_new0(bool, count + 1);
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        g_autofree char *name = point_name(point);
        size_t f = 0;
        while (f < count && !g_pattern_match_simple(fates[f].name, name))
            f++;
        const Fate fate = f < count ? fates[f] : (Fate){name, STATUS_OK, NULL};
        met[f] = true;
        if (point->status != fate.status || (fate.reason && !strstr(point->reason, fate.reason)))
            g_string_append_printf(surprises, "\n%s: %s: %.200s", name, status_names[point->status],
                                   point->reason ? point->reason : "");
    }
    for (size_t f = 0; f < count; f++)
        if (!met[f])
            g_string_append_printf(surprises, "\nno point '%s'", fates[f].name);
    ck_assert_msg(!surprises->len, "%.3500s", surprises->str);
}

bool has_note(const Run *run, const char *part)
{
    for (guint i = 0; i < run->notes->len; i++)
        if (strstr(g_ptr_array_index(run->notes, i), part))
            return true;
    return false;
}

guint count_status(const Run *run, Status status)
{
    guint count = 0;
    for (guint i = 0; i < run->points->len; i++)
        count += ((const Point *)g_ptr_array_index(run->points, i))->status == status;
    return count;
}
