// A suite, read and checked. Errors are EXIT_BAD_INPUT, and hold all of the file's, each as `file:line:column`.
#pragma once

#include "results/record.h"

enum { MOST_POINTS = 100000 }; // In a run.

typedef struct SuiteFile SuiteFile;

// Reads the text alone and opens no other file, so that a stored suite can be replayed anywhere. `path` names it in
// messages, and its folder is where the suite's paths start.
SuiteFile *suite_file_parse(const char *path, const char *text, size_t length, GError **error);

// The build that a suite takes its flags from. Each may be NULL.
typedef struct {
    char *commands; // --compile-commands, which replaces the `compile_commands` of [suite].
    char *target;   // --cmake-target: "NAME", or "NAME:CONFIGURATION".
    // If the suite lies in a copy of another commit, the real paths of that and of the checkout that was built.
    const char *copy, *checkout;
} Project;

// Reads a file and its compilation databases, and also checks that the sources and data that it names exist.
SuiteFile *suite_file_load(const char *path, const Project *project, GError **error);

void suite_file_free(SuiteFile *suite);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SuiteFile, suite_file_free)

// Its `name`, or the file's without the extension.
const char *suite_file_name(const SuiteFile *suite);

// Whether some variant is compiled for the GPU at hand, given the value of --arch or NULL.
bool suite_file_needs_native(const SuiteFile *suite, const char *arch);

// The same, or whether the GPU at hand, if there is one, chooses among a project's architectures.
bool suite_file_wants_native(const SuiteFile *suite, const char *arch);

// Whether a word means something in a suite, so that nothing may take it as a name.
bool suite_reserves(const char *name);

// Whether some bench times a `call`.
bool suite_file_has_calls(const SuiteFile *suite);
