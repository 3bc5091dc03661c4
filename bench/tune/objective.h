// What makes one point better than another.
#pragma once

#include "results/error.h"
#include "results/record.h"

typedef struct {
    char *metric; // NULL for time.
    bool higher_is_better;
} Objective;

// The value of --objective, which may be NULL. The caller releases the objective even if this fails.
bool objective_parse(const char *text, Objective *objective, GError **error);
void objective_release(Objective *objective);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Objective, objective_release)

const char *objective_name(const Objective *objective);

// The point's time in ns, or its metric. NAN if it has none that can be believed.
double objective_value(const Objective *objective, const Point *point);

// The same, with a sign by which lower is better.
double objective_score(const Objective *objective, const Point *point);

// The points that have a score, the best first, as a new array.
GPtrArray *objective_rank(const Objective *objective, const GPtrArray *points);

// Whether `point` might beat `best` if both were measured again.
bool objective_is_close(const Objective *objective, const Point *point, const Point *best);

// Whether measurements that were taken together cannot tell them apart.
bool objective_is_tied(const Objective *objective, const Point *point, const Point *best);
