// Made-up runs that are hard to draw, and ways to look at what is drawn of them. The caller frees what these return.
#pragma once

#include "results/report/charts.h"
#include "tests/support/sample_run.h"
#include "tests/support/support.h"

// Every character that means something to gnuplot, XML, HTML or a shell. If anything runs it, a file "pwned" appears.
#define HOSTILE "=`touch pwned`\"'<script>alert(1)</script>|a_b^c@d{e}%s\\n&#x41;&amp;]]>\\U+221E $x é行"

// `relax` at two block sizes: whole 5.2 us with 8 registers, separable 6.9 times that with 24, lto the same as whole,
// debug 60 times, and ampere infeasible.
Run *scene_flags(void);

// `triad` at four sizes and 32 block sizes, whole and debug, with counters. debug cannot launch more than 896 threads.
Run *scene_blocks(void);

// `gemm` over two tunes, with spills and failed points; `total` with three children, one of which has no tune.
Run *scene_library(void);

// `gemm` at two sizes and three splits. At n=4096 and split=1, exact takes 900 us with no error, fp32 400 us with 40,
// and tf32 90 us with 4000. Each further split is 10% slower, and halves the error of fp32. tf32 is wrong at split=4.
Run *scene_accuracy(void);

// `chain` in 12 variants with long names.
Run *scene_crowd(void);

// `chain` against a baseline: two points slower, one faster, one missing, one failed, and the rest the same.
Run *scene_gate(void);

// The `index`th of a series of runs, in which one point is 20% slower from the fourth on.
Run *scene_history(guint index);

// HOSTILE in every name, value, unit, reason, note and command.
Run *scene_hostile(void);

Run *scene_single(void);

// Forgets all that a GPU found.
void unmeasure(Run *run);

// The page of some runs, an array that ends with NULL. It is also left in test_folder() as report.html.
char *page_of(const Run *const *runs);
#define PAGE(...) page_of((const Run *const[]){__VA_ARGS__, NULL})

guint count_of(const char *text, const char *part);
