#include "results/gate/judge.h"

#include <math.h>

static const double DEFAULT_THRESHOLD = 0.02;

Judgement judgement_of(Verdict verdict, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *why = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return (Judgement){verdict, {NAN, NAN, NAN}, why};
}

double pair_threshold(const Point *base, const Point *point, double requested)
{
    // The stricter of the two, so that a change cannot loosen the gate that judges it.
    const double own = fmin(base->threshold, point->threshold);
    return !isnan(requested) ? requested : !isnan(own) ? own : DEFAULT_THRESHOLD;
}

double least_change(double threshold, double base_ns)
{
    return fmax(threshold, LEAST_CHANGE_NS / fmax(base_ns, LEAST_CHANGE_NS));
}

double side_tick_ns(Side side)
{
    const GArray *devices = side.run->devices;
    return side.point->device < devices->len ? fmax(g_array_index(devices, Device, side.point->device).tick_ns, 0) : 0;
}

static bool known_equal(const char *a, const char *b)
{
    return a && b && g_str_equal(a, b);
}

bool gate_identical(const Point *point, const Point *base)
{
    return point->build && base->build && known_equal(point->build->code_hash, base->build->code_hash) &&
           known_equal(point->launch, base->launch) && known_equal(point->data_key, base->data_key) &&
           point->warm == base->warm;
}

bool pair_data_differs(const Point *base, const Point *point)
{
    return base->data_key && point->data_key && !g_str_equal(base->data_key, point->data_key);
}

const char *pair_mismatch(const Point *base, const Point *point)
{
    if (pair_data_differs(base, point))
        return "its buffers differ from the baseline's in type, count or contents";
    if (base->warm != point->warm)
        return point->warm ? "its cache is warm, and the baseline's cold"
                           : "its cache is cold, and the baseline's warm";
    return NULL;
}

void comparison_explain(Run *run, Comparison *comparison, const char *why)
{
    if (why)
        comparison->why = comparison->why ? run_printf(run, "%s; %s", comparison->why, why) : run_text(run, why);
}
