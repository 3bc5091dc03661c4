// Which of a scope's lines make up what is timed, and which its reference.
#include "bench/suite/model.h"

#include <string.h>

static void add_lines(Work *work, KeyId key, Level last)
{
    for (guint i = 0; i < work->scope->lines->len; i++) {
        Line *line = g_ptr_array_index(work->scope->lines, i);
        if (line->key == key && line->level <= last && !line->broken)
            g_ptr_array_add(work->lines, line);
    }
}

static bool has_source(const Scope *scope, Level last)
{
    for (guint i = 0; i < scope->lines->len; i++)
        if (line_at(scope->lines, i)->key == KEY_SOURCE && line_at(scope->lines, i)->level <= last)
            return true;
    return false;
}

void scope_find_work(const Reader *reader, Scope *scope)
{
    const Line *launch = scope->settings[KEY_LAUNCH];
    const Line *call = scope->settings[KEY_CALL];
    const Section *section = scope->bench->section;
    scope->work = (Work){scope, call ? RECIPE_CALL : RECIPE_LAUNCH, LEVEL_CHILD, pool_list(reader->pool)};
    add_lines(&scope->work, call ? KEY_SETUP : KEY_LAUNCH, LEVEL_CHILD);
    add_lines(&scope->work, KEY_CALL, LEVEL_CHILD);
    if (launch && call)
        complain(reader->diagnostics, call->at,
                 "bench '%s' has both a 'launch' and a 'call'; launch from the call, or make them two children",
                 section->name);
    else if (!launch && !call && !scope->damaged)
        complain(reader->diagnostics, section->at, "bench '%s' has nothing to time; add '%s' or a 'call'",
                 section->name, keys[KEY_LAUNCH].example);
    else if (launch && !has_source(scope, LEVEL_CHILD) && !scope->damaged)
        complain(reader->diagnostics, section->at, "bench '%s' has no 'source' for its kernel", section->name);
    scope->damaged |= !launch && !call;
}

static const Bench *find_child(const Reader *reader, const SuiteFile *suite, const Scope *scope, const Word *word)
{
    const Section *family = scope->bench->family;
    g_autofree char *full =
        strchr(word->text, '.') ? g_strdup(word->text) : g_strjoin(".", family->name, word->text, NULL);
    const Bench *child = g_hash_table_lookup(suite->by_name, full);
    if (child && child->family == family && child->scopes->len > 0)
        return child;
    if (!diagnostics_wants(reader->diagnostics, word->at))
        return NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < suite->benches->len; i++) {
        const Bench *bench = g_ptr_array_index(suite->benches, i);
        if (bench->family == family && bench->section != family)
            g_ptr_array_add(names, strchr(bench->section->name, '.') + 1);
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *hint = suggestion(word->text, (const char *const *)names->pdata);
    complain(reader->diagnostics, word->at, "bench '%s' has no child '%s'%s", family->name, word->text,
             *hint ? hint : "; a reference is a launch, a call, 'host FUNCTION(ARGS)' or a child's name");
    return NULL;
}

static void refer_to_child(const Reader *reader, const SuiteFile *suite, Scope *scope, const Word *word)
{
    const Bench *child = find_child(reader, suite, scope, word);
    if (!child)
        return;
    const Scope *same_variant = g_hash_table_lookup(child->by_variant, scope->variant->name);
    const Scope *other = same_variant ? same_variant : g_ptr_array_index(child->scopes, 0);
    if (section_line(child->section, KEY_SCRATCH) || section_line(child->section, KEY_SYMBOL))
        complain(reader->diagnostics, word->at,
                 "'%s' cannot be the reference, since it has buffers of its own; move them to the parent", word->text);
    else
        scope->reference = other->work;
}

void scope_find_reference(const Reader *reader, const SuiteFile *suite, Scope *scope)
{
    const Line *line = scope->settings[KEY_REFERENCE];
    if (!line)
        return;
    if (line->words) {
        refer_to_child(reader, suite, scope, word_at(line->words, 0));
        return;
    }
    const RecipeKind kind = line->launch ? RECIPE_LAUNCH : line->on_host ? RECIPE_HOST : RECIPE_CALL;
    const Level level = has_source(scope, line->level) ? line->level : LEVEL_CHILD;
    scope->reference = (Work){scope, kind, level, pool_list(reader->pool)};
    if (kind == RECIPE_CALL)
        add_lines(&scope->reference, KEY_SETUP, line->level);
    g_ptr_array_add(scope->reference.lines, (Line *)line);
}
