#include "results/report/layout.h"

#include <math.h>

enum {
    EDGE = 6,
    GAP = 8,
    LINE_HEIGHT = 16,
    PLOT_HEIGHT = 200,
    ROW_HEIGHT = 24,
    MOST_LABEL_LINES = 4,
    MOST_CAPTION_LINES = 8,
    WIDEST_ROW_VALUE = 170,
    NARROWEST_PLOT = 140,
    WIDEST_TICK = 110,
    INNER_WIDTH = PICTURE_WIDTH - 2 * EDGE,
};

enum { COLOUR_TEXT = 0x222222, COLOUR_NOTE = 0x555555, COLOUR_WHITE = 0xFFFFFF, COLOUR_STRIPE = 0xF3F5F7 };

static Label *add_label(Layout *layout, const char *text, Place place, Anchor anchor)
{
    const Label label = {.text = text, .place = place, .anchor = anchor, .colour = COLOUR_TEXT};
    g_array_append_val(layout->labels, label);
    return &g_array_index(layout->labels, Label, layout->labels->len - 1);
}

static void add_paragraph(Layout *layout, const char *text, bool bold)
{
    g_autoptr(GPtrArray) lines =
        wrapped(layout->texts, text, bold ? INNER_WIDTH / 1.1 : INNER_WIDTH, MOST_CAPTION_LINES);
    for (guint i = 0; i < lines->len; i++) {
        Label *label = add_label(layout, g_ptr_array_index(lines, i), (Place){EDGE, layout->height + LINE_HEIGHT / 2.0},
                                 ANCHOR_LEFT);
        label->bold = bold;
        label->colour = bold ? COLOUR_TEXT : COLOUR_NOTE;
        layout->height += LINE_HEIGHT;
    }
}

static double key_width(const char *name)
{
    return KEY_WIDTH + GAP / 2.0 + text_width(name);
}

// A legend of more than one line is set in columns. Returns their pitch, or 0.
static double legend_pitch(const Chart *chart)
{
    double whole = 0;
    double most = 0;
    for (guint i = 0; i < chart->series->len; i++) {
        const Series *series = g_ptr_array_index(chart->series, i);
        whole += series->name ? key_width(series->name) + 1.5 * GAP : 0;
        most = series->name && series->form == FORM_LINE ? MAX(most, key_width(series->name) + GAP) : most;
    }
    return whole > INNER_WIDTH + 1.5 * GAP ? most : 0;
}

static void add_legend(Layout *layout, const Chart *chart)
{
    const double pitch = legend_pitch(chart);
    double x = PICTURE_WIDTH;
    for (guint i = 0; i < chart->series->len; i++) {
        const Series *series = g_ptr_array_index(chart->series, i);
        if (!series->name)
            continue;
        const char *name = shortened(layout->texts, series->name, INNER_WIDTH - KEY_WIDTH - GAP);
        const double width = key_width(name);
        if (x + width > PICTURE_WIDTH - EDGE) {
            x = EDGE;
            layout->height += LINE_HEIGHT;
        }
        const Key key = {series, {x, layout->height - LINE_HEIGHT / 2.0}};
        g_array_append_val(layout->keys, key);
        add_label(layout, name, (Place){x + KEY_WIDTH + GAP / 2.0, key.place.y}, ANCHOR_LEFT);
        x += pitch > 0 ? pitch * ceil((width + GAP / 2.0) / pitch) : width + 1.5 * GAP;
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
static bool thin_ticks(GArray *kept, Pool *texts, const Axis *axis, guint stride, double length, bool across)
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

static void choose_ticks(GArray *kept, Pool *texts, const Axis *axis, double length, bool across)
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

// An array of lines for each row's label.
static GPtrArray *wrap_labels(Pool *texts, const GArray *rows)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (guint i = 0; i < rows->len; i++)
        add_text(labels, g_array_index(rows, Tick, i).label);
    GPtrArray *paragraphs = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < rows->len; i++) {
        const char *label = g_ptr_array_index(labels, i);
        label = text_width(label) > INNER_WIDTH ? distinguished(texts, label, labels) : label;
        g_ptr_array_add(paragraphs, wrapped(texts, label, INNER_WIDTH, MOST_LABEL_LINES));
    }
    return paragraphs;
}

