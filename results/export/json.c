// JSON, a point to a line. Jansson quotes the strings; its trees would take most of the time of a large export.
#include "results/export/export.h"

#include "results/export/fields.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

typedef struct {
    GString *text;
    GHashTable *quoted; // By address, so only for strings that outlive the writer.
} Writer;

static void put_string(const Writer *writer, const char *string)
{
    char *quoted = g_hash_table_lookup(writer->quoted, string);
    if (!quoted) {
        json_auto_t *value = string ? json_string(string) : json_null();
        quoted = json_dumps(value, JSON_ENCODE_ANY);
        g_hash_table_insert(writer->quoted, (char *)string, quoted);
    }
    g_string_append(writer->text, quoted);
}

// Starts a member of an object, or an element of an array if `name` is NULL.
static void put_name(const Writer *writer, const char *name)
{
    if (writer->text->len && !strchr("{[", writer->text->str[writer->text->len - 1]))
        g_string_append(writer->text, ", ");
    if (name) {
        put_string(writer, name);
        g_string_append(writer->text, ": ");
    }
}

static void begin(const Writer *writer, const char *name, char bracket)
{
    put_name(writer, name);
    g_string_append_c(writer->text, bracket);
}

static void end(const Writer *writer, char bracket)
{
    g_string_append_c(writer->text, bracket);
}

static void put(const Writer *writer, Field field)
{
    put_name(writer, field.name);
    if (field.kind == FIELD_TEXT)
        put_string(writer, field.text);
    else if (!append_value(writer->text, &field))
        g_string_append(writer->text, "null");
}

static void put_device(const Writer *writer, const Device *device)
{
    begin(writer, NULL, '{');
    put(writer, TEXT_FIELD("name", device->name));
    put(writer, TEXT_FIELD("uuid", device->uuid));
    put(writer, TEXT_FIELD("pci_bus_id", device->pci_bus_id));
    put(writer, TEXT_FIELD("driver", device->driver));
    put(writer, TEXT_FIELD("cuda", device->cuda));
    put(writer, TEXT_FIELD("cupti", device->cupti));
    put(writer, NUMBER_FIELD("cc", device->cc));
    put(writer, NUMBER_FIELD("sm_count", device->sm_count));
    put(writer, NUMBER_FIELD("l2_bytes", device->l2_bytes));
    put(writer, NUMBER_FIELD("memory_bytes", device->memory_bytes));
    put(writer, NUMBER_FIELD("sm_clock_hz", device->sm_clock_hz));
    put(writer, NUMBER_FIELD("memory_clock_hz", device->memory_clock_hz));
    put(writer, NUMBER_FIELD("peak_bytes_per_s", device->peak_bytes));
    put(writer, NUMBER_FIELD("peak_fp32_flops_per_s", device->peak_fp32_flops));
    put(writer, NUMBER_FIELD("peak_fp64_flops_per_s", device->peak_fp64_flops));
    end(writer, '}');
}

static void put_compilers(const Writer *writer, const Run *run)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    begin(writer, "compilers", '[');
    for (guint i = 0; i < run->builds->len; i++) {
        const Build *build = g_ptr_array_index(run->builds, i);
        if (build->compiler && g_hash_table_add(seen, (char *)build->compiler))
            put(writer, TEXT_FIELD(NULL, build->compiler));
    }
    end(writer, ']');
}

static void put_metric_units(const Writer *writer, const Run *run)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    begin(writer, "metric_units", '{');
    for (guint i = 0; i < run->points->len; i++) {
        const GArray *metrics = ((const Point *)g_ptr_array_index(run->points, i))->metrics;
        for (guint j = 0; j < metrics->len; j++) {
            const Metric *metric = &g_array_index(metrics, Metric, j);
            if (g_hash_table_add(seen, (char *)metric->name))
                put(writer, TEXT_FIELD(metric->name, metric->unit));
        }
    }
    end(writer, '}');
}

