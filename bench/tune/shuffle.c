#include "bench/tune/shuffle.h"

#include <glib.h>

// Each step maps the numbers of so many bits onto themselves.
static uint64_t scramble(uint64_t number, guint bits, uint64_t key)
{
    const uint64_t mask = ((uint64_t)1 << bits) - 1;
    for (int round = 0; round < 4; round++) {
        key = (key + 1) * 0x9e3779b97f4a7c15U;
        number = (number + (key >> 32)) * (key >> 8 | 1) & mask;
        number ^= number >> (bits + 1) / 2;
    }
    return number;
}

uint64_t shuffle_at(uint64_t position, uint64_t size, uint64_t key)
{
    const guint bits = g_bit_storage(size - 1);
    do
        position = scramble(position, bits, key);
    while (position >= size);
    return position;
}
