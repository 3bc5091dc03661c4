// Gets a verdict for each point and check, from as few processes as it can. The tool does not say which launch a
// finding is in, so points share a process only as long as that comes out clean.
#pragma once

#include "bench/sanitize/replays.h"

// What each check has made of a point's own launch.
typedef struct {
    Point *point;
    unsigned wanted; // The set of Sanitizer that it is to be launched under.
    bool brief;      // As in ToolReplay.
    ToolResult results[SANITIZER_COUNT];
} Examination;

// Fills the results that `examinations` want and lack. It fails only if it is interrupted.
bool attribute_findings(Replayer *replayer, const GPtrArray *examinations, GError **error);

// The first check that has a finding, or SANITIZER_COUNT.
Sanitizer examination_finding(const Examination *examination);
