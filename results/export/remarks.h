// What a table says in words about its points.
#pragma once

#include "results/export/section.h"

// Numbers the reasons and disturbances of a run, so that a long one is spelt out once.
typedef struct Footnotes Footnotes;
Footnotes *footnotes_new(void);
void footnotes_free(Footnotes *footnotes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Footnotes, footnotes_free)

typedef struct {
    Style style;
    char *text;
} Legend;

typedef struct {
    GPtrArray *cells; // A string for each point: "infeasible [2]", "in L2, disturbed [3]", "".
    GArray *legends;  // Legend: what holds for all the timed points, and what the cells' words and numbers mean.
} Remarks;

// Sections are remarked on in the order in which they are printed.
Remarks section_remarks(const Section *section, Footnotes *footnotes);
void remarks_release(Remarks *remarks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Remarks, remarks_release)
