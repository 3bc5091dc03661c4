// Runs of cubench with the scripted worker, and with stand_in.sh in place of compute-sanitizer.
#pragma once

#include "tests/measure/scene.h"

#define SOUND "let answer = 0\nlet mishap = 0\n"

void use_stand_in(void);

// How many of the stand-in's starts match a pattern, such as "racecheck 2 " for that check on two points.
guint tool_starts(const char *pattern);
