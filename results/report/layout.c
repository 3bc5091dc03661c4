#include "results/report/layout.h"

#include <math.h>
#include <string.h>

enum {
    EDGE = 6,
    GAP = 8,
    LINE_HEIGHT = 16,
    PLOT_HEIGHT = 200,
    ROW_HEIGHT = 24,
    TALL_ROW_HEIGHT = 42, // With the row's label above it.
    WIDEST_ROW_VALUE = 170,
    NARROWEST_PLOT = 140,
    WIDEST_TICK = 110,
    INNER_WIDTH = PICTURE_WIDTH - 2 * EDGE,
};

enum { COLOUR_TEXT = 0x222222, COLOUR_NOTE = 0x555555, COLOUR_ON_DARK = 0xFFFFFF };

static double character_width(gunichar character)
{
    if (character > 127)
        return FONT_SIZE * (g_unichar_iswide(character) ? 1.0 : 0.7);
    const char ascii = (char)character;
    if (strchr(" .,:;'!|()[]/-fijlrtI", ascii))
        return FONT_SIZE * 0.31;
    if (strchr("mwMW@%", ascii))
        return FONT_SIZE * 0.88;
    return FONT_SIZE * (g_ascii_isupper(ascii) ? 0.72 : 0.57);
}

double text_width(const char *text)
{
    double width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += character_width(g_utf8_get_char(text));
    return width;
}

// Drops the middle, since long names mostly differ at one of their ends.
static const char *shortened(Texts *texts, const char *text, double width)
{
    if (text_width(text) <= width)
        return text;
    const char *head = text;
    const char *tail = text + strlen(text);
    for (double room = width - 3 * FONT_SIZE; room > 0 && head < tail; head = g_utf8_next_char(head)) {
        tail = g_utf8_prev_char(tail);
        room -= character_width(g_utf8_get_char(head)) + character_width(g_utf8_get_char(tail));
    }
    return say(texts, "%.*s…%s", (int)(head - text), text, tail);
}

static Label *add_label(Layout *layout, const char *text, Place place, Anchor anchor)
{
    const Label label = {.text = text, .place = place, .anchor = anchor, .colour = COLOUR_TEXT};
    g_array_append_val(layout->labels, label);
    return &g_array_index(layout->labels, Label, layout->labels->len - 1);
}

static void add_paragraph(Layout *layout, const char *text, bool bold)
{
    const double width = bold ? INNER_WIDTH / 1.1 : INNER_WIDTH;
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word;) {
        GString *line = g_string_new(*word++);
        for (; *word && text_width(line->str) + text_width(" ") + text_width(*word) <= width; word++)
            g_string_append_printf(line, " %s", *word);
        const char *fitted = shortened(layout->texts, keep(layout->texts, g_string_free(line, FALSE)), width);
        Label *label = add_label(layout, fitted, (Place){EDGE, layout->height + LINE_HEIGHT / 2.0}, ANCHOR_LEFT);
        label->bold = bold;
        label->colour = bold ? COLOUR_TEXT : COLOUR_NOTE;
        layout->height += LINE_HEIGHT;
    }
}

static void add_legend(Layout *layout, const Chart *chart)
{
    double x = PICTURE_WIDTH;
    for (guint i = 0; i < chart->series->len; i++) {
        const Series *series = g_ptr_array_index(chart->series, i);
        if (!series->name)
            continue;
        const char *name = shortened(layout->texts, series->name, INNER_WIDTH - KEY_WIDTH - GAP);
        const double width = KEY_WIDTH + GAP / 2.0 + text_width(name);
        if (x + width > PICTURE_WIDTH - EDGE) {
            x = EDGE;
            layout->height += LINE_HEIGHT;
        }
        const Key key = {series, {x, layout->height - LINE_HEIGHT / 2.0}};
        g_array_append_val(layout->keys, key);
        add_label(layout, name, (Place){x + KEY_WIDTH + GAP / 2.0, key.place.y}, ANCHOR_LEFT);
        x += width + 1.5 * GAP;
    }
}

static double x_place(const Layout *layout, const Chart *chart, double x)
{
    return layout->left + axis_share(&chart->x, x) * (layout->right - layout->left);
}

static double y_place(const Layout *layout, const Chart *chart, double y)
{
    return layout->bottom - axis_share(&chart->y, y) * (layout->bottom - layout->top);
}

// Keeps every `stride`th tick, counting back from the last, and says whether no two of those collide.
static bool thin_ticks(GArray *kept, Texts *texts, const Axis *axis, guint stride, double length, bool across)
{
    double free_from = -INFINITY;
    g_array_set_size(kept, 0);
    for (guint i = (axis->ticks->len - 1) % stride; i < axis->ticks->len; i += stride) {
        Tick tick = g_array_index(axis->ticks, Tick, i);
        tick.label = shortened(texts, tick.label, WIDEST_TICK);
        const double middle = axis_share(axis, tick.at) * length;
        const double half = across ? (text_width(tick.label) + GAP) / 2 : FONT_SIZE / 2.0;
        if (middle - half < free_from)
            return false;
        free_from = middle + half;
        g_array_append_val(kept, tick);
    }
    return true;
}

static void choose_ticks(GArray *kept, Texts *texts, const Axis *axis, double length, bool across)
{
    for (guint stride = 1; !thin_ticks(kept, texts, axis, stride, length, across);)
        stride *= 2;
}

