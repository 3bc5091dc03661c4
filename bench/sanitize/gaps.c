#include "bench/sanitize/gaps.h"

#define NOTE_PREFIX "not sanitized: "

// The points that lack a check for one kind of cause.
typedef struct {
    const Point *first;
    guint count;
    unsigned checks; // The set of Sanitizer that any of them lacks.
    const char *cause;
} Gap;

static Gap find_gap(const Sanitizing *sanitizing, const GPtrArray *points, bool brief, bool failed)
{
    Gap gap = {0};
    for (guint i = 0; i < points->len; i++) {
        const Examination request = sanitizing_request(sanitizing, g_ptr_array_index(points, i));
        const unsigned lacking = request.wanted & ~sanitizing_passed(sanitizing, request.point);
        unsigned counted = 0;
        for (Sanitizer check = 0; request.brief == brief && check < SANITIZER_COUNT; check++) {
            const ToolResult result = sanitizing_result(sanitizing, request.point, check);
            if (!(lacking & 1U << check) || (result.outcome == TOOL_FAILED) != failed)
                continue;
            counted |= 1U << check;
            gap.cause = gap.cause ? gap.cause : result.words;
        }
        gap.checks |= counted;
        if (counted && !gap.count++)
            gap.first = request.point;
    }
    return gap;
}

static const char *remedy_for(const Sanitizing *sanitizing, bool brief, bool failed)
{
    if (!sanitizing_has_tool(sanitizing))
        return "'cubench doctor' says where to get it, and 'sanitize = none' does without it";
    if (failed)
        return "'cubench debug --tool sanitizer' shows all that the tool says, and the key 'sanitize' chooses its "
               "checks";
    return brief ? "--sanitize gives it more time, and a smaller problem needs less"
                 : "add a smaller problem, or raise 'timeout'";
}

// The caller frees the text.
static char *describe_gap(const Sanitizing *sanitizing, Gap gap, bool brief, bool failed)
{
    g_autofree char *name = point_name(gap.first);
    GString *text = g_string_new(NOTE_PREFIX);
    g_string_append(text, name);
    if (gap.count > 1)
        g_string_append_printf(text, " and %u more", gap.count - 1);
    g_autofree char *tools = sanitizer_tools(gap.checks, " or ");
    if (sanitizing_has_tool(sanitizing))
        g_string_append_printf(text, ", by %s", tools);
    const char *cause = !sanitizing_has_tool(sanitizing) ? "compute-sanitizer was not found"
                        : gap.cause                      ? gap.cause
                                                         : "it was stopped before it got that far";
    g_string_append_printf(text, ": %s; %s", cause, remedy_for(sanitizing, brief, failed));
    return g_string_free(text, FALSE);
}

bool gaps_report(const Sanitizing *sanitizing, Run *run, const GPtrArray *points, GError **error)
{
    static const struct {
        bool brief, failed;
    } kinds[] = {{false, true}, {false, false}, {true, true}, {true, false}};

    // A run that is resumed has the notes of its last attempt.
    for (guint i = run->notes->len; i-- > 0;)
        if (g_str_has_prefix(g_ptr_array_index(run->notes, i), NOTE_PREFIX))
            g_ptr_array_remove_index(run->notes, i);
    bool complete = true;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const Gap gap = find_gap(sanitizing, points, kinds[i].brief, kinds[i].failed);
        if (!gap.count)
            continue;
        g_autofree char *text = describe_gap(sanitizing, gap, kinds[i].brief, kinds[i].failed);
        run_note(run, "%s", text);
        if (complete && !kinds[i].brief)
            complete = fail_with(error, EXIT_MACHINE, "%s", text);
    }
    return complete;
}
