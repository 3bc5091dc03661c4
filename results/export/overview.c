#include "results/export/overview.h"

#include "results/format.h"
#include "results/summary.h"

#include <math.h>

// Adds to a list between commas, unless the value is NULL.
static void add_item(GString *list, const char *before, const char *value)
{
    if (value)
        g_string_append_printf(list, "%s%s%s", list->len ? ", " : "", before, value);
}

char *overview_heading(const Run *run)
{
    GString *heading = g_string_new(run->name);
    const char *last_name = NULL;
    for (guint i = 0; i < run->devices->len; i++) {
        const char *name = g_array_index(run->devices, Device, i).name;
        if (g_strcmp0(name, last_name) != 0)
            g_string_append_printf(heading, " %s %s", i ? "and" : "on", name);
        last_name = name;
    }
    g_autoptr(GDateTime) started = run->started ? g_date_time_new_from_iso8601(run->started, NULL) : NULL;
    g_autofree char *date = started ? g_date_time_format(started, "%Y-%m-%d %H:%M:%S %Z") : NULL;
    add_item(heading, "", date);
    if (run->shard.count)
        g_string_append_printf(heading, ", shard %d/%d", (int)run->shard.index, (int)run->shard.count);
    add_item(heading, "", run->unfinished ? "unfinished" : NULL);
    return g_string_free(heading, FALSE);
}

// What `text_of` gives for every point that has it; NULL if they differ.
static const char *common_text(const Run *run, const char *(*text_of)(const Point *point))
{
    const char *common = NULL;
    for (guint i = 0; i < run->points->len; i++) {
        const char *text = text_of(g_ptr_array_index(run->points, i));
        if (text && common && !g_str_equal(text, common))
            return NULL;
        common = text ? text : common;
    }
    return common;
}

static const char *compiler_of(const Point *point)
{
    return point->build ? point->build->compiler : NULL;
}

static const char *arch_of(const Point *point)
{
    return point->arch;
}

char *overview_provenance(const Run *run)
{
    GString *list = g_string_new(NULL);
    add_item(list, "driver ", run->devices->len ? g_array_index(run->devices, Device, 0).driver : NULL);
    add_item(list, "arch ", common_text(run, arch_of));
    add_item(list, "", common_text(run, compiler_of));
    if (run->git_commit) {
        g_autofree char *commit = g_strdup_printf("%.12s%s", run->git_commit, run->git_dirty ? " with changes" : "");
        add_item(list, "commit ", commit);
    }
    return g_string_free(list, FALSE);
}

static char *ratio_range(const VariantCost *cost)
{
    g_autofree char *least = format_ratio(cost->least_ratio);
    g_autofree char *most = format_ratio(cost->most_ratio);
    return g_str_equal(least, most) ? NULL : g_strconcat(least, " to ", most, NULL);
}

static char *both_registers(const VariantCost *cost)
{
    if (isnan(cost->registers) || isnan(cost->base_registers))
        return NULL;
    return g_strdup_printf("%.0f against %.0f", cost->registers, cost->base_registers);
}

TextTable *overview_variant_table(const Run *run)
{
    TextTable *table = text_table_new();
    text_table_add_column(table, "bench", ALIGN_LEFT);
    text_table_add_column(table, "variant", ALIGN_LEFT);
    text_table_add_column(table, "against", ALIGN_LEFT);
    text_table_add_column(table, "time", ALIGN_RIGHT);
    text_table_add_column(table, "range", ALIGN_RIGHT);
    text_table_add_column(table, "registers", ALIGN_RIGHT);
    text_table_add_column(table, NULL, ALIGN_LEFT);
    g_autoptr(GArray) costs = summary_variant_costs(run);
    for (guint i = 0; i < costs->len; i++) {
        const VariantCost *cost = &g_array_index(costs, VariantCost, i);
        // PTX has no registers until a driver compiles it.
        if (!cost->pairs && !cost->same_code && isnan(cost->registers + cost->base_registers))
            continue;
        text_table_add_row(table, STYLE_PLAIN);
        text_table_add_cell(table, cost->bench);
        text_table_add_cell(table, cost->variant);
        text_table_add_cell(table, cost->base_variant);
        text_table_take_cell(table, format_ratio(cost->ratio));
        text_table_take_cell(table, ratio_range(cost));
        text_table_take_cell(table, both_registers(cost));
        text_table_add_cell(table, cost->same_code ? "same machine code" : cost->tied ? "tied" : NULL);
    }
    return table;
}

char *overview_count(const Run *run)
{
    guint counts[STATUS_COUNT] = {0};
    for (guint i = 0; i < run->points->len; i++)
        counts[((const Point *)g_ptr_array_index(run->points, i))->status]++;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%u point%s", run->points->len, plural(run->points->len));
    const char *separator = ":";
    for (Status status = 0; status < STATUS_COUNT; status++) {
        if (counts[status]) {
            g_string_append_printf(text, "%s %u %s", separator, counts[status], status_names[status]);
            separator = ",";
        }
    }
    return g_string_free(text, FALSE);
}