// Labels stand beside their marks, or above them if they would leave the plot too little room.
static void place_rows(Layout *layout, const Chart *chart)
{
    const GArray *rows = chart->y.ticks;
    const double label_width = widest(rows, false);
    layout->right = PICTURE_WIDTH - EDGE - GAP - MIN(widest(rows, true), WIDEST_ROW_VALUE);
    const bool above = EDGE + label_width + GAP + NARROWEST_PLOT > layout->right;
    g_autoptr(GPtrArray) paragraphs = wrap_labels(layout->texts, rows);
    double head = 0;
    for (guint i = 0; above && i < rows->len; i++)
        head = MAX(head, GAP / 2.0 + LINE_HEIGHT * ((const GPtrArray *)g_ptr_array_index(paragraphs, i))->len);
    layout->left = above ? 2 * EDGE : EDGE + label_width + GAP;
    layout->bottom = layout->top + rows->len * (head + ROW_HEIGHT);
    layout->mark_share = ROW_HEIGHT / (head + ROW_HEIGHT);
    for (guint i = 0; i < rows->len; i++) {
        const Tick *row = &g_array_index(rows, Tick, i);
        const GPtrArray *lines = g_ptr_array_index(paragraphs, i);
        const double top = layout->top + i * (head + ROW_HEIGHT);
        const double middle = top + head + ROW_HEIGHT / 2.0;
        const uint32_t colour = i % 2 ? COLOUR_WHITE : COLOUR_STRIPE;
        const Stripe stripes[] = {{top, top + head + ROW_HEIGHT, colour, false}, {top, top + head, colour, true}};
        g_array_append_vals(layout->stripes, stripes, above ? 2 : 1);
        for (guint l = 0; above && l < lines->len; l++)
            add_label(layout, g_ptr_array_index(lines, l),
                      (Place){EDGE, top + head - (lines->len - l - 0.5) * LINE_HEIGHT}, ANCHOR_LEFT);
        if (!above)
            add_label(layout, row->label, (Place){layout->left - GAP, middle}, ANCHOR_RIGHT);
        add_label(layout, shortened(layout->texts, row->value, WIDEST_ROW_VALUE), (Place){layout->right + GAP, middle},
                  ANCHOR_LEFT);
    }
}

static void place_plot(Layout *layout, const Chart *chart)
{
    layout->bottom = layout->top + PLOT_HEIGHT;
    choose_ticks(layout->y_ticks, layout->texts, &chart->y, PLOT_HEIGHT, false);
    if (chart->y.zero > 0)
        g_array_prepend_vals(layout->y_ticks, &(Tick){chart->y.zero, "0", NULL}, 1);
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
        label->colour = is_dark(series->ink.colour) ? COLOUR_WHITE : COLOUR_TEXT;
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
        .stripes = g_array_new(FALSE, FALSE, sizeof(Stripe)),
        .mark_share = 1,
        .y = &chart->y,
        .texts = pool_new(),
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

Estimate layout_y(const Layout *layout, const Series *series, Estimate y)
{
    if (layout->mark_share == 1 || series->form == FORM_GUIDE)
        return (Estimate){axis_position(layout->y, y.value), axis_position(layout->y, y.low),
                          axis_position(layout->y, y.high)};
    const double foot = round(y.value) - 0.5;
    const double share = layout->mark_share;
    return (Estimate){foot + share * (y.value - foot), foot + share * (y.low - foot), foot + share * (y.high - foot)};
}

void layout_free(Layout *layout)
{
    g_array_unref(layout->x_ticks);
    g_array_unref(layout->y_ticks);
    g_array_unref(layout->labels);
    g_array_unref(layout->keys);
    g_array_unref(layout->stripes);
    pool_free(layout->texts);
    g_free(layout);
}
