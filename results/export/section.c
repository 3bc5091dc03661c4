#include "results/export/section.h"

#include "results/export/names.h"
#include "results/format.h"
#include "results/summary.h"

#include <math.h>
#include <string.h>

enum { LONGEST_STEP_NAME = 32 };

static void section_free(Section *section)
{
    g_free(section->title);
    g_ptr_array_unref(section->points);
    g_ptr_array_unref(section->params);
    g_free(section);
}

static const Point *first_of(const GPtrArray *points)
{
    return g_ptr_array_index(points, 0);
}

static bool joins(const GPtrArray *problem, const GPtrArray *next)
{
    return problem->len == 1 && next->len == 1 && g_str_equal(first_of(problem)->family, first_of(next)->family);
}

// A suite with no variants has one, whose name tells nothing.
static bool has_named_variant(const GPtrArray *points)
{
    for (guint i = 0; i < points->len; i++)
        if (!g_str_equal(((const Point *)g_ptr_array_index(points, i))->variant, "default"))
            return true;
    return false;
}

GPtrArray *run_sections(const Run *run)
{
    GPtrArray *sections = g_ptr_array_new_with_free_func((GDestroyNotify)section_free);
    g_autoptr(GPtrArray) problems = run_problems(run);
    for (guint i = 0; i < problems->len;) {
        GPtrArray *problem = g_ptr_array_index(problems, i++);
        GPtrArray *points = g_ptr_array_copy(problem, NULL, NULL);
        while (i < problems->len && joins(problem, g_ptr_array_index(problems, i)))
            g_ptr_array_extend(points, g_ptr_array_index(problems, i++), NULL, NULL);
        const bool joined = points->len > problem->len;
        Section *section = g_new(Section, 1);
        *section = (Section){
            .run = run,
            .title = joined ? g_strdup(first_of(points)->family) : problem_name(first_of(points)),
            .points = points,
            .rivals = problem->len > 1,
            .params = param_names(points, joined),
            .names_variants = has_named_variant(points),
        };
        g_ptr_array_add(sections, section);
    }
    return sections;
}

static void add_label_columns(const Section *section, TextTable *table)
{
    text_table_add_column(table, "bench", ALIGN_LEFT);
    text_table_add_column(table, "variant", ALIGN_LEFT);
    for (guint i = 0; i < section->params->len; i++)
        text_table_add_column(table, g_ptr_array_index(section->params, i), ALIGN_RIGHT);
}

static void add_label_cells(const Section *section, const Point *point, TextTable *table)
{
    text_table_add_cell(table, g_str_equal(point->bench, point->family) ? NULL : point->bench);
    text_table_add_cell(table, section->names_variants ? point->variant : NULL);
    for (guint i = 0; i < section->params->len; i++) {
        const Param *param = point_param(point, g_ptr_array_index(section->params, i));
        text_table_take_cell(table, param ? param_display(param) : NULL);
    }
}

TextTable *section_label_table(const Section *section)
{
    TextTable *table = text_table_new();
    add_label_columns(section, table);
    return table;
}

void section_add_label_row(const Section *section, const Point *point, TextTable *table)
{
    text_table_add_row(table, STYLE_PLAIN);
    add_label_cells(section, point, table);
}

char *format_percent(double fraction)
{
    if (isnan(fraction))
        return g_strdup("-");
    if (fraction > 0 && fraction < 0.0005)
        return g_strdup("<0.1%");
    return g_strdup_printf("%.*f%%", fraction != 0 && fraction < 0.0995 ? 1 : 0, 100 * fraction);
}

static char *format_bandwidth(double bytes)
{
    return format_si(bytes, "B/s");
}

static char *format_flops(double flops)
{
    return format_si(flops, "FLOP/s");
}

static char *format_rate(double items)
{
    return format_si(items, "/s");
}

char *format_metric(const Metric *metric)
{
    if (!metric)
        return g_strdup("-");
    if (g_strcmp0(metric->unit, "%") == 0)
        return format_percent(metric->value / 100);
    if (g_strcmp0(metric->unit, "B") == 0)
        return format_bytes(metric->value);
    // A unit such as "J" is shown. One such as "sectors" only repeats the heading.
    const char *unit = metric->unit && strlen(metric->unit) <= 3 ? metric->unit : "";
    if (fabs(metric->value) >= 1e4 || isnan(metric->value))
        return format_si(metric->value, unit);
    g_autofree char *number = format_number(metric->value);
    return g_strchomp(g_strconcat(number, " ", unit, NULL));
}

typedef enum {
    FIGURE_TIME,
    FIGURE_MARGIN,
    FIGURE_RATIO,
    FIGURE_BYTES,
    FIGURE_BYTES_SHARE,
    FIGURE_FLOPS,
    FIGURE_FLOPS_SHARE,
    FIGURE_ITEMS,
    FIGURE_REGISTERS,
    FIGURE_SPILLS,
    FIGURE_STACK,
    FIGURE_SHARED,
    FIGURE_OCCUPANCY,
    FIGURE_ERROR,
    FIGURE_RIVAL_DISTANCE,
    FIGURE_COUNT,
} Figure;

