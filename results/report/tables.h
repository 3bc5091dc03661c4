// The report's tables and listings. Each appends to the page, and says so where it leaves something out.
#pragma once

#include "results/report/survey.h"

// The best point of each of the family's problems, if it has several; `share` is its part of the page's rows.
void append_winners(GString *page, const Survey *survey, const Family *family, double share);
void append_points(GString *page, const Family *family, double share);

// The run's comparisons, under `title`.
void append_comparisons(GString *page, const Survey *survey, const Run *run, const char *title);

// The points that failed or are infeasible, by reason.
void append_failures(GString *page, const Survey *survey);

// The machine, the command lines and the suite.
void append_provenance(GString *page, const Survey *survey, guint file);
