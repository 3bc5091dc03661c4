// A point's launches or its call, with their values.
#include "bench/suite/evaluation.h"

#include <inttypes.h>

static int64_t evaluate_size(Env *env, const Term *term, const char *what, int64_t least, GString *text)
{
    const Value value = env_whole(env, term, what, least);
    render_value(text, env, term, value);
    return value.state == VALUE_KNOWN ? value.integer : -1;
}

// dim3(256, 1) is described as 256, which is the same launch.
static void evaluate_sizes(Env *env, const Term *const terms[3], const char *what, int64_t sizes[3], GString *text)
{
    const gsize start = text->len;
    gsize end = start;
    int shown = 0;
    for (int i = 0; i < 3; i++) {
        sizes[i] = terms[i] ? evaluate_size(env, terms[i], what, 1, g_string_append(text, i > 0 ? ", " : "")) : 1;
        if (i == 0 || sizes[i] != 1) {
            end = text->len;
            shown = i + 1;
        }
    }
    g_string_truncate(text, end);
    if (shown > 1)
        g_string_append_c(g_string_insert(text, (gssize)start, "dim3("), ')');
}

static void describe_value(Env *env, const Term *term, const GArray *buffers, GString *text)
{
    const Value value = env_evaluate(env, term);
    render_value(text, env, term, value);
    if (value.state != VALUE_KNOWN)
        return;
    if (value.kind == VALUE_TYPE || value.kind == VALUE_WORD) {
        g_autofree char *word = value_text(value);
        env_fail(env, term->span.start, "an argument is a number or a buffer, not '%s'; give an enum by its number",
                 word);
    } else if (value.kind == VALUE_POINTER && value.buffer != NO_BUFFER) {
        const JobBuffer *buffer = &g_array_index(buffers, JobBuffer, value.buffer);
        if (value.integer < 0 || (buffer->count > 0 && value.integer > buffer->count))
            env_fail(env, term->span.start, "the offset %" PRId64 " is outside '%s', which has %" PRId64 " elements",
                     value.integer, buffer->name, buffer->count);
    }
}

static void describe_arguments(Env *env, const LaunchSyntax *syntax, const GArray *buffers, GString *text)
{
    g_string_append_c(text, '(');
    for (guint i = 0; i < syntax->arguments->len; i++) {
        const ArgumentSyntax *argument = &g_array_index(syntax->arguments, ArgumentSyntax, i);
        guint next = 0;
        g_string_append(text, i > 0 ? ", " : "");
        for (const char *c = argument->shape ? argument->shape : "$"; *c; c++) {
            if (*c == '$')
                describe_value(env, term_at(argument->values, next++), buffers, text);
            else
                g_string_append_c(text, *c);
        }
    }
    g_string_append_c(text, ')');
}

static void argument_clear(gpointer data)
{
    g_clear_pointer(&((Argument *)data)->fields, g_array_unref);
}

static Launch evaluate_launch(Env *env, const Line *line, const GArray *buffers, GString *text)
{
    const LaunchSyntax *syntax = line->launch;
    Launch launch = {.cooperative = syntax->cooperative,
                     .arguments = g_array_new(FALSE, TRUE, sizeof(Argument)),
                     .where = line->where};
    g_array_set_clear_func(launch.arguments, argument_clear);
    render_kernel(text, env, syntax);
    evaluate_sizes(env, syntax->grid, "the grid", launch.grid, g_string_append(text, "<<<"));
    evaluate_sizes(env, syntax->block, "the block", launch.block, g_string_append(text, ", "));
    if (syntax->shared) {
        const gsize before = text->len;
        launch.shared_bytes = evaluate_size(env, syntax->shared, "shared memory", 0, g_string_append(text, ", "));
        if (launch.shared_bytes == 0)
            g_string_truncate(text, before);
    }
    g_string_append(text, syntax->cooperative ? ", cooperative" : "");
    if (syntax->cluster[0])
        evaluate_sizes(env, syntax->cluster, "the cluster", launch.cluster, g_string_append(text, ", cluster = "));
    describe_arguments(env, syntax, buffers, g_string_append(text, ">>>"));
    return launch;
}

static bool is_built(const Build *build)
{
    return build && build->status == STATUS_BUILT;
}

void evaluate_slots(Env *env, const GArray *buffers, Program *program)
{
    for (guint i = 0; is_built(program->build) && !env->failed && i < program->build->slots->len; i++) {
        const char *slot = g_ptr_array_index(program->build->slots, i);
        const Name *name = scope_find_declared(env->scope, slot);
        const Value value = name ? env->values[name_index(env->scope, name)] : (Value){.kind = VALUE_WORD};
        if (value.kind == VALUE_WORD || value.kind == VALUE_TYPE || value.state == VALUE_FAULT)
            env_fail(env, env->scope->bench->section->at, "the stored code needs '%s', which the suite does not give",
                     slot);
        const Argument argument = env->failed ? (Argument){0} : bind_untyped(value, buffers);
        g_array_append_val(program->slots, argument);
    }
}

// Whether a term names a buffer that has a fill.
static bool names_data(const Scope *scope, const Term *term)
{
    for (guint i = 0; i < term->mentions->len; i++) {
        const Name *name = scope_find_declared(scope, mention_at(term, i)->name);
        if (name && name->kind == NAME_BUFFER && buffer_role(name) != ROLE_OUT &&
            (buffer_role(name) != ROLE_SCRATCH || name->line->buffer->fill != FILL_NONE))
            return true;
    }
    return false;
}

void evaluate_program(Env *env, const Work *work, const GArray *buffers, Program *program, GString *text)
{
    const Build *build = is_built(program->build) ? program->build : NULL;
    if (build && work->kind == RECIPE_LAUNCH && build->kernels->len != work->lines->len)
        env_fail(env, line_at(work->lines, 0)->at, "the stored code does not have the suite's kernels");
    program->on_host = work->kind == RECIPE_HOST;
    for (guint i = 0; i < work->lines->len; i++) {
        const Line *line = line_at(work->lines, i);
        g_string_append(text, i > 0 ? "; " : "");
        if (work->kind != RECIPE_LAUNCH) {
            render_term(text, env, term_at(line->terms, 0), RENDER_VALUES);
            program->setup_reads_data |= line->key == KEY_SETUP && names_data(env->scope, term_at(line->terms, 0));
            continue;
        }
        const Launch launch = evaluate_launch(env, line, buffers, text);
        g_array_append_val(program->launches, launch);
        if (build && !env->failed)
            bind_arguments(env, line, &g_array_index(build->kernels, Kernel, i), buffers, launch.arguments);
    }
    evaluate_slots(env, buffers, program);
}
