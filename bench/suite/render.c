// Terms as text again, with a point's values.
#include "bench/suite/env.h"

#include <inttypes.h>

static bool is_negative(Value value)
{
    return value_is_number(value) && value_real(value) < 0;
}

void render_operand(GString *out, Value value)
{
    g_string_append(out, is_negative(value) ? "(" : "");
    value_append_cpp(out, value);
    g_string_append(out, is_negative(value) ? ")" : "");
}

static void render_name(GString *out, Env *env, const Name *name, Rendering rendering)
{
    Value value = env->values[name_index(env->scope, name)];
    const bool known = value.state == VALUE_KNOWN && name->kind != NAME_BUFFER;
    if (rendering == RENDER_CODE) {
        g_string_append(out, known && value.kind == VALUE_WORD ? value.word : name->slot);
    } else if (known) {
        if (rendering == RENDER_KEY && value.kind == VALUE_TYPE)
            value.type = type_of(value.type->scalar, value.type->lanes);
        render_operand(out, value);
    } else {
        env->described_pending |= value.state == VALUE_PENDING;
        g_string_append(out, name->text);
    }
}

static void render_token(GString *out, Token token, Rendering rendering)
{
    Value number = {0};
    const Reader quiet = {NULL, NULL};
    if (token.kind == TOKEN_NUMBER && token.span.end[-1] == 'i' && value_read_number(&quiet, token.span, &number)) {
        value_append_cpp(out, number);
        g_string_append(out, rendering == RENDER_CODE && number.kind == VALUE_INTEGER ? "LL" : "");
    } else if (span_is(token.span, "bfloat16") || span_is(token.span, "bfloat162")) {
        g_string_append_printf(out, "__nv_%.*s", SPAN_FORMAT(token.span));
    } else {
        g_string_append_len(out, token.span.start, token.span.end - token.span.start);
    }
}

void render_term(GString *out, Env *env, const Term *term, Rendering rendering)
{
    Span rest = term->span;
    guint next = 0;
    Token before = {TOKEN_END, {rest.start, rest.start}};
    for (Token token = token_next(&rest); token.kind != TOKEN_END; token = token_next(&rest)) {
        const bool words = before.kind != TOKEN_MARK && token.kind != TOKEN_MARK;
        if (token.span.start > before.span.end && (words || rendering != RENDER_KEY))
            g_string_append_c(out, ' ');
        const Mention *mention = next < term->mentions->len ? mention_at(term, next) : NULL;
        const bool mentions = mention && mention->span.start == token.span.start;
        const Name *name = mentions ? scope_find_declared(env->scope, mention->name) : NULL;
        next += mentions;
        if (name) {
            render_name(out, env, name, rendering);
            token.span.end = rest.start = mention->span.end;
        } else {
            render_token(out, token, rendering);
        }
        before = token;
    }
}

void render_value(GString *out, Env *env, const Term *term, Value value)
{
    value.single = false;
    if (value.state != VALUE_KNOWN) {
        render_term(out, env, term, RENDER_VALUES);
    } else if (value.kind == VALUE_POINTER && value.buffer != NO_BUFFER) {
        g_string_append(out, buffer_at(env->scope, (guint)value.buffer)->text);
        if (value.integer != 0)
            g_string_append_printf(out, " + %" PRId64, value.integer);
    } else {
        value_append_cpp(out, value);
    }
}

void render_snippet(GString *out, Env *env, const Term *term)
{
    const Value value =
        term_is_expression(env->scope, term) ? env_evaluate(env, term) : (Value){.state = VALUE_PENDING};
    if (value.state == VALUE_KNOWN)
        render_operand(out, value);
    else
        render_term(out, env, term, RENDER_VALUES);
}

void render_kernel(GString *out, Env *env, const LaunchSyntax *launch)
{
    g_string_append(out, launch->kernel);
    if (!launch->templates)
        return;
    g_string_append_c(out, '<');
    for (guint i = 0; i < launch->templates->len; i++) {
        const Term *term = term_at(launch->templates, i);
        g_string_append(out, i > 0 ? ", " : "");
        // log2(block) is a double, which no template takes.
        const Value value = term_is_expression(env->scope, term) ? env_evaluate(env, term) : value_bool(false);
        int64_t whole = 0;
        if (value.state == VALUE_KNOWN && value.kind == VALUE_DOUBLE && !value.single && value_whole(value, &whole))
            render_operand(out, value_integer(whole));
        else
            render_snippet(out, env, term);
    }
    g_string_append_c(out, '>');
}

void render_pending_lets(GString *out, Env *env)
{
    for (guint i = 0; i < env->scope->lets->len; i++) {
        const guint index = g_array_index(env->scope->lets, guint, i);
        const Name *let = name_at(env->scope, index);
        if (env->values[index].state == VALUE_PENDING) {
            g_string_append_printf(out, "; %s = ", let->text);
            render_term(out, env, term_at(let->line->terms, 0), RENDER_VALUES);
        }
    }
}
