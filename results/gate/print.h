// Verdicts and histories, worst first, for people and for programs.
#pragma once

#include "results/gate/history.h"

#include <stdio.h>

// For a terminal, without the run's notes. Unless `verbose`, only the first rows of each verdict are listed.
void verdict_print_table(const Run *run, bool verbose, FILE *out);

// For a pull request, with the notes.
void verdict_print_markdown(const Run *run, bool verbose, FILE *out);

void verdict_print_json(const Run *run, FILE *out);
void verdict_print_junit(const Run *run, FILE *out);

// A table for each GPU model. Unless `verbose`, only the worst trends are listed.
void history_print_table(const History *history, bool verbose, FILE *out);
void history_print_json(const History *history, FILE *out);

// A ratio as a change: "+1.25%", "-40.0%", "6.9x", or "-" for NAN. The caller frees it.
char *format_change(double ratio);
