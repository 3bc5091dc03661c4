// What is generated from the tables of commands and options. Each appends to `out`.
#pragma once

#include <glib.h>

void manual_man(GString *out);
void manual_markdown(GString *out);
void manual_bash(GString *out); // Completion.
