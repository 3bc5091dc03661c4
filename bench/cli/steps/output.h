// The results file that a command writes.
#pragma once

#include "bench/cli/command.h"
#include "bench/cli/print/progress.h"
#include "results/store/store.h"

typedef struct {
    Monitor monitor; // Shows progress, and saves the run when that is due.
    Progress progress;
    Claim *claim;
    const char *path; // The claim's.
    const Run *run;
    gint64 claimed_us;
    gint64 due_us; // 0 until the run is fit to be saved.
    bool warned;   // That saving fails.
} Output;

// Claims the file's name, before any work. It is never a file that the command reads.
bool output_claim(Output *output, const Arguments *arguments, const Run *run, const char *suite_name, GError **error);

void output_release(Output *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Output, output_release)

// From now on the monitor saves every few seconds, counted from the claim, and an interruption waits for output_save().
void output_keep_saved(Output *output);

bool output_save(Output *output, GError **error);

// Prints the saved run's table, and its verdict if it has a baseline. Returns the exit code that they call for.
ExitCode output_show(const Output *output, const Arguments *arguments, GError **error);

// Writes the report beside the results. Without gnuplot it only says how to get one.
void output_report(const Output *output, bool force);
