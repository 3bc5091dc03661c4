// What the terminal and Markdown say about a run as a whole. The caller frees what each returns.
#pragma once

#include "results/record.h"
#include "results/text_table.h"

// "yardstick on NVIDIA H100 80GB HBM3, 2026-03-04 05:06:07 UTC"
char *overview_heading(const Run *run);

// The driver, compiler and commit, as far as they are known; or "".
char *overview_provenance(const Run *run);

// What each variant costs against the first of its bench. It has no width if no bench has two.
#define VARIANT_TABLE_TITLE "What each variant costs"
TextTable *overview_variant_table(const Run *run);

// "12 points: 10 ok, 2 infeasible"
char *overview_count(const Run *run);