static double widest(const GArray *ticks, bool values)
{
    double width = 0;
    for (guint i = 0; i < ticks->len; i++) {
        const Tick *tick = &g_array_index(ticks, Tick, i);
        width = MAX(width, text_width(values ? tick->value : tick->label));
    }
    return width;
}

static void place_rows(Layout *layout, const Chart *chart)
{
    const double label_width = widest(chart->y.ticks, false);

    layout->right = PICTURE_WIDTH - EDGE - GAP - MIN(widest(chart->y.ticks, true), WIDEST_ROW_VALUE);
    const bool above = EDGE + label_width + GAP + NARROWEST_PLOT > layout->right;
    layout->left = above ? 2 * EDGE : EDGE + label_width + GAP;
    layout->top += above ? GAP / 2.0 : 0;
    layout->bottom = layout->top + (chart->y.high - chart->y.low) * (above ? TALL_ROW_HEIGHT : ROW_HEIGHT);
    for (guint i = 0; i < chart->y.ticks->len; i++) {
        const Tick *row = &g_array_index(chart->y.ticks, Tick, i);
        const double y = y_place(layout, chart, row->at);
        if (above)
            add_label(layout, shortened(layout->texts, row->label, INNER_WIDTH - 2 * GAP),
                      (Place){layout->left + GAP / 2.0, y - TALL_ROW_HEIGHT / 4.0 - GAP}, ANCHOR_LEFT);
        else
            add_label(layout, row->label, (Place){layout->left - GAP, y}, ANCHOR_RIGHT);
        add_label(layout, shortened(layout->texts, row->value, WIDEST_ROW_VALUE), (Place){layout->right + GAP, y},
                  ANCHOR_LEFT);
    }
}

static void place_plot(Layout *layout, const Chart *chart)
{
    layout->bottom = layout->top + PLOT_HEIGHT;
    choose_ticks(layout->y_ticks, layout->texts, &chart->y, PLOT_HEIGHT, false);
    layout->left = EDGE + LINE_HEIGHT + widest(layout->y_ticks, false) + 1.5 * GAP;
    // The last tick's label is centred, and must not run off the picture.
    layout->right = PICTURE_WIDTH - EDGE - MAX(GAP, MIN(widest(chart->x.ticks, false), WIDEST_TICK) / 2 - GAP);
    add_label(layout, shortened(layout->texts, chart->y.title, PLOT_HEIGHT + 2 * GAP),
              (Place){EDGE + LINE_HEIGHT / 2.0, layout->top + PLOT_HEIGHT / 2.0}, ANCHOR_CENTRE)
        ->upright = true;
}

static bool is_dark(uint32_t colour)
{
    return 0.299 * (colour >> 16) + 0.587 * ((colour >> 8) & 0xFF) + 0.114 * (colour & 0xFF) < 135;
}

static void label_boxes(Layout *layout, const Chart *chart, const Series *series)
{
    for (guint i = 0; i < series->marks->len; i++) {
        const Mark *mark = &g_array_index(series->marks, Mark, i);
        const double width = x_place(layout, chart, mark->x.high) - x_place(layout, chart, mark->x.low);
        const double height = y_place(layout, chart, mark->y.low) - y_place(layout, chart, mark->y.high);
        if (!mark->label || text_width(mark->label) + 2 > width || FONT_SIZE > height)
            continue;
        const Place middle = {x_place(layout, chart, mark->x.value), y_place(layout, chart, mark->y.value)};
        Label *label = add_label(layout, mark->label, middle, ANCHOR_CENTRE);
        label->colour = is_dark(series->ink.colour) ? COLOUR_ON_DARK : COLOUR_TEXT;
    }
}

Layout *layout_new(const Chart *chart, bool captioned)
{
    Layout *layout = g_new(Layout, 1);
    *layout = (Layout){
        .height = EDGE,
        .x_ticks = g_array_new(FALSE, FALSE, sizeof(Tick)),
        .y_ticks = g_array_new(FALSE, FALSE, sizeof(Tick)),
        .labels = g_array_new(FALSE, FALSE, sizeof(Label)),
        .keys = g_array_new(FALSE, FALSE, sizeof(Key)),
        .texts = texts_new(),
    };
    if (captioned)
        add_paragraph(layout, chart->title, true);
    if (captioned && chart->note)
        add_paragraph(layout, chart->note, false);
    layout->top = layout->height + GAP / 2.0;
    (chart->rows ? place_rows : place_plot)(layout, chart);
    choose_ticks(layout->x_ticks, layout->texts, &chart->x, layout->right - layout->left, true);

    const double middle = (layout->left + layout->right) / 2;
    add_label(layout, shortened(layout->texts, chart->x.title, 2 * (MIN(middle, PICTURE_WIDTH - middle) - EDGE)),
              (Place){middle, layout->bottom + 2 * LINE_HEIGHT}, ANCHOR_CENTRE);
    layout->height = layout->bottom + 2.75 * LINE_HEIGHT;
    for (guint i = 0; i < chart->series->len; i++)
        label_boxes(layout, chart, g_ptr_array_index(chart->series, i));
    add_legend(layout, chart);
    layout->height = ceil(layout->height + EDGE);
    return layout;
}

void layout_free(Layout *layout)
{
    g_array_unref(layout->x_ticks);
    g_array_unref(layout->y_ticks);
    g_array_unref(layout->labels);
    g_array_unref(layout->keys);
    texts_free(layout->texts);
    g_free(layout);
}
