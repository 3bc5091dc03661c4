// How cubench and its worker talk: JSON messages, each with optional raw bytes, on a socket of their own.
//
// The worker speaks first, with the GPU's facts. Then it answers each request but the first two with one message.
//
//   start   Make a context. This comes first, once no other run of cubench has the GPU.
//   blob    Keep these bytes under `hash`.
//   open    Make a problem's `buffers` and load its `points`. Blobs that are not in `keep` are forgotten.
//   check   Launch `points` once each, and compare their outputs with `truth` or with each other's. The first that asks
//           for `other_data` has the buffers filled anew.
//   time    Take the samples that `graphs` lists, and check what each of them wrote.
//   trace   List the kernels behind `points`.
//   count   Read the `metrics` of `points`.
//   energy  Measure the energy of `point`.
//
// Two answers may stand for any other. {"error", "code"} is a request refused; {"fault"} is the worker's last word.
//
// `cubench-worker --replay FILE` takes its requests from a file, and has no supervisor. They are a `start` with the
// `device`, cubench's `version`, the number of `points` and whether outputs are `poisoned`; then for each point its new
// blobs and its `open`. It launches each point once.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

// The descriptors that a worker starts with.
enum { CHANNEL_FD = 3, MARK_FD = 4 };

// A replay raises and ignores this just before its launch, for a debugger to catch. cuda-gdb keeps SIGURG for itself.
#define REPLAY_SIGNAL SIGUSR2
#define REPLAY_SIGNAL_NAME "SIGUSR2"

// In `graphs`, a sample with nothing between its stamps.
enum { EMPTY_SAMPLE = -1 };

// Appends a value as JSON, or returns a new text of it. A large message is written in parts, and never built whole.
void message_append(GString *text, const json_t *value);
GString *message_text(const json_t *value);

// `bytes` may be NULL. Both return false if the other side has gone.
bool channel_send(int fd, const json_t *message, GBytes *bytes);
bool channel_send_text(int fd, const GString *message, GBytes *bytes);

// Adds a message to the contents of a file, from which channel_receive() can read it.
void channel_record(GString *file, const GString *message, GBytes *bytes);

// Returns an object, or NULL if the other side has gone or sent something else. Without `bytes`, none may come.
json_t *channel_receive(int fd, GBytes **bytes);

// A message's members. One that is absent, or of another type, is 0, NAN, NULL or false.
int64_t member_integer(const json_t *object, const char *name);
double member_real(const json_t *object, const char *name);
const char *member_text(const json_t *object, const char *name);
bool member_flag(const json_t *object, const char *name);

// A JSON string of any text, or null for NULL.
json_t *json_text(const char *text);

// Loops over the items of an array.
#define EACH_ITEM(item, array)                                                                                         \
    for (size_t item##_index = 0, item##_go = 1; item##_go && item##_index < json_array_size(array); item##_index++)   \
        for (json_t * (item) = (item##_go = 0, json_array_get(array, item##_index)); !item##_go; item##_go = 1)
