// A worker process, watched from outside: a kernel's fault poisons its whole process, and a hung one can only be
// killed.
#pragma once

#include "bench/protocol/channel.h"
#include "bench/protocol/mark.h"
#include "results/error.h"
#include "results/record.h"

#include <signal.h>

// The worker has died or was killed. The code is STATUS_CRASHED or STATUS_TIMEOUT, and the next request starts another.
#define WORKER_FAULT worker_fault_quark()
GQuark worker_fault_quark(void);

typedef struct Worker Worker;

// The path of cubench-worker: $CUBENCH_WORKER, or where it lies from this program. The caller frees it.
char *worker_path(GError **error);

// Starts a worker and returns at once. `metrics` are the counters that it may be asked for, or NULL. Once `*stop` is
// set, waiting for it ends with an error.
Worker *worker_start(int device, const char *const *metrics, const volatile sig_atomic_t *stop, GError **error);

// Both tell the process to end, and do not wait the 0.1 s that its context takes to go. A busy one ends with cubench.
void worker_dismiss(const Worker *worker);
void worker_free(Worker *worker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Worker, worker_free)

// Waits for the GPU's facts, whose strings `run` will own. With no GPU the error is EXIT_MACHINE.
bool worker_device(Worker *worker, Run *run, Device *device, GError **error);

// Its GPU, as CUDA counts them.
int worker_index(const Worker *worker);

// How many GPUs the machine shows. Known once worker_device() has succeeded.
int worker_device_count(const Worker *worker);

// Takes the GPU from now until worker_free(), unless another run of cubench has it, and lets the worker make its
// context. No request may come before that. Call worker_device() first.
bool worker_take_turn(Worker *worker);

// A lock that its caller holds, which it gives up while it waits for the process; or NULL.
void worker_set_lock(Worker *worker, GMutex *lock);

// Has to come before a `call` is loaded, which may use streams of its own. The first time, it takes a fresh process.
void worker_allow_streams(Worker *worker);

// Ends the process, and waits until it has gone.
void worker_end(Worker *worker);

// Ends the process, so that the next request has a fresh one. Returns false if it was fresh.
bool worker_renew(Worker *worker);

// Makes the worker hold exactly these blobs, hash -> GBytes, once it has an `open` that keeps them.
bool worker_give_blobs(Worker *worker, GHashTable *blobs, GError **error);

// Both send a request and wait for the answer; the second takes it. `timeouts_s` has a double for each open point.
json_t *worker_ask_text(Worker *worker, const GString *request, const GArray *timeouts_s, GError **error);
json_t *worker_ask(Worker *worker, json_t *request, const GArray *timeouts_s, GError **error);

// Whether it has been told to stop; if so, that is the error.
bool worker_stopped(const Worker *worker, GError **error);

// What the worker was doing at its last fault.
uint64_t worker_fault_mark(const Worker *worker);
