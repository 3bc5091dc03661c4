#include "bench/measure/copy.h"

Point *copy_point(Run *copies, const Point *point)
{
    Point *copy = run_add_point(copies);
    const Point blank = *copy;
    *copy = *point;
    copy->params = g_array_append_vals(blank.params, point->params->data, point->params->len);
    copy->samples = blank.samples;
    copy->metrics = blank.metrics;
    copy->steps = blank.steps;
    copy->answers = blank.answers;
    point_reset(copy);
    return copy;
}
