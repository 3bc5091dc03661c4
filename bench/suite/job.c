// Evaluates a whole point, for the plan and for the GPU.
#include "bench/suite/evaluation.h"
#include "bench/suite/plan.h"

#include <math.h>

static void launch_clear(gpointer data)
{
    g_array_unref(((Launch *)data)->arguments);
}

static Program program_new(const Build *build)
{
    const Program program = {.build = build,
                             .launches = g_array_new(FALSE, TRUE, sizeof(Launch)),
                             .slots = g_array_new(FALSE, TRUE, sizeof(Argument))};
    g_array_set_clear_func(program.launches, launch_clear);
    return program;
}

void job_free(Job *job)
{
    if (!job)
        return;
    const Program *const programs[] = {&job->work, &job->formulas, &job->reference};
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        g_array_unref(programs[i]->launches);
        g_array_unref(programs[i]->slots);
    }
    g_array_unref(job->buffers);
    g_ptr_array_unref(job->metrics);
    g_string_chunk_free(job->texts);
    g_free(job);
}

static double quantity(const Scope *scope, KeyId key, double fallback)
{
    return scope->settings[key] ? scope->settings[key]->number : fallback;
}

static Job *job_start(const Scope *scope, const Point *point)
{
    const Line *samples = scope->settings[KEY_SAMPLES];
    const Line *metrics = scope->settings[KEY_METRICS];
    Job *job = g_new(Job, 1);
    *job = (Job){.buffers = g_array_sized_new(FALSE, TRUE, sizeof(JobBuffer), scope->buffers->len),
                 .work = program_new(point->build),
                 .formulas = program_new(point->formulas),
                 .reference = program_new(point->reference),
                 .stopping = {.precision = quantity(scope, KEY_PRECISION, 0.005),
                              .samples = samples ? (int64_t)samples->count : 0,
                              .max_time_s = quantity(scope, KEY_MAX_TIME, 2),
                              .timeout_s = quantity(scope, KEY_TIMEOUT, 10)},
                 .metrics = g_ptr_array_new(),
                 .texts = g_string_chunk_new(256)};
    for (guint i = 0; metrics && i < metrics->words->len; i++)
        g_ptr_array_add(job->metrics, g_string_chunk_insert(job->texts, word_at(metrics->words, i)->text));
    return job;
}

void evaluation_release(Evaluation *evaluation)
{
    g_clear_pointer(&evaluation->job, job_free);
    if (evaluation->launch) {
        g_string_free(g_steal_pointer(&evaluation->launch), TRUE);
        g_string_free(g_steal_pointer(&evaluation->data_key), TRUE);
    }
}

static double evaluate_amount(Env *env, KeyId key)
{
    const Line *line = env->scope->settings[key];
    if (!line)
        return NAN;
    const Value value = env_number(env, term_at(line->terms, 0), keys[key].name);
    if (value.state != VALUE_KNOWN)
        return NAN;
    if (value_real(value) < 0)
        env_fail(env, line->value.start, "%s cannot be negative", keys[key].name);
    return value_real(value);
}

static void find_largest_launch(Evaluation *evaluation)
{
    const GArray *launches = evaluation->job->work.launches;
    bool blocks_known = launches->len > 0;
    bool shared_known = launches->len > 0;
    double threads = 0;
    double shared = 0;
    for (guint i = 0; i < launches->len; i++) {
        const Launch *launch = &g_array_index(launches, Launch, i);
        blocks_known &= launch->block[0] > 0 && launch->block[1] > 0 && launch->block[2] > 0;
        shared_known &= launch->shared_bytes >= 0;
        threads = fmax(threads, (double)launch->block[0] * (double)launch->block[1] * (double)launch->block[2]);
        shared = fmax(shared, (double)launch->shared_bytes);
    }
    evaluation->threads = blocks_known ? threads : NAN;
    evaluation->dynamic_shared_bytes = shared_known ? shared : NAN;
}

static void evaluate_work(Evaluation *evaluation)
{
    Env *env = evaluation->env;
    g_autoptr(GString) others = g_string_new(NULL);
    env->described_pending = evaluate_buffers(evaluation, others);
    evaluate_program(env, &env->scope->work, evaluation->job->buffers, &evaluation->job->work, evaluation->launch);
    g_string_append(evaluation->launch, others->str);
    if (env->described_pending)
        render_pending_lets(evaluation->launch, env);
    if (env_is_warm(env))
        g_string_append(evaluation->launch, "; cache = warm");
    find_largest_launch(evaluation);
}

static void evaluate_reference(Evaluation *evaluation)
{
    g_auto(Env) spare = {0};
    Env *env = env_of_reference(evaluation->env, &spare);
    g_autoptr(GString) text = g_string_new(NULL);
    env->failed = evaluation->env->failed;
    if (env == &spare)
        env_check_compiled(env);
    evaluate_program(env, &evaluation->env->scope->reference, evaluation->job->buffers, &evaluation->job->reference,
                     text);
    evaluation->env->failed = env->failed;
}

