// A random order of the numbers below a size, which takes no memory.
#pragma once

#include <stdint.h>

// The number at `position`, which is below `size`, in the order that `key` stands for.
uint64_t shuffle_at(uint64_t position, uint64_t size, uint64_t key);
