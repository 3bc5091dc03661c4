#include "results/stats.h"

#include "results/order.h"

#include <math.h>
#include <stdlib.h>

// A sample's own jitter is about 50 ns, which blurs any tick up to a few times that.
static const double LONGEST_FINE_TICK_NS = 200;

bool tick_is_coarse(double tick_ns)
{
    return tick_ns > LONGEST_FINE_TICK_NS;
}

// The continued fraction of the incomplete beta function, evaluated forwards. It converges quickly for
// x < (a + 1) / (a + b + 2).
static double beta_fraction(double a, double b, double x)
{
    double numerators = 1, denominators = 1 / (1 - (a + b) * x / (a + 1)), fraction = denominators;
    for (int m = 1; m < 1000; m++) {
        const double even = a + 2 * m;
        const double terms[] = {m * (b - m) * x / ((even - 1) * even),
                                -(a + m) * (a + b + m) * x / (even * (even + 1))};
        for (size_t i = 0; i < G_N_ELEMENTS(terms); i++) {
            denominators = 1 / (1 + terms[i] * denominators);
            numerators = 1 + terms[i] / numerators;
            fraction *= numerators * denominators;
        }
        if (fabs(numerators * denominators - 1) < 1e-11)
            break;
    }
    return fraction;
}

double student_quantile(double tail, double freedom)
{
    if (!(tail > 0 && tail < 0.5 && freedom > 0))
        return NAN;
    // Past this, t is normal to five digits, and lgamma's rounding would cost more than that.
    freedom = fmin(freedom, 1e6);
    const double a = freedom / 2, log_beta = lgamma(a) + log(G_PI) / 2 - lgamma(a + 0.5);
    // The tail's logarithm is concave in log t, so Newton's method falls steadily from this upper bound.
    double t = sqrt(freedom * expm1(-log(2 * tail) / a));
    for (int i = 0; i < 50; i++) {
        const double odds = t * t / freedom, x = 1 / (1 + odds);
        const double t_density = exp(log(odds) / 2 - (a + 0.5) * log1p(odds) - log_beta);
        const double beyond = x < (a + 1) / (a + 2.5) ? t_density * beta_fraction(a, 0.5, x) / freedom
                                                      : 0.5 - t_density * beta_fraction(0.5, a, odds * x);
        const double step = log(beyond / tail) * beyond / t_density;
        t *= exp(step);
        if (fabs(step) < 1e-4)
            break;
    }
    return t;
}

static int compare_doubles(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return ORDER_OF(x, y);
}

void sort_values(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
}

double median_of(double *values, size_t count)
{
    sort_values(values, count);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

// The mean without the `cut` values at each end. The error comes from the variance with those moved in to the rest.
static Mean trimmed_mean(const double *sorted, size_t count, size_t cut)
{
    const double kept = (double)(count - 2 * cut), least = sorted[cut], most = sorted[count - 1 - cut];
    double sum = 0, squares = 0;
    for (size_t i = cut; i < count - cut; i++)
        sum += sorted[i];
    const double centre = (sum + (double)cut * (least + most)) / (double)count;
    for (size_t i = 0; i < count; i++) {
        const double deviation = CLAMP(sorted[i], least, most) - centre;
        squares += deviation * deviation;
    }
    return (Mean){sum / kept, sqrt(squares / (kept * (kept - 1))), kept - 1};
}

// The plain mean of the values within two ticks of the median. False if the values spread further than rounding
// explains: cutting off their shoulders would then make the mean look surer than it is.
static bool mean_between_ticks(const double *sorted, size_t count, double median, double tick, Mean *mean)
{
    size_t first = 0, end = count, shoulders = 0;
    for (size_t i = 0; i < count; i++) {
        const double ticks = (sorted[i] - median) / tick;
        first += ticks < -2;
        end -= ticks > 2;
        shoulders += fabs(ticks) > 2 && fabs(ticks) < 5;
    }
    if (shoulders > count / 40 || end - first < count - count / 5)
        return false;
    *mean = trimmed_mean(sorted + first, end - first, 0);
    return true;
}

Mean mean_of(const double *values, size_t count, double tick)
{
    if (count < 2)
        return (Mean){count ? values[0] : NAN, NAN, 0};
    g_autofree double *sorted = g_memdup2(values, count * sizeof *values);
    const double median = median_of(sorted, count);
    // Both stamps are rounded, each with a variance of tick^2 / 12.
    const double rounding = tick / sqrt(6 * (double)count);
    Mean mean;
    // Between two coarse ticks, the time lies in how often each occurs, which trimming would distort.
    if (tick_is_coarse(tick) && mean_between_ticks(sorted, count, median, tick, &mean))
        return (Mean){mean.value, fmax(mean.error, rounding), mean.freedom};
    // Rounding makes ties, which hide spread from Yuen's error.
    mean = trimmed_mean(sorted, count, count / 5);
    return (Mean){mean.value, hypot(mean.error, rounding), mean.freedom};
}

Estimate mean_interval(Mean mean, double tail)
{
    const double reach = student_quantile(tail, mean.freedom) * mean.error;
    return (Estimate){mean.value, mean.value - reach, mean.value + reach};
}

Mean mean_sum(Mean a, Mean b)
{
    const double a_variance = a.error * a.error, b_variance = b.error * b.error, variance = a_variance + b_variance;
    // Welch and Satterthwaite's degrees of freedom.
    const double doubt = a_variance * a_variance / a.freedom + b_variance * b_variance / b.freedom;
    return (Mean){a.value + b.value, sqrt(variance), doubt > 0 ? variance * variance / doubt : INFINITY};
}

Estimate estimate_time(const double *times_ns, size_t count, double tick_ns)
{
    return mean_interval(mean_of(times_ns, count, tick_ns), 0.025);
}
