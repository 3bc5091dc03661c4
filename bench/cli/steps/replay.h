// Runs that come with their own suite: stored ones, and the baseline of a gate.
#pragma once

#include "bench/cli/command.h"
#include "bench/monitor.h"

typedef struct {
    Run *run;
    SuiteFile *suite;
} Loaded;

void loaded_release(Loaded *loaded);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Loaded, loaded_release)

// Releases `to`, and leaves `from` empty.
void loaded_move(Loaded *to, Loaded *from);

// Loads a results file as it is, and reads the suite in it.
bool loaded_read(const char *path, Loaded *loaded, GError **error);

// Whether an operand names a results file and not a suite.
bool is_results_file(const char *path);

// Loads a results file to be measured anew: its plan and its code, narrowed to the selection, and nothing else.
bool replay_load(const char *path, const Arguments *arguments, Loaded *loaded, GError **error);

// Whether --against names a commit, which baseline_build() makes, and not a file, which baseline_load() reads.
bool baseline_is_commit(const char *against);
bool baseline_load(const Arguments *arguments, Loaded *base, GError **error);

// Builds the suite of `run` as it was at that commit, for the same target. `shards` is from shard_keep(), or NULL.
bool baseline_build(const Arguments *arguments, const Run *run, GHashTable *shards, int64_t cc, Monitor *monitor,
                    Loaded *base, GError **error);
