// What reaches the compiler for a point.
#include "bench/suite/evaluation.h"
#include "bench/suite/inherit.h"
#include "bench/suite/recipe_flags.h"

#include <string.h>

static char *keep(Recipe *recipe, const char *text)
{
    return g_string_chunk_insert(recipe->texts, text);
}

static char *keep_path(Recipe *recipe, const Env *env, const char *path)
{
    g_autofree char *absolute = suite_path(env->suite, path);
    return keep(recipe, absolute);
}

static void add_words(Recipe *recipe, const Env *env, const Line *line, GPtrArray *list)
{
    for (guint i = 0; i < line->words->len; i++) {
        const char *word = word_at(line->words, i)->text;
        char *text =
            line->key == KEY_LIBRARIES || source_is_library(word) ? keep(recipe, word) : keep_path(recipe, env, word);
        if (g_ptr_array_find_with_equal_func(list, text, g_str_equal, NULL))
            continue;
        g_ptr_array_add(list, text);
        g_hash_table_insert(recipe->origins.words, text, keep(recipe, line->origin));
    }
}

static void add_definition(Recipe *recipe, Env *env, const Line *line, GArray *list)
{
    const Name *name = scope_find(env->scope, word_at(line->names, 0)->text);
    const guint index = name_index(env->scope, name);
    g_autoptr(GString) value = g_string_new(NULL);
    if (env->given[index])
        render_operand(value, env->values[index]);
    else
        render_snippet(value, env, term_at(line->terms, 0));
    const Definition definition = {keep(recipe, name->text), keep(recipe, value->str), keep(recipe, line->origin)};
    g_array_append_val(list, definition);
}

static bool is_always_on(const Scope *scope, KeyId key)
{
    const Line *line = scope->settings[key];
    if (!line)
        return key == KEY_SEPARABLE && scope->inherited && scope->inherited->separable;
    return line->list->rows == 1 && list_value(line->list, 0, 0).integer;
}

// Sources that are never built whole, such as those with dynamic parallelism, may not compile that way.
static bool is_always_separable(const Bench *bench)
{
    for (guint i = 0; i < bench->scopes->len; i++) {
        const Scope *scope = g_ptr_array_index(bench->scopes, i);
        if (!is_always_on(scope, KEY_SEPARABLE) && !is_always_on(scope, KEY_LTO))
            return false;
    }
    return true;
}

// The sources and all that they are compiled with, from the sections down to `last`.
static void add_sources(Recipe *recipe, Env *env, Level last, bool truth)
{
    for (guint i = 0; i < env->scope->lines->len; i++) {
        const Line *line = line_at(env->scope->lines, i);
        if (line->level > last || (truth && line->level == LEVEL_VARIANT))
            continue;
        if (line->key == KEY_SOURCE)
            add_words(recipe, env, line, recipe->sources);
        else if (line->key == KEY_INCLUDE)
            add_words(recipe, env, line, recipe->includes);
        else if (line->key == KEY_LIBRARIES)
            add_words(recipe, env, line, recipe->libraries);
        else if (line->key == KEY_FLAGS)
            recipe_add_flags(recipe, env, line, truth);
        else if (line->key == KEY_DEFINE || line->key == KEY_CONST)
            add_definition(recipe, env, line, line->key == KEY_DEFINE ? recipe->defines : recipe->constants);
        else if (line->key == KEY_SYMBOL && recipe->kind <= RECIPE_CALL)
            g_ptr_array_add(recipe->symbols, keep(recipe, word_at(line->names, 0)->text));
    }
    if (inherited_line(env->scope, truth))
        recipe_inherit_flags(recipe, inherited_line(env->scope, truth), truth);
    if (truth)
        recipe->separable = is_always_separable(env->scope->bench);
}

// A truth takes the programs of [suite], and not a variant's.
static const Line *setting_line(const Env *env, KeyId key, bool truth)
{
    return truth ? section_line(env->suite->defaults, key) : env->scope->settings[key];
}

static const char *find_origin(Recipe *recipe, const Env *env, KeyId key, bool truth)
{
    const Line *line = setting_line(env, key, truth);
    const NvccLine *inherited = inherited_line(env->scope, truth);
    if (line)
        return keep(recipe, line->origin);
    return inherited && (key != KEY_ARCH || inherited->arches->len > 0) ? keep(recipe, inherited->origin) : NULL;
}

