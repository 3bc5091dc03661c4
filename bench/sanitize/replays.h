// Replays points under compute-sanitizer, a few processes at a time.
#pragma once

#include "bench/compile/compile.h"
#include "bench/measure/measure.h"
#include "bench/sanitize/process.h"
#include "bench/suite/sanitizer_names.h"

// Contexts are made one at a time, so more processes than this gain nothing.
enum { MOST_TOOL_PROCESSES = 3 };

// How the tool is started, and what has come of that so far.
typedef struct {
    Side side;
    GStrv commands[SANITIZER_COUNT]; // Each lacks only the file to replay.
    Device device;
    int index;              // The GPU's, as CUDA counts them.
    CompileOptions compile; // For copies with line tables; `amend` is NULL if none can be made. It has the stop flag.
    Monitor *monitor;

    bool has_worked; // Some process has given a verdict.
    guint failures;
} Replayer;

// One process.
typedef struct {
    Sanitizer check;
    GPtrArray *points; // Point: each is launched once.
    bool brief;        // Nobody asked for the check, so it gets a few seconds.
    bool urgent;       // It is started however long the ones before it took.
    bool wants_lines;  // It runs a copy of the code that has line tables, if one can be made.
    ToolResult result;
} ToolReplay;

// A new array of ToolReplay, which owns their points and results.
GArray *replays_new(void);

// Adds a replay of no points yet. The pointer is valid until the next is added.
ToolReplay *replays_add(GArray *replays, Sanitizer check, bool brief);

// Runs the replays, `width` at a time. Those that are brief and not urgent are left out once the first few seconds have
// passed, and all are if the tool keeps failing and has never worked. It fails only if it is interrupted.
bool replays_run(Replayer *replayer, GArray *replays, guint width, GError **error);
