// Runs compute-sanitizer on points that have passed, and makes those with a finding `wrong`.
#pragma once

#include "bench/sanitize/attribute.h"

typedef struct {
    // Its `side`, `commands`, `compile` and `monitor`. With no tool, the commands are NULL.
    Replayer replayer;
    Crew *crew;      // Its workers are ended before the tool starts, and its GPU is kept from other runs.
    bool everything; // --sanitize: all checks, whatever the suite says.
    bool by_default; // A bench with no `sanitize` line gets all checks, briefly.
} SanitizeOptions;

// Frees the commands.
void sanitize_options_release(SanitizeOptions *options);

typedef struct Sanitizing Sanitizing;

// The commands in `options` must outlive it.
Sanitizing *sanitizing_new(const SanitizeOptions *options);
void sanitizing_free(Sanitizing *sanitizing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sanitizing, sanitizing_free)

// Checks those of `points` that have passed, each on its smallest problem. Other points of the run that are found to
// share a fault become `wrong` too. Nothing is launched twice. It fails if it is interrupted, or if the GPU has gone.
bool sanitizing_check(Sanitizing *sanitizing, const GPtrArray *points, GError **error);

// The set of Sanitizer that have run to their end for a point, and found nothing.
unsigned sanitizing_passed(const Sanitizing *sanitizing, const Point *point);

// What decides one check for a point. Its words stay the sanitizing's.
ToolResult sanitizing_result(const Sanitizing *sanitizing, const Point *point, Sanitizer check);

// The checks that a point wants, with no results. One that has not passed wants none.
Examination sanitizing_request(const Sanitizing *sanitizing, Point *point);

bool sanitizing_has_tool(const Sanitizing *sanitizing);
