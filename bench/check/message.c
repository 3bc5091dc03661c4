#include "bench/check/message.h"

static json_t *describe_answer(const Answer *answer)
{
    json_t *projections = json_array();
    for (size_t i = 0; i < ANSWER_PROJECTIONS; i++)
        json_array_append_new(projections, json_real(answer->projections[i]));
    return json_pack("{sI so sf}", "hash", (json_int_t)answer->hash, "projections", projections, "slack",
                     answer->slack);
}

static json_t *describe_output(const Judged *judged, bool with_answer)
{
    if (!judged->expected)
        return json_object();
    json_t *answer = with_answer ? describe_answer(&judged->answer) : NULL;
    if (judged->output.stated)
        return json_pack("{sb so*}", "stated", true, "answer", answer);
    return json_pack("{sI sb so*}", "class", (json_int_t)judged->class, "zero", judged->zero, "answer", answer);
}

json_t *answer_of_check(Candidate *candidate, const GArray *outputs, const json_t *request, const json_t *point)
{
    g_autofree int64_t *classes = g_new(int64_t, outputs->len);
    bool all_stated = outputs->len;
    for (guint i = 0; i < outputs->len; i++) {
        const CheckedOutput *output = &g_array_index(outputs, CheckedOutput, i);
        const json_t *class = json_array_get(json_object_get(point, "classes"), i);
        classes[i] = class ? json_integer_value(class) : ANY_CLASS;
        all_stated &= output->stated || output->tolerance.any;
    }
    const JudgeOptions options = {classes, member_text(request, "source"), member_flag(request, "other_data")};
    g_autofree char *words = judge_launch(candidate, outputs, options);
    double most = NAN, mean = NAN;
    candidate_errors(candidate, &most, &mean);
    // A point can be wrong for other reasons than the size of its errors, which would then only mislead.
    bool excess = false;
    for (guint i = 0; i < outputs->len; i++)
        excess |= g_array_index(candidate->outputs, Judged, i).assessment.excess != EXCESS_NONE;
    json_t *answer = words && !excess
                         ? json_object()
                         : json_pack("{so* so*}", "error_max", json_real(most), "error_mean", json_real(mean));
    if (words) {
        json_object_set_new(answer, "status", json_integer(STATUS_WRONG));
        json_object_set_new(answer, "reason", json_text(words));
        json_object_set_new(answer, "stated", json_boolean(all_stated));
        return answer;
    }
    json_t *described = json_array();
    for (guint i = 0; i < outputs->len; i++)
        json_array_append_new(described,
                              describe_output(&g_array_index(candidate->outputs, Judged, i), !options.other_data));
    json_object_set_new(answer, "outputs", described);
    return answer;
}

Tolerance tolerance_from(const json_t *output)
{
    return (Tolerance){member_flag(output, "any"), member_flag(output, "stated"), member_real(output, "relative"),
                       member_real(output, "absolute")};
}

void tolerance_describe(Tolerance tolerance, json_t *output)
{
    json_object_update_new(output, json_pack("{sb sb sf sf}", "any", tolerance.any, "stated", tolerance.stated,
                                             "relative", tolerance.relative, "absolute", tolerance.absolute));
}
