// What each variant costs, and the figures that suggest why.
#include "results/format.h"
#include "results/order.h"
#include "results/report/dimension.h"
#include "results/report/findings_writer.h"
#include "results/report/quantity.h"

#include <math.h>

static const char *registers_text(Pool *texts, const VariantCost *cost)
{
    return isfinite(cost->registers + cost->base_registers) && cost->registers != cost->base_registers
               ? say(texts, "%.0f registers against %.0f", cost->registers, cost->base_registers)
               : NULL;
}

// How the variant's fastest point differs from its match in the first variant.
static void add_counter_evidence(GPtrArray *evidence, Pool *texts, const Entry *entry, const Entry *base)
{
    const Metric *instructions = point_metric(entry->point, "instructions");
    const Metric *base_instructions = point_metric(base->point, "instructions");
    const double ratio = instructions && base_instructions ? instructions->value / base_instructions->value : NAN;
    if (isfinite(ratio) && fabs(ratio - 1) >= 0.02)
        add_text(evidence, say(texts, "%s the instructions", keep(texts, format_ratio(ratio))));
    for (QuantityId id = QUANTITY_SPILLS; id <= QUANTITY_STACK; id++)
        if (fabs(quantity_value(&quantities[id], entry).value - quantity_value(&quantities[id], base).value) > 0)
            add_text(evidence, say(texts, "%s of %s against %s", quantity_text(&quantities[id], entry, texts),
                                   quantities[id].title, quantity_text(&quantities[id], base, texts)));
}

static const char *cost_evidence(Pool *texts, const Family *family, const Entry *entry, const VariantCost *cost)
{
    g_autoptr(GPtrArray) evidence = g_ptr_array_new();
    const char *registers = registers_text(texts, cost);
    if (registers)
        add_text(evidence, registers);
    g_autoptr(GPtrArray) matches = entries_like(family->newest, entry, ROLE_BENCH | ROLE_AXIS | ROLE_TUNE);
    for (guint i = 0; i < matches->len; i++)
        if (g_str_equal(entry_at(matches, i)->variant, cost->base_variant))
            add_counter_evidence(evidence, texts, entry, entry_at(matches, i));
    g_ptr_array_add(evidence, NULL);
    return evidence->len > 1 ? keep(texts, g_strjoinv("; ", (char **)evidence->pdata)) : NULL;
}

typedef struct {
    const Family *family;
    const Entry *entry; // The variant's fastest on its longest problem.
    const VariantCost *cost;
} Variant;

static double effect(const Variant *variant)
{
    const VariantCost *cost = variant->cost;
    if (cost->same_code || cost->tied)
        return -1;
    const double size = fabs(log(cost->pairs ? cost->ratio : cost->registers / cost->base_registers));
    return isfinite(size) ? size : 0;
}

static gint compare_effects(gconstpointer a, gconstpointer b)
{
    return ORDER_OF(effect(b), effect(a));
}

static const char *cost_claim(Pool *texts, const VariantCost *cost)
{
    static const double slight = 0.02;
    const char *base = cost->base_variant;
    if (cost->same_code)
        return say(texts, "gives %s the same machine code as %s", cost->bench, base);
    if (!cost->pairs)
        return say(texts, "gives %s other code than %s", cost->bench, base);
    if (cost->tied)
        return say(texts, "leaves %s as fast as %s", cost->bench, base);
    if (cost->least_ratio <= 1 && cost->most_ratio >= 1 && fabs(cost->ratio - 1) < slight)
        return say(texts, "leaves %s about as fast as %s", cost->bench, base);
    return say(texts, "makes %s %s than %s", cost->bench, say_relative(texts, cost->ratio), base);
}

static void add_variant(const Writer *writer, const Variant *variant)
{
    static const double wide_spread = 1.1;
    Pool *texts = writer->texts;
    const VariantCost *cost = variant->cost;
    const char *evidence = cost->same_code ? NULL : cost_evidence(texts, variant->family, variant->entry, cost);
    const bool spread = !cost->tied && !cost->same_code && cost->most_ratio > wide_spread * cost->least_ratio;
    add_finding(writer, TONE_PLAIN,
                say(texts, "%s%s %s%s", survey_file_prefix(writer->survey, variant->entry->file), cost->variant,
                    cost_claim(texts, cost), evidence ? ":" : "."),
                say(texts, "%s%s", evidence ? say(texts, "%s.", evidence) : "",
                    spread ? say(texts, " From %s to %s over %u points.", keep(texts, format_ratio(cost->least_ratio)),
                                 keep(texts, format_ratio(cost->most_ratio)), cost->pairs)
                           : ""));
}

void find_variants(const Writer *writer)
{
    enum { MOST_VARIANTS = 200 };
    g_autoptr(GArray) variants = g_array_new(FALSE, FALSE, sizeof(Variant));
    for (guint i = 0; i < writer->survey->families->len; i++) {
        const Family *family = g_ptr_array_index(writer->survey->families, i);
        g_autoptr(GPtrArray) groups = entries_split(family->newest, ROLE_BENCH | ROLES_VARIANT);
        for (guint g = 0; g < groups->len; g++) {
            g_autoptr(GPtrArray) problems = entries_split(g_ptr_array_index(groups, g), ROLE_AXIS);
            const Entry *entry = entries_pick(survey_headline(problems), &quantities[QUANTITY_SPILLS]);
            const Variant variant = {family, entry, survey_cost(writer->survey, entry)};
            if (variant.cost)
                g_array_append_val(variants, variant);
        }
    }
    g_array_sort(variants, compare_effects);
    for (guint i = 0; i < MIN(variants->len, MOST_VARIANTS); i++)
        add_variant(writer, &g_array_index(variants, Variant, i));
}
