// A point's buffers: sizes, fills, tolerances, and the keys by which equal ones are known.
#include "bench/suite/evaluation.h"
#include "results/order.h"

#include <inttypes.h>
#include <math.h>

// One buffer while it is evaluated.
typedef struct {
    Evaluation *evaluation;
    Env *env;
    const Name *name;
    const BufferSyntax *syntax;
    const Type *type;
    JobBuffer *buffer; // Its count is 0 until it is known.
    GString *key;
} Draft;

const Type *evaluate_buffer_type(Env *env, const Name *buffer)
{
    const Term *term = buffer->line->buffer->type;
    const Value value = env_evaluate(env, term);
    if (value.state != VALUE_KNOWN)
        return NULL;
    if (value.kind == VALUE_TYPE)
        return value.type;
    g_autoptr(GString) text = g_string_new(NULL);
    value_append_cpp(text, value);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    type_names(names);
    g_ptr_array_add(names, NULL);
    g_autofree char *hint = suggestion(text->str, (const char *const *)names->pdata);
    env_fail(env, term->span.start, "'%s' is not a type that a buffer can have%s", text->str,
             *hint ? hint : "; describe a struct by its scalars, as in float[9 * n]");
    return NULL;
}

static void evaluate_count(const Draft *draft)
{
    const Term *term = draft->syntax->count;
    const Value count = env_whole(draft->env, term, "the count", 1);
    render_value(g_string_append_c(draft->key, '['), draft->env, term, count);
    g_string_append_c(draft->key, ']');
    if (count.state == VALUE_KNOWN && count.integer > INT64_MAX / type_bytes(draft->type))
        env_fail(draft->env, term->span.start, "the size in bytes does not fit in 64 bits");
    else if (count.state == VALUE_KNOWN)
        draft->buffer->count = count.integer;
}

// False if it is not known.
static bool evaluate_operand(const Draft *draft, guint index)
{
    const Term *term = draft->syntax->operands[index];
    const Scalar scalar = draft->type->scalar;
    Fill *fill = &draft->buffer->fill;
    Value value = scalar_is_float(scalar) ? env_number(draft->env, term, "the fill's value")
                                          : env_whole(draft->env, term, "the value for integers", INT64_MIN);
    if (value.state == VALUE_KNOWN) {
        fill->reals[index] = value_real(value);
        uint64_t bits = 0;
        bool fits = false;
        if (scalar_is_float(scalar)) {
            value = value_double(fill->reals[index]);
            fits = scalar_round(scalar, value.real, &bits);
        } else {
            fill->integers[index] = value.integer;
            fits = scalar_holds(scalar, value.integer);
        }
        if (!fits) {
            g_autofree char *text = value_text(value);
            env_fail(draft->env, term->span.start, "%s does not fit a buffer of %s", text, draft->type->name);
        }
    }
    render_value(g_string_append(draft->key, index == 0 ? "(" : ", "), draft->env, term, value);
    return value.state == VALUE_KNOWN;
}

static void fill_with_numbers(const Draft *draft)
{
    const Fill *fill = &draft->buffer->fill;
    const char *at = draft->syntax->fill_at;
    if (fill->kind == FILL_NORMAL && !scalar_is_float(draft->type->scalar))
        env_fail(draft->env, at, "'normal' fills floats; use uniform(LO, HI) for %s", draft->type->name);
    bool known = evaluate_operand(draft, 0);
    if (fill->kind != FILL_CONSTANT)
        known &= evaluate_operand(draft, 1);
    g_string_append_c(draft->key, ')');
    if (known && fill->kind == FILL_UNIFORM &&
        (fill->reals[0] > fill->reals[1] || fill->integers[0] > fill->integers[1]))
        env_fail(draft->env, at, "uniform(LO, HI) has its ends the wrong way round");
    if (known && fill->kind == FILL_NORMAL && fill->reals[1] < 0)
        env_fail(draft->env, at, "a standard deviation cannot be negative");
}

static void fill_with_permutation(const Draft *draft)
{
    const Scalar scalar = draft->type->scalar;
    const int64_t last = MAX(draft->buffer->count * draft->type->lanes - 1, 0);
    if (scalar_is_float(scalar) ? last > INT64_C(1) << scalar_precision(scalar) : !scalar_holds(scalar, last))
        env_fail(draft->env, draft->syntax->fill_at, "a permutation up to %" PRId64 " does not fit %s", last,
                 draft->type->name);
}

