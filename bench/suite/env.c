#include "bench/suite/env.h"

#include "bench/suite/inherit.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

void env_release(Env *env)
{
    g_clear_pointer(&env->values, g_free);
    g_clear_pointer(&env->given, g_free);
}

void env_enter(Env *env, const Scope *scope)
{
    const guint count = scope->names->len;
    if (env->scope != scope) {
        env->scope = scope;
        env->values = g_renew(Value, env->values, count);
        env->given = g_renew(bool, env->given, count);
        for (guint i = 0; i < count; i++)
            env->values[i] = name_at(scope, i)->value;
    }
    memset(env->given, 0, count * sizeof *env->given);
    env->point = NULL;
    env->failed = false;
}

// Values from --set or from a results file are doubles and floats where the suite's own are.
static Value like(Value value, Value declared)
{
    if (declared.kind != VALUE_DOUBLE || !value_is_number(value))
        return value;
    return (Value){.kind = VALUE_DOUBLE, .single = declared.single, .real = value_real(value)};
}

void env_give(Env *env, guint index, Value value)
{
    const Name *name = name_at(env->scope, index);
    env->values[index] = name->line->list ? like(value, list_value(name->line->list, 0, name->column)) : value;
    env->given[index] = true;
}

static Value evaluate(const Env *env, const Term *term)
{
    return expr_evaluate(term->expr, env->scope->indices, env->values);
}

static void complete(Env *env, Arch arch, const Device *device, const GArray *lets)
{
    const Scope *scope = env->scope;
    env->arch = arch;
    env->device = device;
    for (guint i = 0; i < scope->names->len && !name_at(scope, i)->line; i++) {
        const Name *builtin = name_at(scope, i);
        if (builtin->kind == NAME_CC)
            env->values[i] = value_integer(arch.cc);
        else if (builtin->kind == NAME_DEVICE)
            env->values[i] = device ? value_integer(G_STRUCT_MEMBER(int64_t, device, builtin->offset))
                                    : (Value){.kind = VALUE_INTEGER, .state = VALUE_PENDING};
    }
    for (guint i = 0; i < lets->len; i++) {
        const guint index = g_array_index(lets, guint, i);
        const Name *let = name_at(scope, index);
        const Term *term = term_at(let->line->terms, 0);
        // A macro that holds C++ stands for itself.
        const Value value =
            term_is_expression(scope, term) ? evaluate(env, term) : (Value){.kind = VALUE_WORD, .word = let->text};
        env->values[index] = env->given[index] ? like(env->values[index], value) : value;
    }
}

void env_complete(Env *env, Arch arch, const Device *device)
{
    complete(env, arch, device, env->scope->lets);
}

void env_complete_for_wheres(Env *env, Arch arch)
{
    complete(env, arch, NULL, env->scope->where_lets);
}

Value param_value(const Param *param)
{
    gint64 integer = 0;
    if (!isfinite(param->number))
        return value_word(param->text);
    return g_ascii_string_to_signed(param->text, 10, G_MININT64, G_MAXINT64, &integer, NULL)
               ? value_integer(integer)
               : value_double(param->number);
}

bool env_load(Env *env, const Point *point, const Device *device)
{
    const Bench *bench = g_hash_table_lookup(env->suite->by_name, point->bench);
    const Scope *scope = bench ? g_hash_table_lookup(bench->by_variant, point->variant) : NULL;
    Arch arch = {0};
    if (!scope || !point->arch || !arch_parse(point->arch, &arch))
        return false;
    env_enter(env, scope);
    for (guint i = 0; i < point->params->len; i++) {
        const Param *param = &g_array_index(point->params, Param, i);
        const Name *name = scope_find(scope, param->name);
        if (!name || name->kind > NAME_LET)
            return false;
        const Value value = param_value(param);
        if (keys[name->line->key].naming == NAMES_OWN_KEY && value.kind != list_value(name->line->list, 0, 0).kind)
            return false;
        env_give(env, name_index(scope, name), value);
    }
    for (guint i = 0; i < scope->names->len; i++)
        if (name_at(scope, i)->kind == NAME_PARAMETER && !env->given[i])
            return false;
    env->point = point;
    env_complete(env, arch, device);
    return true;
}

