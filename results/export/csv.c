// CSV, with a row for each point or for each sample.
#include "results/export/export.h"

#include "results/escape.h"
#include "results/export/fields.h"
#include "results/export/names.h"

#include <math.h>

typedef struct {
    GString *line; // Each field with a comma after it.
    GPtrArray *params, *metrics;
    FILE *out;
} Sheet;

static void put(const Sheet *sheet, Field field)
{
    if (field.kind != FIELD_TEXT) {
        append_value(sheet->line, &field);
    } else if (field.text) {
        g_autofree char *escaped = escape_csv(field.text);
        g_string_append(sheet->line, escaped);
    }
    g_string_append_c(sheet->line, ',');
}

// Prints the line, and keeps its first `kept` bytes for the next.
static void end_line(const Sheet *sheet, size_t kept)
{
    fwrite(sheet->line->str, 1, sheet->line->len - 1, sheet->out);
    fputs("\r\n", sheet->out);
    g_string_truncate(sheet->line, kept);
}

// The prefix keeps a parameter named `samples` apart from the field.
static void put_headings(const Sheet *sheet, const char *prefix, const GPtrArray *names)
{
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *heading = g_strconcat(prefix, g_ptr_array_index(names, i), NULL);
        put(sheet, TEXT_FIELD(NULL, heading));
    }
}

static void put_field_names(const Sheet *sheet, const PointFields *fields, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        put(sheet, TEXT_FIELD(NULL, fields->at[i].name));
}

static void put_fields(const Sheet *sheet, const PointFields *fields, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        put(sheet, fields->at[i]);
}

static void put_header(const Sheet *sheet, bool samples)
{
    g_autoptr(Run) blank = run_new();
    const PointFields fields = point_fields(blank, run_add_point(blank));
    put_field_names(sheet, &fields, 0, NAMING_FIELDS);
    put_headings(sheet, "params.", sheet->params);
    if (samples) {
        g_string_append(sheet->line, "status,round,time_us,");
    } else {
        put_field_names(sheet, &fields, NAMING_FIELDS, FIELDS_BEFORE_METRICS);
        put_headings(sheet, "metrics.", sheet->metrics);
        put_field_names(sheet, &fields, FIELDS_BEFORE_METRICS, POINT_FIELDS);
    }
    end_line(sheet, 0);
}

static void put_names(const Sheet *sheet, const Point *point, const PointFields *fields)
{
    put_fields(sheet, fields, 0, NAMING_FIELDS);
    for (guint i = 0; i < sheet->params->len; i++) {
        const Param *param = point_param(point, g_ptr_array_index(sheet->params, i));
        put(sheet, TEXT_FIELD(NULL, param ? param->text : NULL));
    }
}

static void put_figures(const Sheet *sheet, const Point *point, const PointFields *fields)
{
    put_fields(sheet, fields, NAMING_FIELDS, FIELDS_BEFORE_METRICS);
    for (guint i = 0; i < sheet->metrics->len; i++) {
        const Metric *metric = point_metric(point, g_ptr_array_index(sheet->metrics, i));
        put(sheet, NUMBER_FIELD(NULL, metric ? metric->value : NAN));
    }
    put_fields(sheet, fields, FIELDS_BEFORE_METRICS, POINT_FIELDS);
    end_line(sheet, 0);
}

static void put_samples(const Sheet *sheet, const Point *point)
{
    put(sheet, TEXT_FIELD(NULL, status_names[point->status]));
    const size_t shared_length = sheet->line->len;
    for (guint i = 0; i < point->samples->len; i++) {
        const Sample *sample = &g_array_index(point->samples, Sample, i);
        put(sheet, NUMBER_FIELD(NULL, sample->round));
        put(sheet, NUMBER_FIELD(NULL, sample->time_ns / 1000));
        end_line(sheet, shared_length);
    }
    g_string_truncate(sheet->line, 0);
}

void export_csv(const Run *run, bool samples, FILE *out)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_autoptr(GPtrArray) params = param_names(run->points, true);
    g_autoptr(GPtrArray) metrics = metric_names(run->points);
    const Sheet sheet = {line, params, metrics, out};
    put_header(&sheet, samples);
    for (guint i = 0; i < run->points->len && !ferror(out); i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        const PointFields fields = point_fields(run, point);
        put_names(&sheet, point, &fields);
        if (samples)
            put_samples(&sheet, point);
        else
            put_figures(&sheet, point, &fields);
    }
}