static const struct {
    const char *heading;
    char *(*format)(double value);
    bool zero_is_usual; // A column of zeros says nothing.
    bool spare;         // A narrow terminal may drop it.
} figure_columns[FIGURE_COUNT] = {
    [FIGURE_TIME] = {"time", format_time, false, false},
    [FIGURE_MARGIN] = {"±", format_percent, false, false},
    [FIGURE_RATIO] = {"vs best", format_ratio, false, false},
    [FIGURE_BYTES] = {"bandwidth", format_bandwidth, true, false},
    [FIGURE_BYTES_SHARE] = {"peak", format_percent, true, false},
    [FIGURE_FLOPS] = {"arithmetic", format_flops, true, false},
    [FIGURE_FLOPS_SHARE] = {"peak", format_percent, true, false},
    [FIGURE_ITEMS] = {"items", format_rate, true, false},
    [FIGURE_REGISTERS] = {"regs", format_number, false, false},
    [FIGURE_SPILLS] = {"spills", format_bytes, true, false},
    [FIGURE_STACK] = {"stack", format_bytes, true, false},
    [FIGURE_SHARED] = {"shared", format_bytes, true, false},
    [FIGURE_OCCUPANCY] = {"occupancy", format_percent, false, false},
    [FIGURE_ERROR] = {"error", format_error, true, true},
    [FIGURE_RIVAL_DISTANCE] = {"vs rivals", format_error, true, true},
};

typedef struct {
    double of[FIGURE_COUNT];
} Figures;

static Figures figures_of(const Run *run, const Point *point, const Point *best)
{
    const Estimate time = point_has_time(point) ? point->time_ns : (Estimate){NAN, NAN, NAN};
    const Throughput rate = summary_throughput(run, point);
    const double dynamic_shared = isnan(point->dynamic_shared_bytes) ? 0 : point->dynamic_shared_bytes;
    return (Figures){{
        [FIGURE_TIME] = time.value,
        [FIGURE_MARGIN] = time.value > 0 ? fmax(time.high - time.value, time.value - time.low) / time.value : NAN,
        [FIGURE_RATIO] = best && best->time_ns.value > 0 ? time.value / best->time_ns.value : NAN,
        [FIGURE_BYTES] = rate.bytes,
        [FIGURE_BYTES_SHARE] = rate.bytes_share,
        [FIGURE_FLOPS] = rate.flops,
        [FIGURE_FLOPS_SHARE] = rate.flops_share,
        [FIGURE_ITEMS] = rate.items,
        [FIGURE_REGISTERS] = point->resources.registers,
        [FIGURE_SPILLS] = point->resources.spill_bytes,
        [FIGURE_STACK] = point->resources.stack_bytes,
        [FIGURE_SHARED] = point->resources.shared_bytes + dynamic_shared,
        [FIGURE_OCCUPANCY] = point->occupancy,
        [FIGURE_ERROR] = point->checked == CHECKED_TRUTH ? point->error_max : NAN,
        // The distance from the majority's answer says nothing about accuracy, so it has another heading.
        [FIGURE_RIVAL_DISTANCE] = point->checked == CHECKED_RIVALS ? point->error_max : NAN,
    }};
}

// The most telling first, with headings that take less room than their names.
static const struct {
    const char *name, *heading;
} key_metrics[] = {
    {"dram_utilization", "DRAM"}, {"issue_utilization", "issue"},  {"achieved_occupancy", "achieved"},
    {"instructions", "instrs"},   {"active_lanes", "lanes"},       {"l1_hit_rate", "L1 hits"},
    {"dram_read_bytes", "read"},  {"dram_write_bytes", "written"},
};

static int key_rank(const char *metric)
{
    int rank = 0;
    while (rank < (int)G_N_ELEMENTS(key_metrics) && !g_str_equal(key_metrics[rank].name, metric))
        rank++;
    return rank;
}

static gint compare_ranks(gconstpointer a, gconstpointer b)
{
    return key_rank(*(const char *const *)a) - key_rank(*(const char *const *)b);
}

GPtrArray *section_metrics(const Section *section)
{
    GPtrArray *names = metric_names(section->points);
    g_ptr_array_sort(names, compare_ranks);
    return names;
}

