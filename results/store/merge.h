// Joining the shards of a run.
#pragma once

#include "results/record.h"

typedef struct Merger Merger;

Merger *merger_new(void);
void merger_free(Merger *merger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Merger, merger_free)

// Copies a shard, which messages call `path`. Refuses one that is unfinished, or does not belong with those so far.
bool merger_add(Merger *merger, const Run *shard, const char *path, GError **error);

// Once at least one has been added: the whole run in the suite's order, which the caller frees. Fails if a shard is
// missing.
Run *merger_finish(Merger *merger, GError **error);
