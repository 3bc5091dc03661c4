// Splitting a run into shards, which results/store/merge.h joins again.
#pragma once

#include "results/record.h"

enum { MOST_SHARDS = 100000 };

// Reads the value of --shard, "I/N", or leaves all zeros for NULL.
bool shard_parse(const char *text, Shard *shard, GError **error);

// Whether both are the same I/N, or both whole.
bool shard_same(Shard a, Shard b);

// Refuses a gate between a shard and anything but the same shard of the same plan: neither knows what the other lacks.
bool shard_check_gate(Shard shard, Shard base, GError **error);

// Leaves a whole run with the points of one shard. Problems stay whole, and the shards' numbers of points differ by no
// more than the largest problem has. Returns a new table of the whole run: point_key() -> its shard's index.
GHashTable *shard_keep(Run *run, Shard shard);

// Leaves a baseline with the points that this shard answers for. The first has those that `shards` lacks.
void shard_keep_baseline(Run *base, Shard shard, GHashTable *shards);

// What a shard of this run has as its `plan`. The caller frees it.
char *shard_plan_hash(const Run *run);
