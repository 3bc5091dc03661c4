// A run's comparisons, worst first, for people and for programs. Each returns text that the caller frees.
#pragma once

#include "results/record.h"

// For a terminal, without the run's notes. Unless `verbose`, only the first rows of each verdict are listed.
char *verdict_as_table(const Run *run, bool verbose);

// For a pull request, with the notes.
char *verdict_as_markdown(const Run *run, bool verbose);

char *verdict_as_json(const Run *run);
char *verdict_as_junit(const Run *run);
