// Tells of settings that reached the compiler and changed nothing.
#pragma once

#include "results/record.h"

// Adds a note for each variant, and each swept value, whose builds have the code of an earlier one's.
void note_idle_settings(Run *run);
