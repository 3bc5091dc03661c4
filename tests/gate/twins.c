#include "tests/gate/twins.h"

Run *run_of(guint count, const char *code)
{
    Run *run = sample_run();
    for (guint i = 0; i < count; i++)
        sample_point(run, run_printf(run, "b%u", i), "release", "n=1", NULL)->build->code_hash = run_text(run, code);
    return run;
}

Twins twins_built(guint count)
{
    return (Twins){run_of(count, "old"), run_of(count, "new"), {.threshold = NAN}};
}

Twins twins_timed(guint count)
{
    const Twins twins = twins_built(count);
    for (guint i = 0; i < count; i++) {
        set_time(twins.base, i, 100e3);
        set_time(twins.run, i, 100e3);
    }
    return twins;
}

void twins_release(Twins *twins)
{
    run_free(twins->base);
    run_free(twins->run);
}

Point *point_at(const Run *run, guint index)
{
    return g_ptr_array_index(run->points, index);
}

void set_time(Run *run, guint index, double time_ns)
{
    sample_time(run, point_at(run, index), time_ns, time_ns / 500, 20);
}

void forget_gpu(Run *run)
{
    g_array_set_size(run->devices, 0);
}

void share_code(const Twins *twins, guint index)
{
    point_at(twins->run, index)->build->code_hash =
        run_text(twins->run, point_at(twins->base, index)->build->code_hash);
}

ExitCode twins_compare(Twins *twins)
{
    gate_compare(twins->run, twins->base, &twins->options, false);
    return gate_exit_code(twins->run);
}

double normal(GRand *rand)
{
    const double radius = sqrt(-2 * log(1 - g_rand_double(rand)));
    return radius * cos(2 * G_PI * g_rand_double(rand));
}
