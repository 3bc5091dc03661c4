#include "results/report/quantity.h"

#include "results/format.h"
#include "results/order.h"
#include "results/report/chart.h"

#include <math.h>

static Estimate read_time(G_GNUC_UNUSED const Quantity *quantity, const Entry *entry)
{
    return point_has_time(entry->point) ? entry->point->time_ns : exactly(NAN);
}

static Estimate read_rate(const Quantity *quantity, const Entry *entry)
{
    const Throughput rates = summary_throughput(entry->run, entry->point);
    const double rate = quantity->id == QUANTITY_BANDWIDTH ? rates.bytes
                        : quantity->id == QUANTITY_FLOPS   ? rates.flops
                                                           : rates.items;
    const Estimate time = entry->point->time_ns;
    return (Estimate){rate, rate * time.value / time.high, time.low > 0 ? rate * time.value / time.low : NAN};
}

static Estimate read_field(const Quantity *quantity, const Entry *entry)
{
    const Point *point = entry->point;
    const double values[QUANTITY_METRIC] = {
        [QUANTITY_REGISTERS] = point->resources.registers, [QUANTITY_SPILLS] = point->resources.spill_bytes,
        [QUANTITY_STACK] = point->resources.stack_bytes,   [QUANTITY_SHARED] = point->resources.shared_bytes,
        [QUANTITY_OCCUPANCY] = 100 * point->occupancy,     [QUANTITY_ERROR_MAX] = point->error_max,
        [QUANTITY_ERROR_MEAN] = point->error_mean,
    };
    return exactly(values[quantity->id]);
}

static Estimate read_metric(const Quantity *quantity, const Entry *entry)
{
    const Metric *metric = point_has_time(entry->point) ? point_metric(entry->point, quantity->name) : NULL;
    return exactly(metric ? metric->value : NAN);
}

static char *as_time(G_GNUC_UNUSED const Quantity *quantity, double value)
{
    return format_time(value);
}

// The unit of the axis is the unit's G multiple.
static char *as_rate(const Quantity *quantity, double value)
{
    return format_si(value, quantity->unit + 1);
}

static char *as_amount(const Quantity *quantity, double value)
{
    if (g_str_equal(quantity->unit, "B"))
        return format_bytes(value);
    if (g_str_equal(quantity->unit, "%"))
        return g_strdup_printf("%g%%", round(value * 10) / 10);
    g_autofree char *number = fabs(value) >= 1e5 ? format_si(value, "") : format_number(value);
    return g_strconcat(number, *quantity->unit ? " " : "", quantity->unit, NULL);
}

static char *as_error(G_GNUC_UNUSED const Quantity *quantity, double value)
{
    return format_error(value);
}

const Quantity quantities[QUANTITY_METRIC] = {
    {QUANTITY_TIME, "time", "time", "us", 1e3, read_time, as_time},
    {QUANTITY_BANDWIDTH, "bandwidth", "bandwidth", "GB/s", 1e9, read_rate, as_rate},
    {QUANTITY_FLOPS, "flops", "arithmetic", "GFLOP/s", 1e9, read_rate, as_rate},
    {QUANTITY_ITEMS, "items", "item rate", "Gitem/s", 1e9, read_rate, as_rate},
    {QUANTITY_REGISTERS, "registers", "registers", "", 1, read_field, as_amount},
    {QUANTITY_SPILLS, "spill_bytes", "spills", "B", 1, read_field, as_amount},
    {QUANTITY_STACK, "stack_bytes", "stack", "B", 1, read_field, as_amount},
    {QUANTITY_SHARED, "shared_bytes", "static shared", "B", 1, read_field, as_amount},
    {QUANTITY_OCCUPANCY, "occupancy", "occupancy limit", "%", 1, read_field, as_amount},
    {QUANTITY_ERROR_MAX, "error_max", "max error", "rounding units", 1, read_field, as_error},
    {QUANTITY_ERROR_MEAN, "error_mean", "mean error", "rounding units", 1, read_field, as_error},
};

Quantity quantity_of_metric(const char *name, const char *unit)
{
    const bool repeats = !unit || g_str_equal(name, unit);
    return (Quantity){QUANTITY_METRIC, name, name, repeats ? "" : unit, 1, read_metric, as_amount};
}

static bool quantity_is_known(const Quantity *quantity, const GPtrArray *entries)
{
    for (guint i = 0; i < entries->len; i++)
        if (isfinite(quantity_value(quantity, entry_at(entries, i)).value))
            return true;
    return false;
}

