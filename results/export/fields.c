#include "results/export/fields.h"

#include "results/summary.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

PointFields point_fields(const Run *run, const Point *point)
{
    const bool timed = point_has_time(point);
    const Estimate time_ns = timed ? point->time_ns : (Estimate){NAN, NAN, NAN};
    const Throughput rate = summary_throughput(run, point);
    const Comparison *comparison = point->comparison;
    const Field fields[] = {
        TEXT_FIELD("bench", point->bench),
        TEXT_FIELD("variant", point->variant),
        TEXT_FIELD("status", status_names[point->status]),
        TEXT_FIELD("reason", point->reason),
        NUMBER_FIELD("time_us", time_ns.value / 1000),
        NUMBER_FIELD("ci_low_us", time_ns.low / 1000),
        NUMBER_FIELD("ci_high_us", time_ns.high / 1000),
        NUMBER_FIELD("samples", point->samples->len ? (double)point->samples->len : NAN),
        TEXT_FIELD("checked", timed || point->checked != CHECKED_NONE ? checked_names[point->checked] : NULL),
        TEXT_FIELD("timed", point->timed != TIMED_NONE ? timed_names[point->timed] : NULL),
        TEXT_FIELD("cache", point->warm ? "warm" : "cold"),
        TEXT_FIELD("disturbance", point->disturbance),
        NUMBER_FIELD("device", point_device(run, point) ? (double)point->device : NAN),
        NUMBER_FIELD("bytes_per_s", rate.bytes),
        NUMBER_FIELD("flops_per_s", rate.flops),
        NUMBER_FIELD("items_per_s", rate.items),
        NUMBER_FIELD("peak_bytes_share", rate.bytes_share),
        NUMBER_FIELD("peak_flops_share", rate.flops_share),
        NUMBER_FIELD("registers", point->resources.registers),
        NUMBER_FIELD("spill_bytes", point->resources.spill_bytes),
        NUMBER_FIELD("stack_bytes", point->resources.stack_bytes),
        NUMBER_FIELD("shared_bytes", point->resources.shared_bytes),
        NUMBER_FIELD("dynamic_shared_bytes", point->dynamic_shared_bytes),
        NUMBER_FIELD("threads", point->threads),
        NUMBER_FIELD("occupancy", point->occupancy),
        TEXT_FIELD("arch", point->arch),
        TEXT_FIELD("code_hash", point->build ? point->build->code_hash : NULL),
        TEXT_FIELD("verdict", comparison ? verdict_names[comparison->verdict] : NULL),
        BOOL_FIELD("accepted", comparison ? (double)comparison->accepted : NAN),
        NUMBER_FIELD("base_time_us", comparison ? comparison->base_time_ns / 1000 : NAN),
        NUMBER_FIELD("ratio", comparison ? comparison->ratio.value : NAN),
        NUMBER_FIELD("error_max", point->error_max),
        NUMBER_FIELD("error_mean", point->error_mean),
    };
    G_STATIC_ASSERT(G_N_ELEMENTS(fields) == POINT_FIELDS);
    PointFields all;
    memcpy(all.at, fields, sizeof fields);
    return all;
}

static void append_number(GString *text, double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (number == trunc(number) && fabs(number) < 0x1p63)
        g_snprintf(digits, sizeof digits, "%" PRId64, (int64_t)number);
    else
        g_ascii_formatd(digits, sizeof digits, "%.15g", number);
    g_string_append(text, digits);
}

bool append_value(GString *text, const Field *field)
{
    if (!isfinite(field->number))
        return false;
    if (field->kind == FIELD_BOOL)
        g_string_append(text, field->number != 0 ? "true" : "false");
    else
        append_number(text, field->number);
    return true;
}