static const char *find_program(Recipe *recipe, const Env *env, KeyId key, bool truth)
{
    const Line *line = setting_line(env, key, truth);
    const NvccLine *inherited = inherited_line(env->scope, truth);
    if (!line) {
        const char *program = !inherited ? NULL : key == KEY_NVCC ? inherited->nvcc : inherited->host_compiler;
        return program ? keep(recipe, program) : NULL;
    }
    const Value first = list_value(line->list, 0, 0);
    const char *program = (truth ? first : env_setting(env, key, first)).word;
    return strchr(program, '/') ? keep_path(recipe, env, program) : keep(recipe, program);
}

// `truth_arch` is NULL for what is timed.
static Recipe *start_recipe(const Env *env, RecipeKind kind, const Arch *truth_arch)
{
    Recipe *recipe = recipe_new(kind);
    recipe->folder = keep(recipe, env->suite->folder);
    recipe->nvcc = find_program(recipe, env, KEY_NVCC, truth_arch);
    recipe->host_compiler = find_program(recipe, env, KEY_HOST_COMPILER, truth_arch);
    recipe->arch = truth_arch ? *truth_arch : env->arch;
    recipe->origins.host_compiler = find_origin(recipe, env, KEY_HOST_COMPILER, truth_arch);
    if (!truth_arch) {
        recipe->origins.arch = find_origin(recipe, env, KEY_ARCH, false);
        recipe->origins.separable = find_origin(recipe, env, KEY_SEPARABLE, false);
        recipe->origins.lto = find_origin(recipe, env, KEY_LTO, false);
        recipe->origins.debug = find_origin(recipe, env, KEY_DEBUG, false);
        recipe->lto = env_switch(env, KEY_LTO);
        recipe->separable = recipe->lto || env_switch(env, KEY_SEPARABLE);
        recipe->debug = env_switch(env, KEY_DEBUG);
    }
    return recipe;
}

static bool has_definition(const GArray *definitions, const char *name)
{
    for (guint i = 0; i < definitions->len; i++)
        if (g_str_equal(g_array_index(definitions, Definition, i).name, name))
            return true;
    return false;
}

// A macro, a constant and a call's symbol are in scope already, from the sources.
static bool needs_binding(const Recipe *recipe, const Name *name, Value value)
{
    for (guint i = 0; i < recipe->bindings->len; i++)
        if (g_str_equal(g_array_index(recipe->bindings, Binding, i).name, name->slot))
            return false;
    if (name->kind == NAME_BUFFER)
        return buffer_role(name) != ROLE_SYMBOL || recipe->kind != RECIPE_CALL;
    return value.kind != VALUE_WORD && !has_definition(recipe->defines, name->text) &&
           !has_definition(recipe->constants, name->text);
}

static void add_binding(Recipe *recipe, Env *env, const Name *name, Value value)
{
    Binding binding = {.name = keep(recipe, name->slot)};
    g_autoptr(GString) text = g_string_new(NULL);
    if (name->kind == NAME_BUFFER) {
        g_string_printf(text, "%s *", evaluate_buffer_type(env, name)->cpp);
        binding.type = keep(recipe, text->str);
    } else {
        if (value.kind != VALUE_TYPE)
            binding.type = value.kind == VALUE_DOUBLE ? "double" : "long long";
        const bool fixed = recipe->kind != RECIPE_FORMULAS && !(name->follows & (FOLLOWS_AXIS | FOLLOWS_DEVICE));
        if (fixed || value.kind == VALUE_TYPE) {
            value.single = false;
            value_append_cpp(text, value);
            binding.value = keep(recipe, text->str);
        }
    }
    g_array_append_val(recipe->bindings, binding);
}

// Binds what the C++ mentions, and adds it to `code`.
static void add_code(Recipe *recipe, Env *env, const Term *term, GString *code)
{
    for (guint i = 0; i < term->mentions->len; i++) {
        const Name *name = scope_find_declared(env->scope, mention_at(term, i)->name);
        if (name && needs_binding(recipe, name, env->values[name_index(env->scope, name)]))
            add_binding(recipe, env, name, env->values[name_index(env->scope, name)]);
    }
    render_term(code, env, term, RENDER_CODE);
}

static void add_entry(Recipe *recipe, Env *env, const Line *line)
{
    g_autoptr(GString) kernel = g_string_new(NULL);
    render_kernel(kernel, env, line->launch);
    const Entry entry = {keep(recipe, kernel->str), g_ptr_array_new(), keep(recipe, line->where)};
    for (guint i = 0; i < line->launch->arguments->len; i++) {
        const char *shape = g_array_index(line->launch->arguments, ArgumentSyntax, i).shape;
        g_ptr_array_add(entry.structs, shape ? keep(recipe, shape) : NULL);
    }
    g_array_append_val(recipe->entries, entry);
}

