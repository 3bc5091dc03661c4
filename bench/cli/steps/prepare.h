// From a suite to a compiled run: the steps that the commands which take a suite share.
#pragma once

#include "bench/cli/command.h"
#include "bench/measure/measure.h"
#include "bench/monitor.h"

// The suite that a command was given, or suite.cfg.
const char *suite_operand(const Arguments *arguments);

// Reads that suite, and tells what to do with a source or a results file in its place.
SuiteFile *prepare_suite(const Arguments *arguments, GError **error);

// Whether each word of the suite's `metrics` keys could name some.
bool prepare_check_metrics(const SuiteFile *suite, GError **error);

// The words of --metrics, or NULL. The caller frees them, even if one is refused.
bool prepare_metric_words(const Arguments *arguments, GStrv *words, GError **error);

// Starts the workers, which make their contexts and prepare the measurement's counters while nvcc runs.
Crew *prepare_crew(const Arguments *arguments, const Measurement *measurement, GError **error);

// Expands the suite for the compute capability of `*crew`'s GPUs if it needs one, starting a crew if that is NULL.
// The suite's own errors come before the lack of a GPU. `*native_cc` stays 0 if no GPU was asked.
bool prepare_plan(const SuiteFile *suite, const Arguments *arguments, Crew **crew, Run *run, int64_t *native_cc,
                  GError **error);

// Compiles the points and checks their launches against the kernels' signatures.
bool prepare_code(const SuiteFile *suite, const Arguments *arguments, int64_t native_cc, Monitor *monitor, Run *run,
                  GError **error);

// Records when and how the run was made.
void prepare_provenance(const Arguments *arguments, Run *run);

// What --dry-run prints.
void prepare_print_points(const Run *run);
