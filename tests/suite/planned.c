#include "tests/suite/planned.h"

void planned_release(Planned *planned)
{
    g_clear_pointer(&planned->suite, suite_file_free);
    g_clear_pointer(&planned->run, run_free);
    g_clear_error(&planned->error);
}

static Planned expand(Planned planned, const Selection *selection)
{
    planned.run = run_new();
    if (planned.suite)
        plan_expand(planned.suite, selection, "90", 0, planned.run, &planned.error);
    return planned;
}

Planned try_plan(const char *text, const Selection *selection)
{
    Planned planned = {0};
    planned.suite = suite_file_parse("/suites/suite.cfg", text, strlen(text), &planned.error);
    return expand(planned, selection);
}

Planned try_plan_file(const char *path)
{
    Planned planned = {0};
    planned.suite = suite_file_load(path, &(Project){0}, &planned.error);
    return expand(planned, NULL);
}

Planned plan(const char *text)
{
    const Planned planned = try_plan(text, NULL);
    assert_no_error(planned.error);
    return planned;
}

Point *point_at(const Planned *planned, guint index)
{
    ck_assert_uint_lt(index, planned->run->points->len);
    return g_ptr_array_index(planned->run->points, index);
}

static char *point_names(const Run *run)
{
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < run->points->len; i++) {
        g_autofree char *name = point_name(g_ptr_array_index(run->points, i));
        g_string_append(g_string_append(names, i > 0 ? " | " : ""), name);
    }
    return g_string_free(names, FALSE);
}

void assert_points(const Run *run, const char *names)
{
    g_autofree char *found = point_names(run);
    ck_assert_str_eq(found, names);
}

Recipes recipes_at(const Planned *planned, guint index)
{
    return point_recipes(planned->suite, point_at(planned, index), plan_truth_arch(planned->run, "90", 0));
}

Job *job_at(const Planned *planned, guint index)
{
    const Device device = {.cc = 90, .sm_count = 132, .max_threads = 1024, .shared_bytes = 232448};
    return job_new(planned->suite, planned->run, point_at(planned, index), &device);
}
