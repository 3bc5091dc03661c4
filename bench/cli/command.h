// The commands, and the options that they take. Parsing, help and suggestions all come from these tables.
#pragma once

#include "bench/suite/plan.h"
#include "results/error.h"
#include "results/gate/gate.h"

typedef enum {
    OPTION_END,
    OPTION_OUTPUT,
    OPTION_FORCE,
    OPTION_ARCH,
    OPTION_BENCH,
    OPTION_VARIANT,
    OPTION_SET,
    OPTION_METRICS,
    OPTION_SANITIZE,
    OPTION_DEVICE,
    OPTION_RESUME,
    OPTION_SHARD,
    OPTION_JOBS,
    OPTION_NO_REPORT,
    OPTION_DRY_RUN,
    OPTION_QUIET,
    OPTION_VERBOSE,
    OPTION_FORMAT,
    OPTION_SAMPLES,
    OPTION_AGAINST,
    OPTION_MEASURE_ALL,
    OPTION_THRESHOLD,
    OPTION_ACCEPT,
    OPTION_GATE_METRIC,
    OPTION_JUNIT,
    OPTION_X,
    OPTION_Y,
    OPTION_SERIES,
    OPTION_CHART,
    OPTION_BUDGET,
    OPTION_SEED,
    OPTION_OBJECTIVE,
    OPTION_KEEP,
    OPTION_COMPILE_COMMANDS,
    OPTION_CMAKE_TARGET,
    OPTION_WRITE_COMMANDS,
    OPTION_CMAKE,
    OPTION_TOOL,
    OPTION_PRINT,
    OPTION_SASS,
    OPTION_COUNT,
} OptionId;

// A parsed command line. What was not given is NULL, false, 0 or NAN.
typedef struct {
    const char *command_line; // Quoted for a shell.
    GStrv files;              // Never NULL.
    char *output, *arch, *metrics, *format, *against, *junit, *x, *y, *series, *chart, *keep, *device, *resume;
    char *tool;
    GStrv passed_on; // What follows "--", for a command that `passes_on`.
    gboolean print, sass;
    Selection selection;
    char *shard;
    Project project;
    char *write_commands;
    gboolean cmake;
    GateOptions gate;
    char *budget, *objective;
    int jobs, seed;
    gboolean force, no_report, dry_run, quiet, verbose, samples, measure_all, sanitize;
} Arguments;

typedef struct {
    const char *name;
    const char *operands; // For the usage line: "[FILE.h5]".
    const char *summary;  // One line.
    guint least_files, most_files;
    bool passes_on;          // What follows "--" is for another program, and no operand.
    const OptionId *options; // Ends with OPTION_END.
    // Returns the exit code. If it sets `error`, main prints that and exits with the error's code.
    ExitCode (*execute)(const Arguments *arguments, GError **error);
    const char *details; // A paragraph for the command's help and the manual, without line breaks; or NULL.
    const char *example; // A command line, without the leading "cubench "; or NULL.
} Command;

// In the order of the help. Ends with NULL. A command NAME is `const Command NAME_command` in commands/NAME.c.
extern const Command *const commands[];

// Fails with a suggestion if there is none of that name.
const Command *command_find(const char *name, GError **error);
