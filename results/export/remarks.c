#include "results/export/remarks.h"

#include "results/summary.h"

#include <string.h>

// A footnote of up to this many bytes is repeated under each table that cites it.
enum { SHORT_FOOTNOTE_BYTES = 160 };

struct Footnotes {
    GHashTable *numbers; // By address, which the run's interning makes unique.
};

Footnotes *footnotes_new(void)
{
    Footnotes *footnotes = g_new(Footnotes, 1);
    footnotes->numbers = g_hash_table_new(NULL, NULL);
    return footnotes;
}

void footnotes_free(Footnotes *footnotes)
{
    g_hash_table_unref(footnotes->numbers);
    g_free(footnotes);
}

typedef enum {
    FACT_TRUTH,
    FACT_RIVALS,
    FACT_UNCHECKED,
    FACT_WARM,
    FACT_STREAM,
    FACT_IN_L2,
    FACT_ABOVE_PEAK,
    FACT_COUNT,
} Fact;

static const struct {
    const char *tag, *meaning;
    Style style;
} facts[FACT_COUNT] = {
    [FACT_TRUTH] = {"truth", "checked against the stated truth", STYLE_DIM},
    [FACT_RIVALS] = {"agrees", "checked only against rivals", STYLE_DIM},
    [FACT_UNCHECKED] = {"unchecked", "not checked; give the bench an 'expect' or a 'reference'", STYLE_WARNING},
    [FACT_WARM] = {"warm", "timed with a warm cache", STYLE_DIM},
    [FACT_STREAM] = {"stream", "timed in a stream, which reads 1 to 2 us longer than a graph", STYLE_DIM},
    [FACT_IN_L2] = {"in L2", "outputs fit in L2, so bandwidth counts writes that may not have reached memory",
                    STYLE_DIM},
    [FACT_ABOVE_PEAK] = {"above peak", "bandwidth is above the memory's peak with a cold cache; check 'bytes'",
                         STYLE_WARNING},
};

// A bit for each Fact.
static guint facts_of(const Run *run, const Point *point)
{
    if (!point_has_time(point))
        return 0;
    const Throughput rate = summary_throughput(run, point);
    const bool holds[FACT_COUNT] = {
        [FACT_TRUTH] = point->checked == CHECKED_TRUTH,
        [FACT_RIVALS] = point->checked == CHECKED_RIVALS,
        [FACT_UNCHECKED] = point->checked == CHECKED_NONE,
        [FACT_WARM] = point->warm,
        [FACT_STREAM] = point->timed == TIMED_STREAM,
        [FACT_IN_L2] = rate.fits_l2 && rate.bytes > 0,
        [FACT_ABOVE_PEAK] = rate.above_peak,
    };
    guint bits = 0;
    for (Fact fact = 0; fact < FACT_COUNT; fact++)
        bits |= (guint)holds[fact] << fact;
    return bits;
}

static void legend_release(Legend *legend)
{
    g_free(legend->text);
}

static void add_legend(GArray *legends, Style style, char *text)
{
    g_array_set_size(legends, legends->len + 1);
    Legend *legend = &g_array_index(legends, Legend, legends->len - 1);
    legend->style = style;
    legend->text = text;
}

// Explains the facts that hold for any timed point, and returns those that hold for them all.
static guint explain_facts(const Section *section, GArray *legends)
{
    guint some = 0;
    guint all = G_MAXUINT;
    for (guint i = 0; i < section->points->len; i++) {
        const guint bits = facts_of(section->run, g_ptr_array_index(section->points, i));
        some |= bits;
        all &= bits ? bits : all;
    }
    for (Fact fact = 0; fact < FACT_COUNT; fact++)
        if (some >> fact & 1)
            add_legend(legends, facts[fact].style,
                       all >> fact & 1 ? g_strdup(facts[fact].meaning)
                                       : g_strconcat(facts[fact].tag, ": ", facts[fact].meaning, NULL));
    return all;
}

typedef struct {
    Footnotes *footnotes;
    GHashTable *cited; // The texts that this section has cited.
    GArray *legends;
} Citer;

static void cite(const Citer *citer, const char *text, Style style, GString *cell)
{
    GHashTable *numbers = citer->footnotes->numbers;
    const bool is_new = !g_hash_table_contains(numbers, text);
    if (is_new)
        g_hash_table_insert(numbers, (char *)text, GUINT_TO_POINTER(g_hash_table_size(numbers) + 1));
    const guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, text));
    g_string_append_printf(cell, " [%u]", number);
    if (g_hash_table_add(citer->cited, (char *)text)) {
        const bool spelt_out = is_new || strnlen(text, SHORT_FOOTNOTE_BYTES + 1) <= SHORT_FOOTNOTE_BYTES;
        add_legend(citer->legends, style, g_strdup_printf("[%u] %s", number, spelt_out ? text : "see above"));
    }
}

static void add_word(GString *cell, const char *word)
{
    g_string_append(g_string_append(cell, cell->len ? ", " : ""), word);
}

static char *remark_on(const Citer *citer, const Point *point, Status usual, guint tags)
{
    GString *cell = g_string_new(NULL);
    if (point->status != usual || point->reason)
        add_word(cell, status_names[point->status]);
    if (point->reason)
        cite(citer, point->reason, STYLE_PLAIN, cell);
    for (Fact fact = 0; fact < FACT_COUNT; fact++)
        if (tags >> fact & 1)
            add_word(cell, facts[fact].tag);
    if (point->disturbance) {
        add_word(cell, "disturbed");
        cite(citer, point->disturbance, STYLE_WARNING, cell);
    }
    return g_string_free(cell, FALSE);
}

Remarks section_remarks(const Section *section, Footnotes *footnotes)
{
    const Remarks remarks = {g_ptr_array_new_with_free_func(g_free), g_array_new(FALSE, FALSE, sizeof(Legend))};
    g_array_set_clear_func(remarks.legends, (GDestroyNotify)legend_release);
    const guint common = explain_facts(section, remarks.legends);
    const Status usual = section->run->rounds->len || summary_best(section->points) ? STATUS_OK : STATUS_BUILT;
    g_autoptr(GHashTable) cited = g_hash_table_new(NULL, NULL);
    const Citer citer = {footnotes, cited, remarks.legends};
    for (guint i = 0; i < section->points->len; i++) {
        const Point *point = g_ptr_array_index(section->points, i);
        g_ptr_array_add(remarks.cells, remark_on(&citer, point, usual, facts_of(section->run, point) & ~common));
    }
    return remarks;
}

void remarks_release(Remarks *remarks)
{
    g_ptr_array_unref(remarks->cells);
    g_array_unref(remarks->legends);
}
