// Results on disk, each valid while the files that it was made from stay the same. Runs may share it, and be killed at
// any moment. A cache that cannot be read or written only misses.
#pragma once

#include "bench/compile/manifest.h"

#define CACHE_BYTES ((guint64)2 << 30)

typedef struct Cache Cache;

// In $CUBENCH_CACHE, else in the user's cache folder.
Cache *cache_open(guint64 most_bytes);
// Drops the entries that were used longest ago, if the cache has grown too large.
void cache_close(Cache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cache, cache_close)

// `key` is any text. What another build of cubench stored is not found. Returns a new reference, or NULL.
GVariant *cache_get(Cache *cache, const char *key);

// `value` is not floating.
void cache_put(Cache *cache, const char *key, GVariant *value, const Ingredients *inputs);

const char *cache_folder(const Cache *cache);

// Why an entry could not be written, or NULL.
const char *cache_trouble(const Cache *cache);
