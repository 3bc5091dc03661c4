// Reads what compute-sanitizer and the worker print, as it comes.
//
// The tool also has an XML format, but writes that only when the program has ended. racecheck can take minutes to get
// there, while its text has a race as soon as one is seen.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct ToolLog ToolLog;

ToolLog *tool_log_new(void);
void tool_log_free(ToolLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ToolLog, tool_log_free)

// Takes the next bytes, which may end within a line.
void tool_log_add(ToolLog *log, const char *bytes, size_t length);

// The first finding in a kernel that is not cubench's own, or NULL. The caller frees it.
// "invalid __global__ read of size 4 bytes in peek, at hazards.cu:20"
char *tool_log_finding(const ToolLog *log);

// Whether that finding has a source line.
bool tool_log_has_lines(const ToolLog *log);

// Whether the tool's summary has come and counts nothing, and the tool had nothing else to say.
bool tool_log_is_clean(const ToolLog *log);

// What the tool and the worker said that may explain a failure, or NULL. The caller frees it.
char *tool_log_complaint(const ToolLog *log);