static TextTable *start_table(const Section *section, const Point *best, const GPtrArray *metrics, bool *shown)
{
    for (guint i = 0; i < section->points->len; i++) {
        const Figures figures = figures_of(section->run, g_ptr_array_index(section->points, i), best);
        for (Figure j = 0; j < FIGURE_COUNT; j++)
            shown[j] = shown[j] || !(isnan(figures.of[j]) || (figures.of[j] == 0 && figure_columns[j].zero_is_usual));
    }
    TextTable *table = text_table_new();
    text_table_add_column(table, NULL, ALIGN_LEFT);
    add_label_columns(section, table);
    for (Figure i = 0; i < FIGURE_COUNT; i++) {
        if (shown[i] && figure_columns[i].spare)
            text_table_add_spare_column(table, figure_columns[i].heading, ALIGN_RIGHT);
        else if (shown[i])
            text_table_add_column(table, figure_columns[i].heading, ALIGN_RIGHT);
    }
    for (guint i = 0; i < metrics->len; i++) {
        const char *name = g_ptr_array_index(metrics, i);
        const int rank = key_rank(name);
        text_table_add_spare_column(table, rank < (int)G_N_ELEMENTS(key_metrics) ? key_metrics[rank].heading : name,
                                    ALIGN_RIGHT);
    }
    text_table_add_column(table, NULL, ALIGN_LEFT);
    return table;
}

static void start_row(TextTable *table, const Point *point, const Point *best)
{
    if (point == best) {
        text_table_add_row(table, STYLE_GOOD);
        text_table_add_cell(table, "best");
    } else if (summary_tied(point, best)) {
        text_table_add_row(table, STYLE_BOLD);
        text_table_add_cell(table, "tied");
    } else {
        const bool left_out = point->status == STATUS_INFEASIBLE || point->status == STATUS_PRUNED;
        text_table_add_row(table, point_failed(point) ? STYLE_BAD : left_out ? STYLE_DIM : STYLE_PLAIN);
        text_table_add_cell(table, NULL);
    }
}

TextTable *section_table(const Section *section, const GPtrArray *metrics, const GPtrArray *remarks)
{
    const Point *best = section->rivals ? summary_best(section->points) : NULL;
    bool shown[FIGURE_COUNT] = {0};
    TextTable *table = start_table(section, best, metrics, shown);
    for (guint i = 0; i < section->points->len; i++) {
        const Point *point = g_ptr_array_index(section->points, i);
        start_row(table, point, best);
        add_label_cells(section, point, table);
        const Figures figures = figures_of(section->run, point, best);
        for (Figure j = 0; j < FIGURE_COUNT; j++)
            if (shown[j])
                text_table_take_cell(table, figure_columns[j].format(figures.of[j]));
        for (guint j = 0; j < metrics->len; j++)
            text_table_take_cell(table, format_metric(point_metric(point, g_ptr_array_index(metrics, j))));
        text_table_add_cell(table, g_ptr_array_index(remarks, i));
    }
    return table;
}

TextTable *section_errors_table(const Section *section)
{
    TextTable *table = section_label_table(section);
    text_table_add_column(table, "error_max", ALIGN_RIGHT);
    text_table_add_column(table, "error_mean", ALIGN_RIGHT);
    text_table_add_column(table, "in rounding units from", ALIGN_LEFT);
    for (guint i = 0; i < section->points->len; i++) {
        const Point *point = g_ptr_array_index(section->points, i);
        if (isnan(point->error_max))
            continue;
        section_add_label_row(section, point, table);
        text_table_take_cell(table, format_error(point->error_max));
        text_table_take_cell(table, format_error(point->error_mean));
        text_table_add_cell(table, point->checked == CHECKED_TRUTH ? "the truth" : "the rivals' answer");
    }
    return table;
}

// A library's kernels have names of hundreds of characters, most of them template arguments and namespaces.
static char *short_kernel_name(const char *kernel)
{
    g_autofree char *name = g_strndup(kernel, strcspn(kernel + (*kernel != '\0'), "<(") + 1);
    const char *scope = g_strrstr(name, "::");
    const char *last = scope && scope[2] ? scope + 2 : name;
    return g_utf8_substring(last, 0, MIN(g_utf8_strlen(last, -1), LONGEST_STEP_NAME));
}

static char *list_steps(const GArray *steps)
{
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < steps->len; i++) {
        const Step *step = &g_array_index(steps, Step, i);
        g_autofree char *name = short_kernel_name(step->kernel);
        g_autofree char *share = format_percent(step->share);
        g_string_append_printf(list, "%s%s %s", i ? ", " : "", name, share);
    }
    return g_string_free(list, FALSE);
}

TextTable *section_steps_table(const Section *section, guint least_steps)
{
    TextTable *table = section_label_table(section);
    text_table_add_column(table, "each step's share", ALIGN_LEFT);
    for (guint i = 0; i < section->points->len; i++) {
        const Point *point = g_ptr_array_index(section->points, i);
        if (point->steps->len >= least_steps) {
            section_add_label_row(section, point, table);
            text_table_take_cell(table, list_steps(point->steps));
        }
    }
    return table;
}
