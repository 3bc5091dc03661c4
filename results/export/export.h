// A run's points for other tools. `samples` adds every raw sample.
#pragma once

#include "results/record.h"

#include <stdio.h>

typedef void Exporter(const Run *run, bool samples, FILE *out);

// The exporter for "json", "csv" or "md".
Exporter *exporter_find(const char *format, GError **error);

Exporter export_json, export_csv, export_markdown;