static void check_variant(Env *env)
{
    if (!env->scope->settings[KEY_LTO] || !env_switch(env, KEY_LTO))
        return;
    const char *at = env->scope->settings[KEY_LTO]->at;
    if (env_switch(env, KEY_DEBUG))
        env_fail(env, at, "nvcc refuses 'lto' together with 'debug'; make them two variants");
    else if (!env->arch.real)
        env_fail(env, at, "'lto' makes machine code, and the arch asks for PTX alone; use %d", env->arch.cc);
}

bool evaluate_point(Evaluation *evaluation)
{
    Env *env = evaluation->env;
    evaluation->job = job_start(env->scope, env->point);
    evaluation->launch = g_string_new(NULL);
    evaluation->data_key = g_string_new(NULL);
    for (guint i = 0; i < env->scope->wheres->len; i++)
        env_number(env, term_at(line_at(env->scope->wheres, i)->terms, 0), "the condition");
    check_variant(env);
    env_check_compiled(env);
    evaluate_work(evaluation);
    evaluate_slots(env, evaluation->job->buffers, &evaluation->job->formulas);
    if (env->scope->reference.scope)
        evaluate_reference(evaluation);
    evaluation->bytes = evaluate_amount(env, KEY_BYTES);
    evaluation->flops = evaluate_amount(env, KEY_FLOPS);
    evaluation->items = evaluate_amount(env, KEY_ITEMS);
    return !env->failed;
}

void evaluation_record(const Evaluation *evaluation, Run *run, Point *point)
{
    point->launch = run_text(run, evaluation->launch->str);
    point->data_key = run_text(run, evaluation->data_key->str);
    point->threads = evaluation->threads;
    point->dynamic_shared_bytes = evaluation->dynamic_shared_bytes;
    point->bytes = evaluation->bytes;
    point->flops = evaluation->flops;
    point->items = evaluation->items;
    point->output_bytes = evaluation->output_bytes;
    point->warm = env_is_warm(evaluation->env);
    point->threshold = quantity(evaluation->env->scope, KEY_THRESHOLD, 0.02);
}

static Job *refuse(Run *run, Point *point, Status status, const char *reason)
{
    point->status = status;
    point->reason = run_text(run, reason);
    return NULL;
}

char *env_where_reason(Env *env, int index)
{
    const Line *where = line_at(env->scope->wheres, (guint)index);
    const Term *term = term_at(where->terms, 0);
    GString *reason = g_string_new(NULL);
    g_string_printf(reason, "%s: 'where = ", where->origin);
    g_autofree char *written = span_copy(term->span);
    g_string_append(g_string_append(reason, g_strdelimit(written, "\r\n", ' ')), "' fails on this GPU: ");
    render_term(reason, env, term, RENDER_VALUES);
    return g_string_free(reason, FALSE);
}

// The job keeps its own copies, so that it may outlive the suite.
static void copy_positions(Job *job, const Program *program)
{
    for (guint i = 0; i < program->launches->len; i++) {
        Launch *launch = &g_array_index(program->launches, Launch, i);
        launch->where = g_string_chunk_insert(job->texts, launch->where);
    }
}

Job *job_new(const SuiteFile *suite, Run *run, Point *point, const Device *device)
{
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(suite->document);
    g_auto(Env) env = {.suite = suite, .diagnostics = diagnostics};
    if (!env_load(&env, point, device))
        return refuse(run, point, STATUS_BUILD_FAILED, "the stored suite does not have this point");
    const int failing = env_failing_where(&env);
    if (failing >= 0) {
        g_autofree char *reason = env_where_reason(&env, failing);
        return refuse(run, point, STATUS_INFEASIBLE, reason);
    }
    g_auto(Evaluation) evaluation = {.env = &env, .run = run};
    if (!evaluate_point(&evaluation)) {
        const char *at = NULL;
        const char *message = diagnostics_first(diagnostics, &at);
        g_autoptr(Pool) pool = pool_new();
        g_autofree char *reason = g_strdup_printf("%s: %s", position_text(pool, suite->document, at), message);
        return refuse(run, point, STATUS_BUILD_FAILED, reason);
    }
    evaluation_record(&evaluation, run, point);
    copy_positions(evaluation.job, &evaluation.job->work);
    copy_positions(evaluation.job, &evaluation.job->reference);
    return g_steal_pointer(&evaluation.job);
}

bool plan_check_arguments(const SuiteFile *suite, Run *run, GError **error)
{
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(suite->document);
    g_auto(Env) env = {.suite = suite, .diagnostics = diagnostics};
    for (guint i = 0; i < run->points->len; i++) {
        g_auto(Evaluation) evaluation = {.env = &env, .run = run};
        if (env_load(&env, g_ptr_array_index(run->points, i), NULL) && evaluate_point(&evaluation)) {
            note_other_pointees(&evaluation.job->work, evaluation.job->buffers, run);
            note_other_pointees(&evaluation.job->reference, evaluation.job->buffers, run);
        }
    }
    return diagnostics_pass(diagnostics, error);
}
