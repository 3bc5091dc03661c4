// The tool prints records. Each is a headline and then indented details, some of which name a place in a kernel:
//
//     ========= Error: Potential RAW hazard detected at __shared__ 0x5fc in block (2,0,0) :
//     =========     Write Thread (127,0,0) at reverse+0xe0 in hazards.cu:8
//     =========     Read Thread (128,0,0) at reverse+0x1c0 in hazards.cu:12
//     =========
//
// A record with a place is a finding. One with none is about the tool itself.
#include "bench/sanitize/log.h"

#include <string.h>

#define TOOL_PREFIX "========= "
#define WORKER_PREFIX "cubench: "
#define OWN_KERNEL_PREFIX "cubench_"

// Its groups are those of PlaceGroup.
#define PLACE_PATTERN                                                                                                  \
    "^ +(?:(Read|Write) Thread .*?\\)(?: \\(.*?\\))? at|(Device Frame:)|at) ?(.+?)\\+0x[0-9a-f]+(?: in (.+:\\d+))?$"
typedef enum { GROUP_ACCESS = 1, GROUP_CALLER, GROUP_FUNCTION, GROUP_LINE } PlaceGroup;

enum { LONGEST_LINE = 1 << 16, MOST_PLACES = 4, LONGEST_FUNCTION = 80 };

struct ToolLog {
    GRegex *place_pattern;
    GString *line;  // What has come of the current one.
    char *headline; // Of the current record.
    bool placed;    // The current record has named a place.

    // The first finding.
    char *kind;
    char *function;    // The outermost, which is the kernel where the tool gives callers.
    GPtrArray *places; // "write at hazards.cu:8"
    bool collecting;   // It is the current record.

    bool counted_nothing;
    char *complaint, *worker_words;
};

ToolLog *tool_log_new(void)
{
    ToolLog *log = g_new(ToolLog, 1);
    *log = (ToolLog){.place_pattern = g_regex_new(PLACE_PATTERN, G_REGEX_RAW, 0, NULL),
                     .line = g_string_new(NULL),
                     .places = g_ptr_array_new_with_free_func(g_free)};
    return log;
}

void tool_log_free(ToolLog *log)
{
    g_regex_unref(log->place_pattern);
    g_string_free(log->line, TRUE);
    g_free(log->headline);
    g_free(log->kind);
    g_free(log->function);
    g_ptr_array_unref(log->places);
    g_free(log->complaint);
    g_free(log->worker_words);
    g_free(log);
}

// A race's headline has an address and a block, which differ from run to run.
static char *kind_of(const char *headline)
{
    if (strstr(headline, " hazard detected at "))
        return g_strconcat("a race on shared memory", strstr(headline, "Warp Level") ? " within a warp" : "", NULL);
    return g_strdup_printf("%c%s", g_ascii_tolower(*headline), headline + 1);
}

// A group that took no part in the match is empty.
static char *group_of(const GMatchInfo *match, PlaceGroup group)
{
    char *text = g_match_info_fetch(match, (gint)group);
    return text ? text : g_strdup("");
}

static void add_place(ToolLog *log, const GMatchInfo *match)
{
    g_autofree char *access = group_of(match, GROUP_ACCESS);
    g_autofree char *caller = group_of(match, GROUP_CALLER);
    g_autofree char *function = group_of(match, GROUP_FUNCTION);
    g_autofree char *line = group_of(match, GROUP_LINE);
    if (!log->placed && !log->kind && !g_str_has_prefix(function, OWN_KERNEL_PREFIX)) {
        log->kind = kind_of(log->headline);
        log->collecting = true;
    }
    log->placed = true;
    if (!log->collecting)
        return;
    g_free(log->function);
    log->function = g_steal_pointer(&function);
    const char *relation = *caller ? "called from" : *access == 'R' ? "read at" : *access ? "write at" : "at";
    g_autofree char *place = g_strjoin(" ", relation, line, NULL);
    if (!*line || g_ptr_array_find_with_equal_func(log->places, place, g_str_equal, NULL))
        return;
    // The outermost caller is in the user's kernel, so it replaces a caller in between.
    if (log->places->len == MOST_PLACES)
        g_ptr_array_remove_index(log->places, MOST_PLACES - 1);
    g_ptr_array_add(log->places, g_steal_pointer(&place));
}

static bool is_complaint(const char *headline)
{
    return g_regex_match_simple("^(Internal Sanitizer|Error|Warning|Fatal)", headline, G_REGEX_RAW, 0);
}

static void end_record(ToolLog *log)
{
    if (log->headline && !log->placed && !log->complaint && is_complaint(log->headline))
        log->complaint = g_steal_pointer(&log->headline);
    g_clear_pointer(&log->headline, g_free);
    log->placed = log->collecting = false;
}

static void read_tool_line(ToolLog *log, const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (*text == ' ') {
        if (log->headline && g_regex_match(log->place_pattern, text, 0, &match))
            add_place(log, match);
        return;
    }
    end_record(log);
    log->headline = *text ? g_strdup(text) : NULL;
    log->counted_nothing |= g_regex_match_simple("^[A-Z]+ SUMMARY: 0 ", text, G_REGEX_RAW, 0);
}

// What a kernel prints may lack its line end, so the prefixes are sought anywhere in a line.
static void read_line(ToolLog *log, const char *line)
{
    const char *tool = g_strrstr(line, TOOL_PREFIX);
    const char *worker = strstr(line, WORKER_PREFIX);
    if (tool) {
        read_tool_line(log, tool + strlen(TOOL_PREFIX));
    } else if (worker) {
        g_free(log->worker_words);
        log->worker_words = g_strdup(worker + strlen(WORKER_PREFIX));
    }
}

void tool_log_add(ToolLog *log, const char *bytes, size_t length)
{
    for (const char *byte = bytes; byte < bytes + length; byte++) {
        if (*byte == '\n') {
            read_line(log, log->line->str);
            g_string_truncate(log->line, 0);
        } else if (*byte) {
            g_string_append_c(log->line, *byte);
        }
        if (log->line->len > LONGEST_LINE)
            g_string_erase(log->line, 0, LONGEST_LINE / 2);
    }
}

char *tool_log_finding(const ToolLog *log)
{
    if (!log->kind)
        return NULL;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s in %.*s%s", log->kind, LONGEST_FUNCTION, log->function,
                    strlen(log->function) > LONGEST_FUNCTION ? "..." : "");
    for (guint i = 0; i < log->places->len; i++)
        g_string_append_printf(text, ", %s", (const char *)g_ptr_array_index(log->places, i));
    return g_string_free(text, FALSE);
}

bool tool_log_has_lines(const ToolLog *log)
{
    return log->places->len;
}

bool tool_log_is_clean(const ToolLog *log)
{
    return log->counted_nothing && !log->kind && !log->complaint;
}

char *tool_log_complaint(const ToolLog *log)
{
    const bool open = log->headline && !log->placed && is_complaint(log->headline);
    const char *tool = log->complaint ? log->complaint : open ? log->headline : NULL;
    return g_strdup(tool ? tool : log->worker_words);
}
