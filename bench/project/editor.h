// A compilation database for each variant, as FOLDER/VARIANT/compile_commands.json.
#pragma once

#include "bench/suite/suite.h"

// Refuses, before any work, to replace a database that something else wrote.
bool editor_databases_check(const Run *run, const char *folder, GError **error);

// Each source has the flags of its first point in the variant. The run is compiled, and was planned from the suite.
bool editor_databases_write(const SuiteFile *suite, const Run *run, const char *folder, GError **error);
