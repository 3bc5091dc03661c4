// The winners, for people and for builds.
#pragma once

#include "bench/tune/tuner.h"

#include <stdio.h>

typedef struct {
    const Run *run;
    const Objective *objective;
    const GArray *rankings; // Ranking.
} Winners;

typedef void WinnersPrinter(const Winners *winners, FILE *out);

// The printer for "table", "c" or "json". NULL stands for the first.
WinnersPrinter *winners_printer(const char *format, GError **error);

WinnersPrinter winners_print_table, winners_print_header, winners_print_json;

// What the table ends with: the failures, the notes and a count by status.
void winners_print_remarks(const Winners *winners, FILE *out);

// Whether every problem has a winner, and no point failed.
bool winners_pass(const Winners *winners);

// NULL if the problem has none.
const Point *ranking_winner(const Ranking *ranking);

// Whether a ranked point other than the winner is tied with it. Only finalists can be.
bool ranking_is_tied(const Ranking *ranking, const Objective *objective, const Point *point);