static void add_call(Recipe *recipe, Env *env, const GPtrArray *lines)
{
    g_autoptr(GString) code = g_string_new(NULL);
    for (guint i = 0; i + 1 < lines->len; i++) {
        add_code(recipe, env, term_at(line_at(lines, i)->terms, 0), g_string_append(code, i > 0 ? " " : ""));
        g_string_append_c(code, ';');
    }
    recipe->setup = code->len > 0 ? keep(recipe, code->str) : NULL;
    const Line *call = line_at(lines, lines->len - 1);
    add_code(recipe, env, term_at(call->terms, 0), g_string_truncate(code, 0));
    recipe->call = keep(recipe, g_string_append_c(code, ';')->str);
    recipe->setup_where = keep(recipe, line_at(lines, 0)->where);
    recipe->call_where = keep(recipe, call->where);
}

static Recipe *work_recipe(Env *env, const Work *work, const Arch *truth_arch)
{
    Recipe *recipe = start_recipe(env, work->kind, truth_arch);
    add_sources(recipe, env, work->level, truth_arch);
    if (work->kind != RECIPE_LAUNCH)
        add_call(recipe, env, work->lines);
    for (guint i = 0; work->kind == RECIPE_LAUNCH && i < work->lines->len; i++)
        add_entry(recipe, env, line_at(work->lines, i));
    return recipe;
}

typedef struct {
    FormulaKind kind;
    const Name *buffer;
    const Line *line;
    const Term *term;
} FormulaLine;

static GArray *list_formulas(const Scope *scope)
{
    GArray *formulas = g_array_new(FALSE, FALSE, sizeof(FormulaLine));
    for (guint i = 0; i < scope->buffers->len; i++) {
        const Name *buffer = buffer_at(scope, i);
        const Line *expect = buffer->expect;
        if (buffer->line->buffer->fill == FILL_EACH) {
            const FormulaLine each = {FORMULA_EACH, buffer, buffer->line, buffer->line->buffer->operands[0]};
            g_array_append_val(formulas, each);
        }
        if (expect) {
            const FormulaLine truth = {expect->sum ? FORMULA_EXPECT_SUM : FORMULA_EXPECT, buffer, expect,
                                       term_at(expect->terms, 0)};
            g_array_append_val(formulas, truth);
        }
    }
    return formulas;
}

static bool needs_sources(const Env *env, const Term *formula)
{
    for (guint i = 0; i < formula->mentions->len; i++) {
        const Name *name = scope_find_declared(env->scope, mention_at(formula, i)->name);
        if (name && env->values[name_index(env->scope, name)].kind == VALUE_WORD)
            return true;
    }
    return formula_is_foreign(env->scope, formula);
}

static Recipe *formulas_recipe(Env *env, Arch truth_arch)
{
    g_autoptr(GArray) lines = list_formulas(env->scope);
    if (lines->len == 0)
        return NULL;
    Recipe *recipe = start_recipe(env, RECIPE_FORMULAS, &truth_arch);
    bool with_sources = false;
    for (guint i = 0; i < lines->len; i++)
        with_sources |= needs_sources(env, g_array_index(lines, FormulaLine, i).term);
    if (with_sources)
        add_sources(recipe, env, LEVEL_CHILD, true);
    for (guint i = 0; i < lines->len; i++) {
        const FormulaLine *line = &g_array_index(lines, FormulaLine, i);
        const Type *type = evaluate_buffer_type(env, line->buffer);
        g_autoptr(GString) code = g_string_new(NULL);
        add_code(recipe, env, line->term, code);
        const Formula formula = {.kind = line->kind,
                                 .buffer = keep(recipe, line->buffer->text),
                                 .type = type->cpp,
                                 .is_float = scalar_is_float(type->scalar),
                                 .code = keep(recipe, code->str),
                                 .where = keep(recipe, line->line->where)};
        g_array_append_val(recipe->formulas, formula);
    }
    return recipe;
}

Recipes point_recipes(const SuiteFile *suite, const Point *point, Arch truth_arch)
{
    g_auto(Env) env = {.suite = suite};
    g_auto(Env) spare = {0};
    if (!env_load(&env, point, NULL))
        g_error("the point was not planned from this suite");
    const Scope *scope = env.scope;
    Recipes recipes = {work_recipe(&env, &scope->work, NULL), formulas_recipe(&env, truth_arch), NULL};
    if (scope->reference.scope)
        recipes.reference = work_recipe(env_of_reference(&env, &spare), &scope->reference, &truth_arch);
    return recipes;
}