static void fill_from_file(const Draft *draft)
{
    const Run *run = draft->evaluation->run;
    const char *path = draft->syntax->path;
    const char *at = draft->syntax->fill_at;
    const char *hash = NULL;
    for (guint i = 0; i < run->files->len && !hash; i++)
        if (g_strcmp0(g_array_index(run->files, DataFile, i).path, path) == 0)
            hash = g_array_index(run->files, DataFile, i).blob;
    GBytes *data = run_blob(run, hash);
    if (!data) {
        env_fail(draft->env, at, "the run lacks the data of '%s'", path);
        return;
    }
    draft->buffer->fill.blob = hash;
    g_string_append_printf(draft->key, "(%.16s)", hash);

    GHashTable *scalars = draft->evaluation->file_scalars;
    const guint stored = scalars ? GPOINTER_TO_UINT(g_hash_table_lookup(scalars, path)) : 0;
    const int64_t bytes = draft->buffer->count * type_bytes(draft->type);
    if (stored && stored - 1 != draft->type->scalar)
        env_fail(draft->env, at, "'%s' holds %s, and '%s' is a buffer of %s; convert it with astype()", path,
                 type_of((Scalar)(stored - 1), 1)->name, draft->name->text, draft->type->name);
    else if (bytes > 0 && (gsize)bytes != g_bytes_get_size(data))
        env_fail(draft->env, at, "'%s' holds %zu bytes of data, and '%s' has %" PRId64, path, g_bytes_get_size(data),
                 draft->name->text, bytes);
}

// The buffers that it reads count by a digest of their keys, which would otherwise double with each.
static void fill_with_formula(const Draft *draft)
{
    const Term *term = draft->syntax->operands[0];
    const Scope *scope = draft->env->scope;
    render_term(g_string_append_c(draft->key, '('), draft->env, term, RENDER_KEY);
    g_string_append_c(draft->key, ')');
    g_autoptr(GChecksum) read = NULL;
    for (guint i = 0; i < term->mentions->len; i++) {
        const Name *name = scope_find(scope, mention_at(term, i)->name);
        g_autoptr(GString) text = g_string_new(NULL);
        if (name && name->kind == NAME_BUFFER && name < draft->name)
            g_string_append(text, g_array_index(draft->evaluation->job->buffers, JobBuffer, name->value.buffer).key);
        else if (name && name->kind == NAME_LET && !term_is_expression(scope, term_at(name->line->terms, 0)))
            render_term(text, draft->env, term_at(name->line->terms, 0), RENDER_KEY);
        else
            continue;
        read = read ? read : g_checksum_new(G_CHECKSUM_SHA256);
        g_checksum_update(read, (const guchar *)text->str, (gssize)text->len + 1);
    }
    if (read)
        g_string_append_printf(draft->key, " from %.16s", g_checksum_get_string(read));
}

static void fill_by_default(const Draft *draft)
{
    const Role role = draft->buffer->role;
    if (role == ROLE_OUT || role == ROLE_SCRATCH)
        return;
    if (!scalar_is_float(draft->type->scalar))
        env_fail(draft->env, draft->name->at,
                 "'%s' holds integers, which may be indices, so it needs a fill such as uniform(0, n - 1)",
                 draft->name->text);
    draft->buffer->fill = (Fill){.kind = FILL_UNIFORM, .reals = {-1, 1}};
    g_string_append(draft->key, " uniform(-1.0, 1.0)");
}

static void evaluate_fill(const Draft *draft)
{
    static void (*const fills[])(const Draft *) = {
        [FILL_NONE] = fill_by_default,     [FILL_UNIFORM] = fill_with_numbers,
        [FILL_NORMAL] = fill_with_numbers, [FILL_CONSTANT] = fill_with_numbers,
        [FILL_FILE] = fill_from_file,      [FILL_PERMUTATION] = fill_with_permutation,
        [FILL_EACH] = fill_with_formula,
    };
    const FillKind kind = draft->syntax->fill;
    draft->buffer->fill.kind = kind;
    if (kind != FILL_NONE)
        g_string_append(g_string_append_c(draft->key, ' '), fill_name(kind));
    fills[kind](draft);
}

