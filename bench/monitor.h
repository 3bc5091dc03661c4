// How a long stage tells a command of its progress. A command embeds a monitor as the first member of its own state.
#pragma once

#include <stddef.h>

typedef struct Monitor Monitor;

struct Monitor {
    // `stage` is "compiling", "measuring" or "counting". The first call of a stage has nothing done, the last has all.
    void (*progress)(Monitor *monitor, const char *stage, size_t done, size_t total);
};
