#include "bench/tune/winners.h"
#include "results/json.h"

#include <jansson.h>
#include <math.h>

static json_t *params_of(const Point *point)
{
    json_t *params = json_object();
    for (guint i = 0; i < point->params->len; i++) {
        const Param *param = &g_array_index(point->params, Param, i);
        json_t *number = isfinite(param->number) ? json_loads(param->text, JSON_DECODE_ANY, NULL) : NULL;
        json_object_set_new(params, param->name, number ? number : json_string(param->text));
    }
    return params;
}

static json_t *point_of(const Objective *objective, const Point *point)
{
    json_t *flags = json_array();
    for (guint i = 0; i < point->build->flags->len; i++)
        json_array_append_new(flags, json_string(g_array_index(point->build->flags, Flag, i).text));
    const Estimate time = point->time_ns;
    return json_pack("{ss ss so so so so so so}", "bench", point->bench, "variant", point->variant, "params",
                     params_of(point), "flags", flags, "time_us", number_or_null(time.value / 1000), "ci_low_us",
                     number_or_null(time.low / 1000), "ci_high_us", number_or_null(time.high / 1000), "metric",
                     number_or_null(objective->metric ? objective_value(objective, point) : NAN));
}

static json_t *ranking_of(const Objective *objective, const Ranking *ranking)
{
    const Point *winner = ranking_winner(ranking);
    json_t *tied = json_array();
    for (guint i = 0; i < ranking->ranked->len; i++)
        if (ranking_is_tied(ranking, objective, g_ptr_array_index(ranking->ranked, i)))
            json_array_append_new(tied, point_of(objective, g_ptr_array_index(ranking->ranked, i)));
    json_t *sanitized = json_array();
    for (Sanitizer check = 0; check < SANITIZER_COUNT; check++)
        if (ranking->sanitized & 1U << check)
            json_array_append_new(sanitized, json_string(sanitizer_names[check].word));
    return json_pack("{ss sI sb sb so so? so}", "problem", ranking->problem, "tried", (json_int_t)ranking->tried,
                     "complete", ranking->complete, "confirmed", ranking->confirmed, "sanitized", sanitized, "winner",
                     winner ? point_of(objective, winner) : NULL, "tied", tied);
}

void winners_print_json(const Winners *winners, FILE *out)
{
    const Objective *objective = winners->objective;
    const GArray *devices = winners->run->devices;
    json_t *problems = json_array();
    for (guint i = 0; i < winners->rankings->len; i++)
        json_array_append_new(problems, ranking_of(objective, &g_array_index(winners->rankings, Ranking, i)));
    json_auto_t *all = json_pack(
        "{ss? ss ss so}", "device", devices->len ? g_array_index(devices, Device, 0).name : NULL, "objective",
        objective_name(objective), "better", objective->higher_is_better ? "higher" : "lower", "problems", problems);
    json_dumpf(all, out, JSON_INDENT(2));
    fputc('\n', out);
}