GArray *quantities_of(const GPtrArray *entries)
{
    GArray *known = g_array_new(FALSE, FALSE, sizeof(Quantity));
    for (size_t i = 0; i < QUANTITY_METRIC; i++)
        if (quantity_is_known(&quantities[i], entries))
            g_array_append_val(known, quantities[i]);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < entries->len; i++) {
        const GArray *metrics = entry_at(entries, i)->point->metrics;
        for (guint m = 0; m < metrics->len; m++) {
            const Metric *metric = &g_array_index(metrics, Metric, m);
            const Quantity quantity = quantity_of_metric(metric->name, metric->unit);
            if (g_hash_table_add(seen, (char *)metric->name))
                g_array_append_val(known, quantity);
        }
    }
    return known;
}

bool quantity_is_error(const Quantity *quantity)
{
    return quantity->id == QUANTITY_ERROR_MAX || quantity->id == QUANTITY_ERROR_MEAN;
}

Estimate quantity_value(const Quantity *quantity, const Entry *entry)
{
    const Estimate raw = quantity->read(quantity, entry);
    return (Estimate){raw.value / quantity->scale, raw.low / quantity->scale, raw.high / quantity->scale};
}

const char *quantity_text(const Quantity *quantity, const Entry *entry, Pool *texts)
{
    const double value = quantity->read(quantity, entry).value;
    return isfinite(value) ? keep(texts, quantity->format(quantity, value)) : "-";
}

const char *quantity_axis_title(const Quantity *quantity, Pool *texts)
{
    return *quantity->unit ? say(texts, "%s (%s)", quantity->title, quantity->unit) : quantity->title;
}

double quantity_peak(const Quantity *quantity, const Entry *entry)
{
    const Device *device = point_device(entry->run, entry->point);
    const double peak = quantity->id == QUANTITY_FLOPS                 ? entry->point->peak_flops
                        : quantity->id == QUANTITY_BANDWIDTH && device ? device->peak_bytes
                                                                       : NAN;
    return peak > 0 ? peak / quantity->scale : NAN;
}

const char *quantity_caveat(const Quantity *quantity, const Entry *entry)
{
    if (!isfinite(quantity_value(quantity, entry).value))
        return NULL;
    if (quantity_is_error(quantity))
        return entry->point->checked == CHECKED_RIVALS ? "it is the distance from the rivals' answer" : NULL;
    if (quantity->id != QUANTITY_BANDWIDTH)
        return NULL;
    return entry->point->warm                                     ? "warm cache"
           : summary_throughput(entry->run, entry->point).fits_l2 ? "outputs fit in L2"
                                                                  : NULL;
}

const Quantity *quantity_throughput(const Entry *entry)
{
    const Throughput rates = summary_throughput(entry->run, entry->point);
    if (rates.flops > 0 && (!(rates.bytes > 0) || rates.flops_share > rates.bytes_share))
        return &quantities[QUANTITY_FLOPS];
    return rates.bytes > 0 ? &quantities[QUANTITY_BANDWIDTH] : rates.items > 0 ? &quantities[QUANTITY_ITEMS] : NULL;
}

const char *throughput_text(const Entry *entry, Pool *texts)
{
    const Quantity *rate = quantity_throughput(entry);
    if (!rate)
        return NULL;
    const char *text = quantity_text(rate, entry, texts);
    const double share = quantity_value(rate, entry).value / quantity_peak(rate, entry);
    if (!isfinite(share))
        return text;
    const char *caveat = quantity_caveat(rate, entry);
    return say(texts, "%s (%.*f%% of peak%s%s)", text, share < 0.0995 ? 1 : 0, 100 * share, caveat ? "; " : "",
               caveat ? caveat : "");
}

// Larger is a better pick.
static int compare_picks(const Entry *a, const Entry *b, const Quantity *quantity)
{
    const double first = quantity_value(quantity, a).value;
    const double second = quantity_value(quantity, b).value;
    if (!isfinite(first) != !isfinite(second))
        return isfinite(first) ? 1 : -1;
    return isfinite(first) ? ORDER_OF(first, second) : (int)a->point->status - (int)b->point->status;
}

const Entry *entries_pick(const GPtrArray *entries, const Quantity *quantity)
{
    const Entry *pick = entries_best(entries);
    if (pick)
        return pick;
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entry_at(entries, i);
        if (point_has_time(entry->point) && (!pick || entry->point->time_ns.value < pick->point->time_ns.value))
            pick = entry;
    }
    if (pick)
        return pick;
    pick = entry_at(entries, 0);
    for (guint i = 1; i < entries->len; i++)
        if (compare_picks(entry_at(entries, i), pick, quantity) > 0)
            pick = entry_at(entries, i);
    return pick;
}
