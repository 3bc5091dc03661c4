// Runs of cubench against the scripted worker.
#pragma once

#include "tests/measure/script.h"
#include "tests/support/points.h"

// Makes cubench start the scripted worker, which logs to log.txt.
void use_scripted_worker(void);

// Writes suite.cfg with one bench, `b`. `lines` give `time`, `answer` and `mishap`, and whatever else.
void write_scene(const char *lines);

// Runs suite.cfg with these further arguments, expects that exit code, and loads what it stored in run.h5.
Run *play(int exit_code, const char *const *arguments);
#define PLAY(exit_code, ...) play(exit_code, (const char *const[]){__VA_ARGS__, NULL})

// The log's lines: an object for each start of the worker, and for each sample the index of its point in its problem.
json_t *read_log(void);
size_t log_length(void);

// Waits for a child to end, and returns what waitpid() says of it.
int status_of(GPid pid);
