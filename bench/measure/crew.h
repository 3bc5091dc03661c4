// The workers of a run, one for each of its GPUs.
#pragma once

#include "bench/measure/worker.h"

typedef struct Crew Crew;

// Starts them and returns at once. `devices` is the value of --device: NULL, "1", "0,2" or "all". The rest is as for
// worker_start().
Crew *crew_start(const char *devices, const char *const *metrics, const volatile sig_atomic_t *stop, GError **error);

void crew_dismiss(const Crew *crew);
void crew_free(Crew *crew);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Crew, crew_free)

// Waits for the facts of all the GPUs, which have to be of one model, and gives the first's.
bool crew_device(Crew *crew, Run *run, Device *device, GError **error);

// Takes those GPUs that no other run has, so that their contexts are made meanwhile, fit for `calls` if there are to be
// any. Errors wait for crew_device().
void crew_take_turns(Crew *crew, Run *run, bool calls);

// Worker; complete once crew_device() has succeeded.
const GPtrArray *crew_workers(const Crew *crew);
