#include "results/report/script.h"

#include "results/report/layout.h"

#include <math.h>

const char *const picture_extensions[] = {[PICTURE_SVG] = "svg", [PICTURE_PNG] = "png", [PICTURE_PDF] = "pdf", NULL};

// Each terminal has its own idea of how large a font, a line and a mark are.
typedef struct {
    const char *name;
    double size, font, line, mark; // For one pixel of the layout.
} Terminal;

static const Terminal terminals[PICTURE_COUNT] = {
    [PICTURE_SVG] = {"svg background \"white\"", 1.5, 1.5, 1.5, 1.5},
    [PICTURE_PNG] = {"pngcairo", 3, 2.25, 3, 3.6},
    [PICTURE_PDF] = {"pdfcairo", 1 / 72.0, 0.75, 2, 1.2},
    [PICTURE_INLINE] = {"svg dynamic", 1, 1, 1, 1},
};

static const char *const form_clauses[FORM_COUNT] = {
    [FORM_LINE] = "using 1:2:5:6 with yerrorlines lw 1.5",
    [FORM_DOTS] = "using 1:2:3:4 with xerrorbars lw 1.5",
    [FORM_CLOUD] = "using 1:2 with points",
    [FORM_BOXES] = "using 1:2:3:4:5:6 with boxxyerror fill solid noborder",
    [FORM_GUIDE] = "using 1:2 with lines lw 1.2",
    [FORM_GAPS] = "using 1:2 with points lw 2",
};

// gnuplot runs backquoted text, and expands @macros, before it reads escapes; so those two are written in octal.
static void append_text(GString *script, const char *text, bool is_format)
{
    // Some terminals read these pairs as markup even under `noenhanced`. An invisible word joiner parts them.
    static const char *const pairs[] = {"&#", "]>", "\\U"};
    g_string_append_c(script, '"');
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        if (g_unichar_iscntrl(character) || !g_unichar_isdefined(character))
            g_string_append_c(script, ' ');
        else if (character == '%' && is_format)
            g_string_append(script, "%%");
        else if (character == '`' || character == '@')
            g_string_append_printf(script, "\\%03o", character);
        else if (character == '"' || character == '\\')
            g_string_append_printf(script, "\\%c", *at);
        else
            g_string_append_unichar(script, character);
        for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
            if (g_str_has_prefix(at, pairs[i]))
                g_string_append(script, "\u2060");
    }
    g_string_append_c(script, '"');
}

static void append_place(GString *script, const Layout *layout, Place place)
{
    g_string_append_printf(script, "screen %.4f, %.4f", place.x / PICTURE_WIDTH, 1 - place.y / layout->height);
}

static guint dash_of(const Series *series)
{
    return series->form == FORM_GAPS ? 0 : series->form == FORM_GUIDE ? 1 + series->ink.dash % 3 : series->ink.dash % 4;
}

static void append_line_ink(GString *script, const Series *series)
{
    g_string_append_printf(script, " lc rgb 0x%06X dt %u", series->ink.colour, 1 + dash_of(series));
}

static void append_mark_ink(GString *script, const Series *series)
{
    // Circle, square, triangles, diamond and pentagon, filled and then open. The cross is kept for gaps.
    static const int shapes[] = {7, 5, 9, 13, 11, 6, 4, 8, 12, 10, 15};
    enum { CROSS = 2, CROWD = 16 };
    const bool gaps = series->form == FORM_GAPS;
    const bool small = series->marks->len > CROWD || series->form == FORM_CLOUD;
    g_string_append_printf(script, " pt %d ps %g * mark",
                           gaps ? CROSS : shapes[series->ink.shape % G_N_ELEMENTS(shapes)],
                           gaps    ? 0.9
                           : small ? 0.5
                                   : 0.8);
}

static bool has_marks(const Series *series)
{
    return series->form != FORM_BOXES && series->form != FORM_GUIDE;
}

static void append_key(GString *script, const Layout *layout, const Key *key)
{
    const Series *series = key->series;
    const Place middle = {key->place.x + KEY_WIDTH / 2.0, key->place.y};
    if (series->form != FORM_DOTS && series->form != FORM_GAPS) {
        const bool box = series->form == FORM_BOXES;
        g_string_append(script, "set arrow from ");
        append_place(script, layout, box ? middle : key->place);
        g_string_append(script, " to ");
        append_place(script, layout, (Place){key->place.x + KEY_WIDTH, key->place.y});
        // The SVG terminal keeps the last arrow's dashes unless the width changes too.
        g_string_append_printf(script, " nohead lw %g", box ? FONT_SIZE : 1.4 + 0.05 * dash_of(series));
        append_line_ink(script, series);
        g_string_append_c(script, '\n');
    }
    if (has_marks(series)) {
        g_string_append(script, "set label \"\" at ");
        append_place(script, layout, middle);
        g_string_append_printf(script, " point lw 1.5 lc rgb 0x%06X", series->ink.colour);
        append_mark_ink(script, series);
        g_string_append_c(script, '\n');
    }
}

