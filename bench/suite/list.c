// Lists of values and ranges.
#include "bench/suite/syntax.h"

#include <math.h>

List *list_new(Pool *pool, guint width)
{
    List *list = POOL_NEW(pool, List);
    *list = (List){.ranges = pool_array(pool, sizeof(Range)), .width = width};
    return list;
}

static Range *range_at(const List *list, guint index)
{
    return &g_array_index(list->ranges, Range, index);
}

static void append_range(List *list, Range range)
{
    const Range *last = list->ranges->len ? range_at(list, list->ranges->len - 1) : NULL;
    range.start = last ? last->start + last->count : 0;
    g_array_append_val(list->ranges, range);
    list->rows = (range.start + range.count) / list->width;
}

void list_append(List *list, Value value)
{
    append_range(list, (Range){.first = value, .count = 1});
}

// Rounded to 12 digits, so that three steps of 0.1 make 0.3.
static double nth_double(const Range *range, double n)
{
    const double step = value_real(range->step);
    const double real = range->times ? range->first.real * pow(step, n) : range->first.real + n * step;
    if (!range->times && fabs(real) < 1e-9 * fabs(step))
        return 0;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return real == trunc(real) ? real : g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.12g", real), NULL);
}

Value list_value(const List *list, uint64_t row, guint column)
{
    const uint64_t index = row * list->width + column;
    guint low = 0;
    guint high = list->ranges->len;
    while (high - low > 1) {
        const guint middle = (low + high) / 2;
        if (range_at(list, middle)->start <= index)
            low = middle;
        else
            high = middle;
    }
    const Range *range = range_at(list, low);
    const uint64_t n = index - range->start;
    Value value = range->first;
    if (n > 0 && value.kind == VALUE_DOUBLE)
        value.real = nth_double(range, (double)n);
    else if (n > 0)
        value.integer = (int64_t)((uint64_t)value.integer + n * (uint64_t)range->step.integer);
    return value;
}

bool read_constant(const Reader *reader, Span span, Value *value)
{
    const Expr *expr = expr_parse(reader, span);
    if (!expr)
        return false;
    *value = expr_evaluate(expr, NULL, NULL);
    if (value->state == VALUE_FAULT)
        return complain(reader->diagnostics, value->fault.at, "%s", value->fault.message);
    return value->kind != VALUE_POINTER || complain(reader->diagnostics, span.start, "a pointer cannot stand here");
}

static bool read_bound(const Reader *reader, Span span, Value *value)
{
    return read_constant(reader, span, value) &&
           (value->kind == VALUE_INTEGER || value->kind == VALUE_DOUBLE ||
            complain(reader->diagnostics, span.start, "a range is made of numbers"));
}

// Past the limit, it is only roughly right.
static double range_count(const Range *range, Value last)
{
    const double first = value_real(range->first);
    const double step = value_real(range->step);
    if (step > 0 ? value_real(last) < first : value_real(last) > first)
        return 0;
    if (range->times)
        return floor(log(value_real(last) / first) / log(step) + 1e-9) + 1;
    if (range->first.kind == VALUE_DOUBLE)
        return floor((value_real(last) - first) / step + 1e-9) + 1;
    const __int128 steps = ((__int128)last.integer - range->first.integer) / range->step.integer;
    return (double)steps + 1;
}

static bool read_range(const Reader *reader, List *list, Span first, Span rest)
{
    Range range = {.step = value_integer(1)};
    Span end = rest;
    Span step = rest;
    range.times = span_cut(rest, "times", &end, &step);
    const bool stepped = range.times || span_cut(rest, "step", &end, &step);
    Value last = {0};
    if (!read_bound(reader, first, &range.first) || !read_bound(reader, end, &last) ||
        (stepped && !read_bound(reader, step, &range.step)))
        return false;
    if (range.times && (value_real(range.step) <= 1 || value_real(range.first) <= 0))
        return complain(reader->diagnostics, first.start, "'times' needs a start above 0 and a factor above 1");
    if (value_real(range.step) == 0)
        return complain(reader->diagnostics, step.start, "a step of 0 never reaches the end");

    // An end such as 1e6 only bounds a range of integers.
    int64_t whole = 0;
    const double inward = value_real(range.step) > 0 ? floor(value_real(last)) : ceil(value_real(last));
    const bool integers = range.first.kind == VALUE_INTEGER && range.step.kind == VALUE_INTEGER &&
                          value_whole(last.kind == VALUE_DOUBLE ? value_double(inward) : last, &whole);
    if (integers)
        last = value_integer(whole);
    else
        range.first = (Value){.kind = VALUE_DOUBLE, .single = range.first.single, .real = value_real(range.first)};
    const double count = range_count(&range, last);
    if (count < 1 || (integers && range.times && whole < range.first.integer))
        return complain(reader->diagnostics, first.start, "the range is empty: it starts past its end");
    if (count + (double)list->rows > MOST_SPACE)
        return complain(reader->diagnostics, first.start, "the list is past the limit of 1,000,000,000 values");
    range.count = (uint64_t)count;
    if (!integers || !range.times) {
        append_range(list, range);
        return true;
    }
    int64_t value = range.first.integer;
    do
        list_append(list, value_integer(value));
    while (!__builtin_mul_overflow(value, range.step.integer, &value) && value <= whole);
    return true;
}

