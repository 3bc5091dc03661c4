// What changed between two versions of a point.
#include "results/format.h"
#include "results/gate/judge.h"

#include <math.h>
#include <string.h>

enum { LONGEST_QUOTED_LAUNCH = 60 };

static char *format_count(double count)
{
    return count < 1e5 ? format_number(count) : format_si(count, "");
}

static char *format_percent(double percent)
{
    return g_strdup_printf("%.0f%%", percent);
}

// Counters vary a little by themselves, so each has a relative change below which it is not mentioned.
static const struct {
    const char *name, *label;
    char *(*format)(double);
    double noise;
} counters[] = {
    {"achieved_occupancy", "achieved occupancy", format_percent, 0.05},
    {"instructions", "instructions", format_count, 0.001},
};

static const struct {
    const char *name, *label;
} traffic[] = {{"dram_read_bytes", "DRAM reads"}, {"dram_write_bytes", "DRAM writes"}};

static GString *next_item(GString *why)
{
    return why->len ? g_string_append(why, "; ") : why;
}

static void add_texts(GString *why, const char *label, const char *before, const char *after)
{
    if (before && after && !g_str_equal(before, after))
        g_string_append_printf(next_item(why), "%s %s -> %s", label, before, after);
}

static void add_figures(GString *why, const char *label, double before, double after, char *(*format)(double))
{
    if (before == after || isnan(before + after))
        return;
    g_autofree char *old_text = format(before);
    g_autofree char *new_text = format(after);
    if (g_str_equal(old_text, new_text))
        g_string_append_printf(next_item(why), "%s %+.2g%%", label, 100 * (after / before - 1));
    else
        add_texts(why, label, old_text, new_text);
}

// Paths move with the checkout, and what they lead to shows in the code.
static bool names_path(const GArray *flags, guint index)
{
    static const char *const before_path[] = {"-I", "--include-path", "-isystem", "-L", "--library-path", NULL};
    const char *flag = g_array_index(flags, Flag, index).text;
    if (index > 0 && g_strv_contains(before_path, g_array_index(flags, Flag, index - 1).text))
        return true;
    return g_str_has_prefix(flag, "-I") || g_str_has_prefix(flag, "-L") ||
           (strchr(flag, '/') && !g_str_has_prefix(flag, "-D"));
}

static bool has_flag(const GArray *flags, const char *text)
{
    for (guint i = 0; i < flags->len; i++)
        if (g_str_equal(g_array_index(flags, Flag, i).text, text))
            return true;
    return false;
}

// Adds those of `flags` that `others` lack.
static void add_flags(GString *why, const char *label, const GArray *flags, const GArray *others)
{
    bool first = true;
    for (guint i = 0; i < flags->len; i++) {
        const char *text = g_array_index(flags, Flag, i).text;
        if (names_path(flags, i) || has_flag(others, text))
            continue;
        if (first)
            g_string_append(next_item(why), label);
        g_string_append_printf(why, " %s", text);
        first = false;
    }
}

static void add_launch(GString *why, const char *before, const char *after)
{
    if (before && after && MAX(strlen(before), strlen(after)) > LONGEST_QUOTED_LAUNCH && !g_str_equal(before, after))
        g_string_append(next_item(why), "another launch");
    else
        add_texts(why, "launch", before, after);
}

static void add_counters(GString *why, const Point *base, const Point *point)
{
    for (size_t i = 0; i < G_N_ELEMENTS(counters); i++) {
        const Metric *before = point_metric(base, counters[i].name), *after = point_metric(point, counters[i].name);
        if (before && after && fabs(after->value - before->value) > counters[i].noise * before->value)
            add_figures(why, counters[i].label, before->value, after->value, counters[i].format);
    }
}

static double whole_traffic(const Point *point)
{
    double bytes = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(traffic); i++) {
        const Metric *metric = point_metric(point, traffic[i].name);
        bytes += metric ? metric->value : 0;
    }
    return bytes;
}

// A few hundred KiB come and go between readings of one kernel, as L2 happens to write its lines back.
static void add_traffic(GString *why, const Point *base, const Point *point)
{
    static const double least_bytes = 2 << 20, least_share = 0.05;
    const double noise_bytes = fmax(least_bytes, least_share * whole_traffic(base));
    for (size_t i = 0; i < G_N_ELEMENTS(traffic); i++) {
        const Metric *before = point_metric(base, traffic[i].name), *after = point_metric(point, traffic[i].name);
        if (before && after && fabs(after->value - before->value) >= noise_bytes)
            add_figures(why, traffic[i].label, before->value, after->value, format_bytes);
    }
}

char *why_changed(const Point *base, const Point *point, const Device *base_device, const Device *device)
{
    GString *why = g_string_new(NULL);
    const Build *before = base->build, *after = point->build;
    const bool other_code = before && after && g_strcmp0(before->code_hash, after->code_hash) != 0;
    if (other_code) {
        add_flags(why, "flags added", after->flags, before->flags);
        add_flags(why, "flags removed", before->flags, after->flags);
        add_texts(why, "compiler", before->compiler, after->compiler);
    }
    if (other_code && !why->len)
        g_string_append(why, "other code");
    if (base_device && device)
        add_texts(why, "driver", base_device->driver, device->driver);
    add_launch(why, base->launch, point->launch);
    add_figures(why, "registers", base->resources.registers, point->resources.registers, format_number);
    add_figures(why, "spills", base->resources.spill_bytes, point->resources.spill_bytes, format_bytes);
    add_figures(why, "stack", base->resources.stack_bytes, point->resources.stack_bytes, format_bytes);
    add_figures(why, "shared memory", base->resources.shared_bytes, point->resources.shared_bytes, format_bytes);
    add_figures(why, "occupancy", 100 * base->occupancy, 100 * point->occupancy, format_percent);
    add_counters(why, base, point);
    add_traffic(why, base, point);
    return g_string_free(why, !why->len);
}