static void append_label(GString *script, const Layout *layout, const Label *label)
{
    static const char *const anchors[] = {[ANCHOR_LEFT] = "left", [ANCHOR_CENTRE] = "center", [ANCHOR_RIGHT] = "right"};
    g_string_append(script, "set label ");
    append_text(script, label->text, false);
    g_string_append(script, " at ");
    append_place(script, layout, label->place);
    g_string_append_printf(script, " %s front tc rgb 0x%06X%s%s\n", anchors[label->anchor], label->colour,
                           label->upright ? " rotate by 90" : "", label->bold ? " font \"Arial Bold\"" : "");
}

static void append_stripe(GString *script, const Layout *layout, const Stripe *stripe)
{
    g_string_append(script, "set object rectangle from ");
    append_place(script, layout, (Place){0, stripe->bottom});
    g_string_append(script, " to ");
    append_place(script, layout, (Place){PICTURE_WIDTH, stripe->top});
    g_string_append_printf(script, " %s noclip fc rgb 0x%06X fs solid noborder\n", stripe->front ? "front" : "behind",
                           stripe->colour);
}

static void append_axis(GString *script, char name, const Axis *axis, const GArray *ticks)
{
    if (axis->log)
        g_string_append_printf(script, "set logscale %c\n", name);
    g_string_append_printf(script, "set %crange [%.12e:%.12e]\n", name, axis->low, axis->high);
    if (!ticks->len) {
        g_string_append_printf(script, "unset %ctics\n", name);
        return;
    }
    g_string_append_printf(script, "set %ctics nomirror scale 0 offset %s tc rgb 0x555555 (", name,
                           name == 'x' ? "0, 0.25" : "0.3, 0");
    for (guint i = 0; i < ticks->len; i++) {
        g_string_append(script, i ? ", " : "");
        append_text(script, g_array_index(ticks, Tick, i).label, true);
        g_string_append_printf(script, " %.12g", g_array_index(ticks, Tick, i).at);
    }
    g_string_append(script, ")\n");
}

static void append_data(GString *script, const Layout *layout, const Series *series, guint index)
{
    g_string_append_printf(script, "$series%u << END\n# x y x_low x_high y_low y_high of ", index);
    append_text(script, series->name ? series->name : "", false);
    g_string_append_c(script, '\n');
    bool joined = false;
    for (guint i = 0; i < series->marks->len; i++) {
        const Mark *mark = &g_array_index(series->marks, Mark, i);
        const Estimate y = layout_y(layout, series, mark->y);
        if (isfinite(y.value))
            g_string_append_printf(script, "%.12g %.8g %.12g %.12g %.8g %.8g\n", mark->x.value, y.value, mark->x.low,
                                   mark->x.high, y.low, y.high);
        else if (joined)
            g_string_append_c(script, '\n');
        joined = isfinite(y.value);
    }
    g_string_append(script, "END\n");
}

static void append_plot(GString *script, const Layout *layout, const Chart *chart)
{
    g_autoptr(GString) plot = g_string_new("plot NaN");
    for (guint i = 0; i < chart->series->len; i++) {
        const Series *series = g_ptr_array_index(chart->series, i);
        if (!series->marks->len)
            continue;
        append_data(script, layout, series, i);
        g_string_append_printf(plot, ", \\\n    $series%u %s", i, form_clauses[series->form]);
        append_line_ink(plot, series);
        if (has_marks(series))
            append_mark_ink(plot, series);
    }
    g_string_append_printf(script, "%s\n", plot->str);
}

static void append_terminal(GString *script, const Layout *layout, const Terminal *terminal, const char *output)
{
    g_string_append_printf(script,
                           "reset\n"
                           "set encoding utf8\n"
                           "set terminal %s noenhanced size %g, %g font \"Arial,%d\" fontscale %g linewidth %g\n"
                           "mark = %g\n"
                           "set output ",
                           terminal->name, PICTURE_WIDTH * terminal->size, layout->height * terminal->size, FONT_SIZE,
                           terminal->font, terminal->line, terminal->mark);
    append_text(script, output, false);
    g_string_append_c(script, '\n');
}

void script_append(GString *script, const Chart *chart, Picture picture, const char *output)
{
    g_autoptr(Layout) layout = layout_new(chart, picture != PICTURE_INLINE);
    append_terminal(script, layout, &terminals[picture], output);
    g_string_append_printf(script,
                           "unset key\n"
                           "set errorbars 0\n"
                           "set pointintervalbox 0\n"
                           "set clip two\n"
                           "set border %d back lc rgb 0x999999\n"
                           "set grid xtics ytics back lt 1 lc rgb 0xE8E8E8\n"
                           "set margins at screen %.4f, at screen %.4f, at screen %.4f, at screen %.4f\n",
                           chart->rows ? 1 : 3, layout->left / PICTURE_WIDTH, layout->right / PICTURE_WIDTH,
                           1 - layout->bottom / layout->height, 1 - layout->top / layout->height);
    append_axis(script, 'x', &chart->x, layout->x_ticks);
    append_axis(script, 'y', &chart->y, layout->y_ticks);
    for (guint i = 0; i < layout->stripes->len; i++)
        append_stripe(script, layout, &g_array_index(layout->stripes, Stripe, i));
    for (guint i = 0; i < layout->labels->len; i++)
        append_label(script, layout, &g_array_index(layout->labels, Label, i));
    for (guint i = 0; i < layout->keys->len; i++)
        append_key(script, layout, &g_array_index(layout->keys, Key, i));
    append_plot(script, layout, chart);
    g_string_append(script, "unset output\n");
}
