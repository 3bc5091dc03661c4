#include "results/summary.h"

#include <math.h>

// The jitter of one sample between stamps.
static const double clock_resolution_ns = 50;

bool point_has_time(const Point *point)
{
    return (point->status == STATUS_OK || point->status == STATUS_PRUNED) && isfinite(point->time_ns.value);
}

const Device *point_device(const Run *run, const Point *point)
{
    const bool ran = !isnan(point->time_ns.value) && point->device < run->devices->len;
    return ran ? &g_array_index(run->devices, Device, point->device) : NULL;
}

// `start`, then either the variant's parameters or all the others.
static char *name_with(const char *start, const Point *point, bool of_variant)
{
    GString *name = g_string_new(start);
    for (guint i = 0; i < point->params->len; i++) {
        const Param *param = &g_array_index(point->params, Param, i);
        if ((param->role == PARAM_VARIANT) == of_variant)
            g_string_append_printf(name, " %s=%s", param->name, param->text);
    }
    return g_string_free(name, FALSE);
}

char *point_variant_name(const Point *point)
{
    return name_with(point->variant, point, true);
}

static bool is_measured(const Point *point)
{
    return point->status == STATUS_OK && point_has_time(point);
}

const Point *summary_best(const GPtrArray *rivals)
{
    const Point *best = NULL;
    for (guint i = 0; i < rivals->len; i++) {
        const Point *point = g_ptr_array_index(rivals, i);
        if (is_measured(point) && (!best || point->time_ns.value < best->time_ns.value))
            best = point;
    }
    return best;
}

bool summary_tied(const Point *point, const Point *best)
{
    if (!best || !is_measured(point))
        return false;
    const Estimate a = point->time_ns;
    const Estimate b = best->time_ns;
    return fabs(a.value - b.value) <= clock_resolution_ns || (a.low <= b.high && b.low <= a.high);
}

// An empty kernel may time as zero or less once the clock's cost is taken off.
static double over_positive(double dividend, double divisor)
{
    return divisor > 0 ? dividend / divisor : NAN;
}

Throughput summary_throughput(const Run *run, const Point *point)
{
    const double seconds = point_has_time(point) ? point->time_ns.value / 1e9 : NAN;
    const Device *device = point_device(run, point);
    Throughput rate = {
        .bytes = over_positive(point->bytes, seconds),
        .flops = over_positive(point->flops, seconds),
        .items = over_positive(point->items, seconds),
        .fits_l2 =
            device && point->output_bytes > 0.01 * point->bytes && point->output_bytes <= (double)device->l2_bytes,
    };
    rate.bytes_share = over_positive(rate.bytes, device ? device->peak_bytes : NAN);
    rate.flops_share = over_positive(rate.flops, point->peak_flops);
    rate.above_peak = !point->warm && rate.bytes_share > 1;
    return rate;
}

static bool is_comparable(const Point *point)
{
    return is_measured(point) || point->status == STATUS_BUILT;
}

// The comparable points of each bench's first variant, by their bench and their other parameters.
static GHashTable *index_first_variants(const Run *run)
{
    GHashTable *bases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint i = 0; i < run->points->len; i++) {
        Point *point = g_ptr_array_index(run->points, i);
        if (!is_comparable(point))
            continue;
        g_autofree char *variant = point_variant_name(point);
        if (!g_hash_table_contains(firsts, point->bench))
            g_hash_table_insert(firsts, (char *)point->bench, g_strdup(variant));
        if (g_str_equal(variant, g_hash_table_lookup(firsts, point->bench)))
            g_hash_table_insert(bases, name_with(point->bench, point, false), point);
    }
    return bases;
}

static void variant_cost_release(VariantCost *cost)
{
    g_free(cost->variant);
    g_free(cost->base_variant);
}

// The entry for the point's bench and variant, added if it is the first. `places` holds each entry's index plus one.
static VariantCost *cost_for(GArray *costs, GHashTable *places, const Point *point, const Point *base)
{
    g_autofree char *variant = point_variant_name(point);
    g_autofree char *key = g_strconcat(point->bench, " ", variant, NULL);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
    if (!place) {
        const VariantCost cost = {
            .bench = point->bench,
            .variant = g_steal_pointer(&variant),
            .base_variant = point_variant_name(base),
            .ratio = NAN,
            .least_ratio = NAN,
            .most_ratio = NAN,
            .same_code = true,
            .registers = NAN,
            .base_registers = NAN,
        };
        place = g_array_append_val(costs, cost)->len;
        g_hash_table_insert(places, g_steal_pointer(&key), GUINT_TO_POINTER(place));
    }
    return &g_array_index(costs, VariantCost, place - 1);
}

static void add_pair(VariantCost *cost, const Point *point, const Point *base)
{
    cost->registers = fmax(cost->registers, point->resources.registers);
    cost->base_registers = fmax(cost->base_registers, base->resources.registers);
    cost->same_code = cost->same_code && point->build && base->build && point->build->code_hash &&
                      g_strcmp0(point->build->code_hash, base->build->code_hash) == 0;

    const double ratio = over_positive(point->time_ns.value, base->time_ns.value);
    if (!is_measured(point) || !is_measured(base) || !(ratio > 0))
        return;
    const bool first = cost->pairs++ == 0;
    cost->ratio = first ? ratio : cost->ratio * pow(ratio / cost->ratio, 1.0 / cost->pairs);
    cost->least_ratio = fmin(cost->least_ratio, ratio);
    cost->most_ratio = fmax(cost->most_ratio, ratio);
    cost->tied = (first || cost->tied) && summary_tied(point, base);
}

GArray *summary_variant_costs(const Run *run)
{
    GArray *costs = g_array_new(FALSE, FALSE, sizeof(VariantCost));
    g_array_set_clear_func(costs, (GDestroyNotify)variant_cost_release);
    g_autoptr(GHashTable) bases = index_first_variants(run);
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        g_autofree char *key = name_with(point->bench, point, false);
        const Point *base = g_hash_table_lookup(bases, key);
        if (base && base != point && is_comparable(point))
            add_pair(cost_for(costs, places, point, base), point, base);
    }
    return costs;
}