static void put_run(const Writer *writer, const Run *run)
{
    begin(writer, "run", '{');
    put(writer, TEXT_FIELD("name", run->name));
    put(writer, TEXT_FIELD("suite_path", run->suite_path));
    put_name(writer, "seed");
    g_string_append_printf(writer->text, run->seed > INT64_MAX ? "\"%" PRIu64 "\"" : "%" PRIu64, run->seed);
    put(writer, TEXT_FIELD("version", run->version));
    put(writer, TEXT_FIELD("started", run->started));
    put(writer, TEXT_FIELD("command", run->command));
    put(writer, TEXT_FIELD("git_commit", run->git_commit));
    put(writer, BOOL_FIELD("git_dirty", run->git_commit ? (double)run->git_dirty : NAN));
    put(writer, TEXT_FIELD("baseline", run->baseline));
    put_compilers(writer, run);
    begin(writer, "devices", '[');
    for (guint i = 0; i < run->devices->len; i++)
        put_device(writer, &g_array_index(run->devices, Device, i));
    end(writer, ']');
    put_metric_units(writer, run);
    begin(writer, "notes", '[');
    for (guint i = 0; i < run->notes->len; i++)
        put(writer, TEXT_FIELD(NULL, g_ptr_array_index(run->notes, i)));
    end(writer, ']');
    end(writer, '}');
}

static void put_params(const Writer *writer, const GArray *params)
{
    begin(writer, "params", '{');
    for (guint i = 0; i < params->len; i++) {
        const Param *param = &g_array_index(params, Param, i);
        gint64 whole = 0;
        // A double does not hold every 64-bit integer.
        if (fabs(param->number) >= 0x1p53 &&
            g_ascii_string_to_signed(param->text, 10, G_MININT64, G_MAXINT64, &whole, NULL)) {
            put_name(writer, param->name);
            g_string_append_printf(writer->text, "%" PRId64, whole);
        } else {
            put(writer, isfinite(param->number) ? NUMBER_FIELD(param->name, param->number)
                                                : TEXT_FIELD(param->name, param->text));
        }
    }
    end(writer, '}');
}

static void put_metrics(const Writer *writer, const GArray *metrics)
{
    begin(writer, "metrics", '{');
    for (guint i = 0; i < metrics->len; i++)
        put(writer, NUMBER_FIELD(g_array_index(metrics, Metric, i).name, g_array_index(metrics, Metric, i).value));
    end(writer, '}');
}

static void put_steps(const Writer *writer, const GArray *steps)
{
    begin(writer, "steps", '[');
    for (guint i = 0; i < steps->len; i++) {
        const Step *step = &g_array_index(steps, Step, i);
        begin(writer, NULL, '{');
        put(writer, TEXT_FIELD("kernel", step->kernel));
        put(writer, NUMBER_FIELD("time_us", step->time_ns / 1000));
        put(writer, NUMBER_FIELD("share", step->share));
        end(writer, '}');
    }
    end(writer, ']');
}

static void put_samples(const Writer *writer, const GArray *samples)
{
    begin(writer, "samples_us", '[');
    for (guint i = 0; i < samples->len; i++)
        put(writer, NUMBER_FIELD(NULL, g_array_index(samples, Sample, i).time_ns / 1000));
    end(writer, ']');
    begin(writer, "sample_rounds", '[');
    for (guint i = 0; i < samples->len; i++)
        put(writer, NUMBER_FIELD(NULL, g_array_index(samples, Sample, i).round));
    end(writer, ']');
}

static void put_point(const Writer *writer, const Run *run, const Point *point, bool samples)
{
    const PointFields fields = point_fields(run, point);
    begin(writer, NULL, '{');
    for (size_t i = 0; i < POINT_FIELDS; i++) {
        if (i == NAMING_FIELDS)
            put_params(writer, point->params);
        put(writer, fields.at[i]);
    }
    put_metrics(writer, point->metrics);
    put_steps(writer, point->steps);
    if (samples)
        put_samples(writer, point->samples);
    end(writer, '}');
}

void export_json(const Run *run, bool samples, FILE *out)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GHashTable) quoted = g_hash_table_new_full(NULL, NULL, NULL, free);
    const Writer writer = {text, quoted};
    put_run(&writer, run);
    fprintf(out, "{%s,\n \"points\": [", text->str);
    for (guint i = 0; i < run->points->len && !ferror(out); i++) {
        g_string_truncate(text, 0);
        put_point(&writer, run, g_ptr_array_index(run->points, i), samples);
        fprintf(out, "%s\n  %s", i ? "," : "", text->str);
    }
    fputs("]}\n", out);
}
