// What --verbose adds to the table.
#pragma once

#include "results/export/section.h"

enum { TABLE_WIDTH = 120, TABLE_INDENT = 2 };

// Prints an empty line and the table, if it has anything to say.
void print_spaced(const TextTable *table, guint indent, FILE *out);

// Numbers the builds that the run's points use.
typedef struct Details Details;
Details *details_new(const Run *run);
void details_free(Details *details);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Details, details_free)

// The errors and every metric of each point, then its build's number and its launch.
void details_print_section(const Details *details, const Section *section, FILE *out);

// Each build's kernels, flags with their origins, command lines and compiler output.
void details_print_builds(const Details *details, FILE *out);
