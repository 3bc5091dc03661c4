#include "results/format.h"

#include <glib.h>
#include <math.h>

// Three significant digits, and every digit before the point.
static int decimals_for(double value)
{
    return fabs(value) < 9.995 ? 2 : fabs(value) < 99.95 ? 1 : 0;
}

static size_t scale_down(double *value, double base, size_t most)
{
    size_t power = 0;
    for (; power < most && round(fabs(*value)) >= base; power++)
        *value /= base;
    return power;
}

char *format_time(double time_ns)
{
    static const char *const units[] = {"us", "ms", "s"};
    if (isnan(time_ns))
        return g_strdup("-");
    double value = time_ns / 1000;
    const size_t power = scale_down(&value, 1000, G_N_ELEMENTS(units) - 1);
    // Rivals often differ by less than 1%, which takes a fourth digit to show.
    return g_strdup_printf("%.*f %s", MIN(decimals_for(value) + 1, power ? 3 : 2), value, units[power]);
}

char *format_bytes(double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    if (isnan(bytes))
        return g_strdup("-");
    const size_t power = scale_down(&bytes, 1024, G_N_ELEMENTS(units) - 1);
    return g_strdup_printf("%.4g %s", round(bytes * 10) / 10, units[power]);
}

char *format_si(double value, const char *unit)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P"};
    if (isnan(value))
        return g_strdup("-");
    const size_t power = scale_down(&value, 1000, G_N_ELEMENTS(prefixes) - 1);
    return g_strchomp(g_strdup_printf("%.*f %s%s", decimals_for(value), value, prefixes[power], unit));
}

char *format_ratio(double ratio)
{
    if (isnan(ratio))
        return g_strdup("-");
    return g_strdup_printf("%.*fx", ratio < 1.995 ? 2 : ratio < 9.95 ? 1 : 0, ratio);
}

char *format_number(double value)
{
    if (isnan(value))
        return g_strdup("-");
    return value == round(value) || fabs(value) >= 1000 ? g_strdup_printf("%.0f", value)
                                                        : g_strdup_printf("%.4g", value);
}

char *format_error(double error)
{
    if (isnan(error))
        return g_strdup("-");
    return error >= 10 && error < 1e5 ? g_strdup_printf("%.0f", error) : g_strdup_printf("%.2g", error);
}

const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}
