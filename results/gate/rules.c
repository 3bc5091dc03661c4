// What the command line adds to the gate: --gate-metric and --accept.
#include "results/format.h"
#include "results/gate/judge.h"

#include <math.h>
#include <string.h>

// A figure that the compiler or the check gives, so that no counter need be read.
typedef struct {
    const char *name;
    size_t offset; // In Point.
    bool is_error;
} PointFigure;

static const PointFigure point_figures[] = {
    {"registers", offsetof(Point, resources.registers), false},
    {"spill_bytes", offsetof(Point, resources.spill_bytes), false},
    {"stack_bytes", offsetof(Point, resources.stack_bytes), false},
    {"shared_bytes", offsetof(Point, resources.shared_bytes), false},
    {"occupancy", offsetof(Point, occupancy), false},
    {"error_max", offsetof(Point, error_max), true},
    {"error_mean", offsetof(Point, error_mean), true},
};

typedef struct {
    char *name;
    bool lower_is_better;
    double tolerance;          // As a fraction; NAN for each point's threshold.
    const PointFigure *figure; // NULL for a metric.
} MetricRule;

static void metric_rule_release(MetricRule *rule)
{
    g_free(rule->name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MetricRule, metric_rule_release)

static bool parse_metric_rule(const char *text, MetricRule *rule, GError **error)
{
    g_autoptr(GRegex) form =
        g_regex_new("^([A-Za-z0-9_.]+):(lower|higher)(?::([0-9]+\\.?[0-9]*|\\.[0-9]+)%)?\\z", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(form, text, 0, &match))
        return fail_with(error, EXIT_BAD_INPUT,
                         "'--gate-metric' takes a metric, the direction that is better and perhaps a percentage, such "
                         "as 'instructions:lower' or 'occupancy:higher:5%%', not '%s'",
                         text);
    g_autofree char *direction = g_match_info_fetch(match, 2);
    g_autofree char *percent = g_match_info_fetch(match, 3);
    rule->name = g_match_info_fetch(match, 1);
    rule->lower_is_better = g_str_equal(direction, "lower");
    rule->tolerance = percent && *percent ? g_ascii_strtod(percent, NULL) / 100 : NAN;
    for (size_t i = 0; i < G_N_ELEMENTS(point_figures); i++)
        if (g_str_equal(point_figures[i].name, rule->name))
            rule->figure = &point_figures[i];
    return true;
}

GStrv gate_metric_names(const GateOptions *options)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (GStrv text = options->metrics; text && *text; text++) {
        g_auto(MetricRule) rule = {0};
        if (parse_metric_rule(*text, &rule, NULL) && !rule.figure && g_hash_table_add(seen, g_strdup(rule.name)))
            g_strv_builder_add(names, rule.name);
    }
    return g_strv_builder_end(names);
}

// The distance from the rivals' answer says nothing about accuracy, so an error counts only against a truth.
static bool lacks_truth(const Point *point, const MetricRule *rule)
{
    return rule->figure && rule->figure->is_error && point->checked != CHECKED_TRUTH;
}

static double figure_of(const Point *point, const MetricRule *rule)
{
    if (lacks_truth(point, rule))
        return NAN;
    if (rule->figure)
        return G_STRUCT_MEMBER(const double, point, rule->figure->offset);
    const Metric *metric = point_metric(point, rule->name);
    return metric ? metric->value : NAN;
}

static void gate_on_metric(Run *run, Comparison *comparison, const MetricRule *rule)
{
    const double before = figure_of(comparison->base, rule), after = figure_of(comparison->point, rule);
    const double tolerance = isnan(rule->tolerance) ? comparison->threshold : rule->tolerance;
    if (isnan(before) || isnan(after)) {
        const bool no_truth = lacks_truth(isnan(after) ? comparison->point : comparison->base, rule);
        comparison->verdict = MIN(comparison->verdict, VERDICT_UNDECIDED);
        comparison_explain(run, comparison,
                           run_printf(run, "%s has no '%s'%s", isnan(after) ? "it" : "the baseline", rule->name,
                                      no_truth ? " against an 'expect' or a 'reference'" : ""));
    } else if ((rule->lower_is_better ? after - before : before - after) > tolerance * fabs(before)) {
        g_autofree char *old_text = format_number(before);
        g_autofree char *new_text = format_number(after);
        comparison->verdict = VERDICT_SLOWER;
        comparison_explain(run, comparison, run_printf(run, "gated %s %s -> %s", rule->name, old_text, new_text));
    }
}

void rules_gate_metrics(Run *run, const GPtrArray *comparisons, const GateOptions *options)
{
    for (GStrv text = options->metrics; text && *text; text++) {
        g_auto(MetricRule) rule = {0};
        if (!parse_metric_rule(*text, &rule, NULL))
            continue;
        for (guint i = 0; i < comparisons->len; i++)
            gate_on_metric(run, g_ptr_array_index(comparisons, i), &rule);
    }
}

static const Verdict acceptable[] = {VERDICT_MISSING, VERDICT_SLOWER, VERDICT_CHANGED};

typedef struct {
    guint verdicts; // A bit for each.
    const char *glob;
} AcceptRule;

static bool parse_accept_rule(const char *text, AcceptRule *rule, GError **error)
{
    // A colon further on belongs to a parameter's value: "scan release op=cub::Sum".
    const size_t length = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z);
    const bool limited = text[length] == ':';
    g_autofree char *word = g_strndup(text, length);
    *rule = (AcceptRule){0, limited ? text + length + 1 : text};
    for (size_t i = 0; i < G_N_ELEMENTS(acceptable); i++)
        if (!limited || g_str_equal(word, verdict_names[acceptable[i]]))
            rule->verdicts |= 1U << acceptable[i];
    if (!rule->verdicts)
        return fail_with(error, EXIT_BAD_INPUT,
                         "'--accept %s': only 'missing', 'changed' and 'slower' points can be accepted, not '%s' ones",
                         text, word);
    return *rule->glob ||
           fail_with(error, EXIT_BAD_INPUT, "'--accept %s' names no points; '%s*' accepts all of them", text, text);
}

static bool accepts(const AcceptRule *rule, const Comparison *comparison)
{
    const Point *point = comparison->point ? comparison->point : comparison->base;
    return (rule->verdicts >> comparison->verdict & 1U) &&
           (g_pattern_match_simple(rule->glob, point->bench) || g_pattern_match_simple(rule->glob, point->family) ||
            g_pattern_match_simple(rule->glob, comparison->name));
}

void rules_accept(Run *run, const GateOptions *options)
{
    for (GStrv text = options->accepts; text && *text; text++) {
        AcceptRule rule;
        if (!parse_accept_rule(*text, &rule, NULL))
            continue;
        bool used = false;
        for (guint i = 0; i < run->comparisons->len; i++) {
            Comparison *comparison = g_ptr_array_index(run->comparisons, i);
            if (accepts(&rule, comparison))
                comparison->accepted = used = true;
        }
        if (!used && !run->shard.count)
            run_note(run, "'--accept %s' accepted nothing", *text);
    }
}

bool gate_options_check(const GateOptions *options, GError **error)
{
    for (GStrv text = options->metrics; text && *text; text++) {
        g_auto(MetricRule) rule = {0};
        if (!parse_metric_rule(*text, &rule, error))
            return false;
    }
    for (GStrv text = options->accepts; text && *text; text++)
        if (!parse_accept_rule(*text, &(AcceptRule){0}, error))
            return false;
    return true;
}
