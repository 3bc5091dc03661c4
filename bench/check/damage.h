// What no kernel may change: its inputs, and the guards around every buffer.
#pragma once

#include "bench/check/buffer.h"

// Returns the first damage among `buffers` in words, and mends them all; or returns NULL. The caller frees it.
char *damage_find(Processor *processor, const GPtrArray *buffers);
