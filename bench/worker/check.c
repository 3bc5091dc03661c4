#include "bench/worker/check.h"

#include "bench/check/damage.h"
#include "bench/check/message.h"
#include "bench/worker/data.h"
#include "bench/worker/sample.h"
#include "bench/worker/truth.h"

static bool has_random_input(const Program *program)
{
    EACH_BUFFER (buffer, program->buffers)
        if (buffer_is_random(buffer) && buffer->role != ROLE_SCRATCH)
            return true;
    return false;
}

static void mend_all(const Program *program)
{
    EACH_BUFFER (buffer, program->buffers)
        buffer_mend(buffer);
}

// Launches a rival on altered data, unchecked. Whatever it leaves in its module is then of no use to the next launch.
static bool launch_on_altered_data(const Problem *problem, Rival *rival, GError **error)
{
    if (rival->candidate.source.fragile)
        return true;
    data_alter(problem, rival->program->buffers, !rival->program->call);
    program_poison(rival->program);
    problem->gpu->perturbed = true;
    const bool done = program_run(problem->gpu, rival->program, ACTIVITY_KERNEL, rival->id, error);
    problem->gpu->perturbed = false;
    mend_all(rival->program);
    return done;
}

static bool try_call(const Problem *problem, Rival *rival, bool altered, bool *capturable, GError **error)
{
    Gpu *gpu = problem->gpu;
    program_restore(gpu, rival->program);
    if (altered)
        data_alter(problem, rival->program->buffers, false);
    gpu->perturbed = altered;
    const bool done = sample_try_call(gpu, rival, capturable, error);
    gpu->perturbed = false;
    if (altered)
        mend_all(rival->program);
    return done;
}

// A point that hands on what an earlier launch left fails on other data. That is not enough if there is no other data,
// if its `setup` starts afresh for it, or if a rival with the same variables goes first.
static bool prepare_first_launch(const Problem *problem, Rival *rival, bool *capturable, GError **error)
{
    const Program *program = rival->program;
    Rival *predecessor = g_hash_table_lookup(problem->passed, program->module);
    const bool altered = program->module->stateful && !rival->candidate.source.fragile &&
                         (problem->other_data || !has_random_input(program));
    rival->launched = true;
    if (program->call ? !try_call(problem, rival, altered, capturable, error)
                      : altered && !predecessor && !launch_on_altered_data(problem, rival, error))
        return false;
    return !program->module->stateful || !predecessor || predecessor == rival || predecessor->setup_outdated ||
           launch_on_altered_data(problem, predecessor, error);
}

static bool set_up_again(Rival *rival, GError **error)
{
    rival->setup_outdated = rival->launched = false;
    program_restore(rival->gpu, rival->program);
    return program_set_up_again(rival->gpu, rival->program, rival->id, error);
}

static json_t *check_point(Problem *problem, const GArray *outputs, const json_t *request, const json_t *point,
                           GError **error)
{
    Processor *processor = &problem->gpu->processor;
    Rival *rival = problem_rival(problem, json_object_get(point, "id"));
    bool capturable = !member_flag(point, "in_stream") && !problem->other_data;
    int64_t span_ns = 0;
    if ((rival->setup_outdated && !set_up_again(rival, error)) ||
        (!rival->launched && !prepare_first_launch(problem, rival, &capturable, error)) ||
        !sample_for_check(problem->gpu, rival, member_flag(request, "held"), &span_ns, error))
        return NULL;
    // The judging may mend the buffers, so this comes first.
    g_autofree char *damage = damage_find(processor, rival->program->buffers);
    json_auto_t *answer = damage ? json_pack("{si so}", "status", STATUS_WRONG, "reason", json_text(damage))
                                 : answer_of_check(&rival->candidate, outputs, request, point);
    if (!processor_ok(processor, error))
        return NULL;
    if (!member_text(answer, "reason"))
        g_hash_table_insert(problem->passed, (Module *)rival->program->module, rival);
    json_object_set_new(answer, "capturable", json_boolean(capturable));
    json_object_set_new(answer, "span_ns", json_integer(span_ns));
    return json_incref(answer);
}

json_t *check_points(Problem *problem, const json_t *request, GError **error)
{
    const bool has_data = !member_flag(request, "other_data") || problem->other_data || data_change(problem, error);
    const GArray *outputs = has_data ? truth_outputs(problem, json_object_get(request, "truth"), error) : NULL;
    json_auto_t *failure = outputs ? NULL : point_failure(error);
    if ((!outputs && !failure) || !gpu_wait(problem->gpu, error))
        return NULL;
    json_auto_t *answers = json_array();
    EACH_ITEM (point, json_object_get(request, "points")) {
        json_t *answer = outputs ? check_point(problem, outputs, request, point, error) : json_incref(failure);
        if (json_array_append_new(answers, answer ? answer : point_failure(error)) != 0)
            return NULL;
    }
    return gpu_wait(problem->gpu, error) ? json_pack("{sO}", "points", answers) : NULL;
}
