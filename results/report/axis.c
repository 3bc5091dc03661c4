// Ranges and ticks.
#include "results/report/chart.h"

#include <math.h>

static const double WIDE_RATIO = 12;
static const double ROOM = 0.06; // Around the data, as a share of their span.

void axis_add_tick(Axis *axis, double at, const char *label)
{
    const Tick tick = {at, label, NULL};
    g_array_append_val(axis->ticks, tick);
}

void span_add(Span *span, double value)
{
    if (isfinite(value))
        *span = (Span){MIN(span->least, value), MAX(span->most, value)};
}

bool span_is_wide(Span span)
{
    return span.least > 0 && span.most > WIDE_RATIO * span.least;
}

double axis_position(const Axis *axis, double value)
{
    return value == 0 ? axis->zero : value;
}

double axis_share(const Axis *axis, double value)
{
    return axis->log ? log(axis_position(axis, value) / axis->low) / log(axis->high / axis->low)
                     : (value - axis->low) / (axis->high - axis->low);
}

double axis_value(const Axis *axis, double share)
{
    return axis->log ? axis->low * pow(axis->high / axis->low, share) : axis->low + share * (axis->high - axis->low);
}

static void add_number_tick(Axis *axis, Pool *texts, double at)
{
    if (at >= axis->low && at <= axis->high)
        axis_add_tick(axis, at, say(texts, "%.7g", at));
}

static void add_even_ticks(Axis *axis, Pool *texts)
{
    enum { MOST_STEPS = 7 };
    const double least_step = (axis->high - axis->low) / MOST_STEPS;
    const double decade = pow(10, floor(log10(least_step)));
    const double step = decade * (least_step <= 2 * decade ? 2 : least_step <= 5 * decade ? 5 : 10);
    const double first = floor(axis->low / step);
    for (int i = 0; i <= MOST_STEPS + 1; i++)
        add_number_tick(axis, texts, (first + i) * step);
}

static void add_log_ticks(Axis *axis, Pool *texts)
{
    static const double leads[] = {1, 2, 5};
    const size_t per_decade = axis->high / axis->low > 1000 ? 1 : G_N_ELEMENTS(leads);
    for (int power = (int)floor(log10(axis->low)); power <= (int)ceil(log10(axis->high)); power++)
        for (size_t i = 0; i < per_decade; i++)
            add_number_tick(axis, texts, leads[i] * pow(10, power));
}

void axis_fit(Axis *axis, Pool *texts, Span span)
{
    if (span.least > span.most)
        span = (Span){0, 1};
    axis->log = axis->log && span.least > 0;
    if (span.most - span.least <= 1e-6 * fabs(span.most))
        span = span.most == 0 ? (Span){0, 1}
                              : (Span){span.most - 0.05 * fabs(span.most), span.most + 0.05 * fabs(span.most)};
    const Axis tight = {.log = axis->log, .low = span.least, .high = span.most};
    axis->low = axis_value(&tight, -ROOM);
    axis->high = axis_value(&tight, 1 + ROOM);
    if (span.least >= 0)
        axis->low = MAX(axis->low, 0);

    if (axis->log && axis->high > 8 * axis->low)
        add_log_ticks(axis, texts);
    else
        add_even_ticks(axis, texts);
}
