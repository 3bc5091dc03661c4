#include "bench/measure/problem.h"

#include "bench/measure/describe.h"

#include <math.h>

static void rival_free(Rival *rival)
{
    g_clear_pointer(&rival->job, job_free);
    json_decref(rival->buffers);
    json_decref(rival->truth);
    json_decref(rival->classes);
    g_free(rival);
}

static Rival *add_rival(Problem *problem, Run *run, Point *point, Job *job)
{
    Rival *rival = g_new(Rival, 1);
    *rival = (Rival){.id = problem->rivals->len, .run = run, .point = point, .job = job};
    const double timeout_s = job ? job->stopping.timeout_s : 0;
    g_ptr_array_add(problem->rivals, rival);
    g_array_append_val(problem->timeouts_s, timeout_s);
    return rival;
}

Problem *problem_new(Station *station, const GPtrArray *points, Status waiting)
{
    Problem *problem = g_new(Problem, 1);
    *problem = (Problem){.station = station,
                         .waiting = waiting,
                         .rivals = g_ptr_array_new_with_free_func((GDestroyNotify)rival_free),
                         .timeouts_s = g_array_new(FALSE, FALSE, sizeof(double))};
    const Side side = station->measurement->side;
    for (guint i = 0; i < points->len; i++) {
        Point *point = g_ptr_array_index(points, i);
        if (point->status == waiting)
            add_rival(problem, side.run, point, job_new(side.suite, side.run, point, problem_device(problem)));
    }
    return problem;
}

void problem_free(Problem *problem)
{
    g_ptr_array_unref(problem->rivals);
    g_array_unref(problem->timeouts_s);
    g_clear_pointer(&problem->at_stake, g_ptr_array_unref);
    g_free(problem);
}

void problem_add_base(Problem *problem, Rival *partner, Job *job)
{
    Rival *base = add_rival(problem, problem->station->measurement->base.run, partner->point->comparison->base, job);
    base->is_base = true;
    base->partner = partner;
    partner->partner = base;
}

Run *problem_run(const Problem *problem)
{
    return problem->station->measurement->side.run;
}

Device *problem_device(const Problem *problem)
{
    return &g_array_index(problem_run(problem)->devices, Device, problem->station->device);
}

bool problem_has_in_play(const Problem *problem, const Rival *rival)
{
    // Beside an infeasible point a baseline still matters: the gate leaves out what is infeasible on both sides.
    return rival->job && rival->point->status == problem->waiting &&
           !(rival->is_base && point_failed(rival->partner->point));
}

GPtrArray *problem_in_play(const Problem *problem)
{
    GPtrArray *rivals = g_ptr_array_new();
    EACH_RIVAL (rival, problem->rivals)
        if (problem_has_in_play(problem, rival))
            g_ptr_array_add(rivals, rival);
    return rivals;
}

json_t *problem_ask(Problem *problem, const char *kind, json_t *members, GError **error)
{
    json_object_set_new(members, "request", json_string(kind));
    return worker_ask(problem->station->worker, members, problem->timeouts_s, error);
}

void rival_fail(Rival *rival, Status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    rival->point->status = status;
    rival->point->reason = run_text(rival->run, reason);
}

bool rival_take_failure(Rival *rival, const json_t *answer)
{
    const char *reason = member_text(answer, "reason");
    const int64_t status = member_integer(answer, "status");
    if (!json_is_object(answer))
        rival_fail(rival, STATUS_CRASHED, "the worker gave no answer for it");
    else if (reason)
        rival_fail(rival, (Status)CLAMP(status, STATUS_INFEASIBLE, STATUS_WRONG), "%s", reason);
    return reason || !json_is_object(answer);
}

// Code from PTX has only the driver's figures. Where the compiler has given them too, they are the same.
static void take_resources(Point *point, const json_t *answer)
{
    if (!json_object_get(answer, "registers"))
        return;
    point->occupancy = member_real(answer, "occupancy");
    point->resources.registers = member_real(answer, "registers");
    if (member_flag(answer, "from_ptx"))
        point->resources = (Resources){point->resources.registers, NAN, member_real(answer, "stack_bytes"),
                                       member_real(answer, "shared_bytes")};
}

static json_t *ask_to_open(Problem *problem, GError **error)
{
    g_autoptr(GHashTable) blobs = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) request = describe_opening(problem, blobs, error);
    Worker *worker = problem->station->worker;
    return request && worker_give_blobs(worker, blobs, error)
               ? worker_ask_text(worker, request, problem->timeouts_s, error)
               : NULL;
}

bool problem_open(Problem *problem, GError **error)
{
    g_autoptr(GPtrArray) rivals = problem_in_play(problem);
    EACH_RIVAL (rival, rivals)
        if (rival->job->work.build->host)
            worker_allow_streams(problem->station->worker);
    json_auto_t *answer = ask_to_open(problem, error);
    // What an earlier `setup` allocated and never freed must not make a later problem infeasible.
    if (member_flag(answer, "cramped") && worker_renew(problem->station->worker)) {
        json_decref(answer);
        answer = ask_to_open(problem, error);
    }
    if (!answer)
        return false;
    problem_device(problem)->tick_ns = member_real(answer, "tick_ns");
    EACH_RIVAL (rival, rivals) {
        const json_t *own = json_array_get(json_object_get(answer, "points"), rival->id);
        if (problem->waiting != STATUS_BUILT && member_text(own, "reason"))
            return fail_with(error, EXIT_FAILED, "%s", member_text(own, "reason"));
        if (problem->waiting == STATUS_BUILT && !rival_take_failure(rival, own))
            take_resources(rival->point, own);
    }
    return true;
}