static void evaluate_length(const Draft *draft)
{
    const Word *word = word_at(draft->name->length->words, 0);
    const Type *type = evaluate_buffer_type(draft->env, scope_find(draft->env->scope, word->text));
    draft->buffer->length = g_string_chunk_insert(draft->evaluation->job->texts, word->text);
    if (type && scalar_is_float(type->scalar))
        env_fail(draft->env, word->at, "'%s' holds a length, so it has to be a buffer of integers, not of %s",
                 word->text, type->name);
}

static void evaluate_check(const Draft *draft)
{
    JobBuffer *buffer = draft->buffer;
    const Line *expect = draft->name->expect;
    const Line *tolerance = draft->name->tolerance;
    buffer->expect = !expect ? EXPECT_NONE : expect->sum ? EXPECT_SUM : EXPECT_ELEMENTS;
    buffer->tolerance.any = tolerance && tolerance->any;
    buffer->unordered = draft->name->order;
    if (draft->name->length)
        evaluate_length(draft);
    // A tolerance for every output leaves integers exact.
    if (!tolerance || (tolerance->names->len == 0 && !scalar_is_float(buffer->scalar)))
        return;
    buffer->tolerance.stated = !tolerance->any;
    for (guint i = 0; i < tolerance->terms->len; i++) {
        const Value value = env_number(draft->env, term_at(tolerance->terms, i), "the tolerance");
        if (value.state == VALUE_KNOWN && value_real(value) < 0)
            env_fail(draft->env, term_at(tolerance->terms, i)->span.start, "a tolerance cannot be negative");
        else if (value.state == VALUE_KNOWN)
            *(i == 0 ? &buffer->tolerance.relative : &buffer->tolerance.absolute) = value_real(value);
    }
}

static JobBuffer evaluate_buffer(Evaluation *evaluation, const Name *name, GString *key)
{
    GStringChunk *texts = evaluation->job->texts;
    JobBuffer buffer = {.name = g_string_chunk_insert(texts, name->text), .role = buffer_role(name), .lanes = 1};
    const Type *type = evaluate_buffer_type(evaluation->env, name);
    g_string_append(g_string_append_c(g_string_assign(key, keys[name->line->key].name), ' '), name->text);
    if (type) {
        const Draft draft = {evaluation, evaluation->env, name, name->line->buffer, type, &buffer, key};
        buffer.scalar = type->scalar;
        buffer.lanes = type->lanes;
        g_string_append(g_string_append(key, " = "), type_of(type->scalar, type->lanes)->name);
        evaluate_count(&draft);
        evaluate_fill(&draft);
        evaluate_check(&draft);
    }
    buffer.key = g_string_chunk_insert(texts, key->str);
    if (type && role_is_output(buffer.role))
        evaluation->output_bytes += buffer.count ? (double)(buffer.count * type_bytes(type)) : NAN;
    return buffer;
}

bool evaluate_buffers(Evaluation *evaluation, GString *others)
{
    Env *env = evaluation->env;
    g_autoptr(GString) key = g_string_new(NULL);
    g_autoptr(GPtrArray) data = g_ptr_array_new();
    bool data_pending = false;
    bool others_pending = false;
    for (guint i = 0; i < env->scope->buffers->len; i++) {
        env->described_pending = false;
        const JobBuffer buffer = evaluate_buffer(evaluation, buffer_at(env->scope, i), key);
        g_array_append_val(evaluation->job->buffers, buffer);
        if (buffer.role <= ROLE_INOUT)
            g_ptr_array_add(data, (char *)buffer.key);
        else
            g_string_append(g_string_append(others, "; "), buffer.key);
        *(buffer.role <= ROLE_INOUT ? &data_pending : &others_pending) |= env->described_pending;
    }
    g_ptr_array_sort(data, compare_texts);
    for (guint i = 0; i < data->len; i++)
        g_string_append(g_string_append(evaluation->data_key, i > 0 ? "; " : ""), g_ptr_array_index(data, i));
    if (data_pending)
        render_pending_lets(evaluation->data_key, env);
    return others_pending;
}