// A number, or else text for the compiler: a type, an enumerator, a flag in quotes.
static bool read_item(const Reader *reader, List *list, Span span)
{
    Span rest = span;
    const Type *type = type_read(&rest);
    const Token first = token_peek(span);
    const Span unquoted = span_unquote(span);
    g_autofree char *name = span_copy(first.span);
    Value value = {.kind = VALUE_TYPE, .type = type};
    if (unquoted.start != span.start) {
        value = value_word(reader_text(reader, unquoted));
    } else if (first.kind == TOKEN_NAME && !expr_reserves(name)) {
        Span words = span;
        for (Token token = token_next(&words); token.kind != TOKEN_END; token = token_next(&words))
            if (token.span.end < span.end && g_ascii_isspace(*token.span.end))
                return complain(reader->diagnostics, span.start,
                                "'%.*s' is neither a constant nor one word; add a comma, or put it in quotes",
                                SPAN_FORMAT(span));
        value = value_word(reader_text(reader, span));
    } else if (!(type && span_is_empty(rest)) && !read_constant(reader, span, &value)) {
        return false;
    }
    list_append(list, value);
    return true;
}

// How other tools write lists. The first would otherwise pass for a subtraction.
static bool check_spelling(const Reader *reader, Span span)
{
    static const struct {
        const char *pattern, *advice;
    } foreign[] = {
        {"^\\d+(Ki|Mi|Gi)?-\\d+(Ki|Mi|Gi)?$",
         "is ambiguous; write a range as '1 .. 4', or a difference with spaces around the '-'"},
        {"^\\d[\\w.]*\\s*(:|\\.\\.\\.|to\\b)|^range\\(",
         "is no range; write one as '32 .. 256 step 32' or '32 .. 256 times 2'"},
        {"^\\d+(\\.\\d+)?\\w*\\s+\\d", "is more than one value; separate them with commas"},
        {"^[\\[{]", "is in brackets; a list needs none"},
    };
    g_autofree char *text = span_copy(span);
    // Most items are plain numbers, and a list may have many.
    for (size_t i = 0; strpbrk(text, "-:( \t[{") && i < G_N_ELEMENTS(foreign); i++)
        if (g_regex_match_simple(foreign[i].pattern, text, G_REGEX_RAW, 0))
            return complain(reader->diagnostics, span.start, "'%s' %s", text, foreign[i].advice);
    return true;
}

static bool read_row(const Reader *reader, List *list, Span span)
{
    Span before = span;
    Span after = span;
    if (list->width == 1 && !check_spelling(reader, span))
        return false;
    if (list->width == 1)
        return span_cut(span, "..", &before, &after) ? read_range(reader, list, before, after)
                                                     : read_item(reader, list, span);
    const bool grouped = span_take_group(&after, "(", &before) && span_is_empty(after);
    g_autoptr(GArray) items = span_split(before, true);
    if (!grouped || items->len != list->width)
        return complain(reader->diagnostics, span.start, "expected %u values in parentheses, one for each name",
                        list->width);
    for (guint i = 0; i < items->len; i++)
        if (!read_item(reader, list, g_array_index(items, Span, i)))
            return false;
    return true;
}

ValueKind list_sort(Value value)
{
    return value.kind == VALUE_DOUBLE ? VALUE_INTEGER : value.kind == VALUE_TYPE ? VALUE_WORD : value.kind;
}

// A name has one type in all its points, so one double among its values makes them all doubles.
static bool unify_column(const Reader *reader, const Line *line, const List *list, guint column)
{
    const Value head = range_at(list, column)->first;
    bool real = false;
    bool single = true;
    for (guint i = column; i < list->ranges->len; i += list->width) {
        const Value value = range_at(list, i)->first;
        if (list_sort(value) != list_sort(head)) {
            g_autofree char *one = value_text(head);
            g_autofree char *other = value_text(value);
            return complain(reader->diagnostics, line->value.start,
                            "'%s' and '%s' do not go in one list; it holds constant numbers, or on and off, or words",
                            one, other);
        }
        real |= value.kind == VALUE_DOUBLE;
        single &= value.kind != VALUE_DOUBLE || value.single;
    }
    for (guint i = column; real && i < list->ranges->len; i += list->width) {
        Value *first = &range_at(list, i)->first;
        *first = (Value){.kind = VALUE_DOUBLE, .single = single, .real = value_real(*first)};
    }
    return true;
}

GArray *line_items(const Reader *reader, const Line *line)
{
    g_autoptr(GArray) items = span_split(line->value, line->key == KEY_AXIS || line->key == KEY_TUNE);
    for (guint i = 0; i < items->len; i++) {
        const Span item = g_array_index(items, Span, i);
        if (span_is_empty(item)) {
            complain(reader->diagnostics, item.start, "the list lacks an item here%s",
                     i + 1 == items->len ? "; to go on in the next line, end this one with a backslash" : "");
            return NULL;
        }
    }
    return g_steal_pointer(&items);
}

bool read_list(const Reader *reader, Line *line)
{
    g_autoptr(GArray) items = line_items(reader, line);
    if (!items)
        return false;
    List *list = list_new(reader->pool, line->names->len);
    for (guint i = 0; i < items->len; i++)
        if (!read_row(reader, list, g_array_index(items, Span, i)))
            return false;
    for (guint column = 0; column < list->width; column++)
        if (!unify_column(reader, line, list, column))
            return false;
    line->list = list;
    return true;
}