Env *env_of_reference(Env *env, Env *spare)
{
    const Scope *scope = env->scope->reference.scope;
    if (scope == env->scope)
        return env;
    spare->suite = env->suite;
    spare->diagnostics = env->diagnostics;
    env_enter(spare, scope);
    spare->point = env->point;
    for (guint i = 0; i < scope->names->len; i++) {
        const Name *name = name_at(scope, i);
        if (!name->line)
            continue;
        const Name *shared = scope_find(env->scope, name->text);
        if (shared && shared->at == name->at && env->given[name_index(env->scope, shared)])
            env_give(spare, i, env->values[name_index(env->scope, shared)]);
        else if (name->kind == NAME_PARAMETER)
            env_give(spare, i, list_value(name->line->list, 0, name->column));
    }
    env_complete(spare, env->arch, env->device);
    return spare;
}

bool env_fail(Env *env, const char *at, const char *format, ...)
{
    env->failed = true;
    if (!diagnostics_wants(env->diagnostics, at))
        return false;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *point = point_name(env->point);
    return complain(env->diagnostics, at, "%s (for %s)", message, point);
}

Value env_setting(const Env *env, KeyId key, Value fallback)
{
    const Line *line = env->scope->settings[key];
    if (!line)
        return fallback;
    if (line->list->rows == 1)
        return list_value(line->list, 0, 0);
    return env->values[name_index(env->scope, scope_find(env->scope, keys[key].name))];
}

bool env_switch(const Env *env, KeyId key)
{
    return env_setting(env, key, value_bool(inherited_switch(env, key))).integer;
}

bool env_is_warm(const Env *env)
{
    return g_str_equal(env_setting(env, KEY_CACHE, (Value){.kind = VALUE_WORD, .word = "cold"}).word, "warm");
}

static Value reported(Env *env, Value value)
{
    if (value.state == VALUE_FAULT)
        env_fail(env, value.fault.at, "%s", value.fault.message);
    return value;
}

Value env_evaluate(Env *env, const Term *term)
{
    return reported(env, evaluate(env, term));
}

static Value refuse(Env *env, const Term *term, Value value, const char *what, const char *wanted)
{
    g_autoptr(GString) text = g_string_new(NULL);
    render_value(text, env, term, value);
    env_fail(env, term->span.start, "%s is %s, and must be %s", what, text->str, wanted);
    return (Value){.state = VALUE_FAULT};
}

Value env_number(Env *env, const Term *term, const char *what)
{
    const Value value = env_evaluate(env, term);
    return value.state == VALUE_FAULT || value_is_number(value) ? value : refuse(env, term, value, what, "a number");
}

Value env_whole(Env *env, const Term *term, const char *what, int64_t least)
{
    const Value value = env_number(env, term, what);
    int64_t whole = 0;
    if (value.state != VALUE_KNOWN)
        return value;
    if (!value_whole(value, &whole))
        return refuse(env, term, value, what, "a whole number");
    if (whole >= least)
        return value_integer(whole);
    g_autofree char *wanted = g_strdup_printf("at least %" PRId64, least);
    return refuse(env, term, value, what, wanted);
}

static bool is_known_false(const Env *env, const Term *term)
{
    const Value value = evaluate(env, term);
    return value.state == VALUE_KNOWN && value_is_number(value) && value_real(value) == 0;
}

int env_failing_where(const Env *env)
{
    for (guint i = 0; i < env->scope->wheres->len; i++)
        if (is_known_false(env, term_at(line_at(env->scope->wheres, i)->terms, 0)))
            return (int)i;
    return -1;
}

bool env_fails_whatever_its_tunes(const Env *env)
{
    for (guint i = 0; i < env->scope->wheres->len; i++) {
        const Term *term = term_at(line_at(env->scope->wheres, i)->terms, 0);
        if (!(term_follows(env->scope, term) & (FOLLOWS_TUNE | FOLLOWS_CHILD)) && is_known_false(env, term))
            return true;
    }
    return false;
}

static void check_compiled(Env *env, const Term *term)
{
    if (term_is_expression(env->scope, term)) {
        env_evaluate(env, term);
        return;
    }
    for (guint i = 0; i < term->mentions->len; i++) {
        const Name *name = scope_find_declared(env->scope, mention_at(term, i)->name);
        if (!name || name->kind == NAME_BUFFER)
            continue;
        const Value value = reported(env, env->values[name_index(env->scope, name)]);
        if (value.kind == VALUE_POINTER || (value.state == VALUE_PENDING && !value_is_number(value)))
            env_fail(env, mention_at(term, i)->span.start, "'%s' must be a number, or a type that needs no GPU",
                     name->text);
    }
}

void env_check_compiled(Env *env)
{
    for (guint i = 0; i < env->scope->lines->len; i++) {
        const GPtrArray *terms = line_at(env->scope->lines, i)->terms;
        for (guint k = 0; k < terms->len; k++)
            if (term_at(terms, k)->kind >= TERM_SNIPPET)
                check_compiled(env, term_at(terms, k));
    }
}
