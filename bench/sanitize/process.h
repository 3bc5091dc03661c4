// One process of compute-sanitizer, with the worker that it starts. Both end when cubench does.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { TOOL_NOT_RUN, TOOL_CLEAN, TOOL_FOUND, TOOL_TIMED_OUT, TOOL_FAILED } ToolOutcome;

typedef struct {
    ToolOutcome outcome;
    char *words;    // The finding, or why it did not end well. The owner frees them.
    bool has_lines; // The finding names a source line.
} ToolResult;

typedef struct ToolProcess ToolProcess;

// Starts `command` with the path of a file that holds `transcript` as its last argument.
ToolProcess *tool_process_start(const char *const *command, const GString *transcript, double limit_s, GError **error);

// Kills it if it still runs.
void tool_process_free(ToolProcess *process);

// What to poll for its output.
int tool_process_fd(const ToolProcess *process);

// Reads its output without waiting, and kills it if it is past its limit. Once it has gone, and so has left the GPU,
// returns true and sets `result`.
bool tool_process_advance(ToolProcess *process, ToolResult *result);
