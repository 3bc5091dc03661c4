// The rules that keep a comparison fair: rivals share their data, outputs can be checked, and every parameter counts.
#include "bench/suite/model.h"

enum { DIFFERS_AMONG_RIVALS = FOLLOWS_TUNE | FOLLOWS_CHILD };

static Name *find_output(const Reader *reader, const Scope *scope, const Word *word)
{
    Name *name = scope_find(scope, word->text);
    if (name && name->kind == NAME_BUFFER && role_is_output(buffer_role(name)))
        return name;
    g_autoptr(GPtrArray) outputs = g_ptr_array_new();
    for (guint i = 0; i < scope->buffers->len; i++)
        if (role_is_output(buffer_role(buffer_at(scope, i))))
            g_ptr_array_add(outputs, (char *)buffer_at(scope, i)->text);
    g_ptr_array_add(outputs, NULL);
    g_autofree char *hint = name ? g_strdup("") : suggestion(word->text, (const char *const *)outputs->pdata);
    complain(reader->diagnostics, word->at, "'%s' is not an 'out' or 'inout' buffer%s", word->text, hint);
    return NULL;
}

static void attach_checks(const Reader *reader, const Scope *scope)
{
    for (guint i = 0; i < scope->lines->len && !diagnostics_full(reader->diagnostics); i++) {
        const Line *line = line_at(scope->lines, i);
        if (keys[line->key].naming != NAMES_OUTPUT || line->names->len == 0 || line->broken)
            continue;
        Name *output = find_output(reader, scope, word_at(line->names, 0));
        if (!output)
            continue;
        const Line **const places[KEY_COUNT] = {[KEY_EXPECT] = &output->expect,
                                                [KEY_TOLERANCE] = &output->tolerance,
                                                [KEY_ORDER] = &output->order,
                                                [KEY_LENGTH] = &output->length};
        *places[line->key] = line;
    }
}

static void check_length(const Reader *reader, const Scope *scope, Name *output)
{
    const Word *word = word_at(output->length->words, 0);
    const Name *holder = find_output(reader, scope, word);
    if (holder && (holder->length || holder->order))
        complain(reader->diagnostics, word->at, "'%s' holds a length, so it cannot have a 'length' or an 'order' line",
                 holder->text);
    else if (holder && output->expect && output->expect->sum)
        complain(reader->diagnostics, output->length->at,
                 "'expect sum(%s)' adds up all of '%s', which 'length' would cut short; remove one", output->text,
                 output->text);
    else if (holder)
        return;
    output->length = NULL;
}

static void settle_tolerance(const Reader *reader, const Scope *scope, Name *output)
{
    const Line *general = scope->settings[KEY_TOLERANCE];
    if (output->tolerance && output->tolerance->any && output->expect)
        complain(reader->diagnostics, output->tolerance->at, "'any' would turn off the 'expect' of '%s'; remove one",
                 output->text);
    if (!output->tolerance && general && !(general->any && output->expect))
        output->tolerance = general;
}

static void check_buffer(const Reader *reader, const Scope *scope, Name *buffer)
{
    const Role role = buffer_role(buffer);
    for (guint i = 0; i < buffer->line->terms->len; i++)
        buffer->follows |= term_follows(scope, term_at(buffer->line->terms, i));
    if (role_is_output(role))
        settle_tolerance(reader, scope, buffer);
    if (buffer->length)
        check_length(reader, scope, buffer);
    if (!(buffer->follows & DIFFERS_AMONG_RIVALS) || scope->damaged || role > ROLE_INOUT)
        return;
    const bool checked = buffer->expect || (buffer->tolerance && buffer->tolerance->any);
    if (role != ROLE_IN && !checked)
        complain(reader->diagnostics, buffer->at,
                 "'%s' follows a tune, a variant or a child, so rivals cannot agree on it; add 'expect %s = ...' or "
                 "'expect sum(%s) = ...'",
                 buffer->text, buffer->text, buffer->text);
    // Padding is the fair use of such an input. Only a stated truth shows that the problem is still the same.
    for (guint i = 0; role != ROLE_OUT && !scope->settings[KEY_REFERENCE] && i < scope->buffers->len; i++) {
        const Name *output = buffer_at(scope, i);
        if (role_is_output(buffer_role(output)) && !output->expect)
            complain(reader->diagnostics, buffer->at,
                     "'%s' follows a tune, a variant or a child, but rivals share their data; use an axis, or state "
                     "the truth of '%s' with 'expect' or 'reference'",
                     buffer->text, output->text);
    }
}

void scope_check_buffers(const Reader *reader, Scope *scope)
{
    attach_checks(reader, scope);
    for (guint i = 0; i < scope->buffers->len; i++)
        check_buffer(reader, scope, buffer_at(scope, i));
}

// `used` holds the positions of declarations and of lines.
static bool mark_mentions(const Scope *scope, const Line *line, GHashTable *used)
{
    bool known = true;
    for (guint t = 0; t < line->terms->len; t++) {
        const Term *term = term_at(line->terms, t);
        for (guint m = 0; m < term->mentions->len; m++) {
            const Name *name = scope_find(scope, mention_at(term, m)->name);
            known &= name || term->kind > TERM_TYPE;
            // A name that moves with others may be there only to filter by.
            if (name && name->line && (line->key != KEY_WHERE || name->line->names->len > 1))
                g_hash_table_add(used, (char *)name->at);
        }
    }
    return known;
}

static void mark_uses(const Scope *scope, GHashTable *used)
{
    bool sound = !scope->damaged;
    for (guint i = 0; i < scope->lines->len; i++)
        if (line_at(scope->lines, i)->key != KEY_LET)
            sound &= mark_mentions(scope, line_at(scope->lines, i), used);
    for (guint i = scope->lets->len; i-- > 0;) {
        const Name *let = name_at(scope, g_array_index(scope->lets, guint, i));
        if (g_hash_table_contains(used, let->at))
            sound &= mark_mentions(scope, let->line, used);
    }
    for (guint i = 0; i < scope->work.lines->len; i++)
        g_hash_table_add(used, (char *)line_at(scope->work.lines, i)->at);
    for (guint i = 0; scope->reference.scope && i < scope->reference.lines->len; i++)
        g_hash_table_add(used, (char *)line_at(scope->reference.lines, i)->at);

    // After another error, what seems unused may be just what was meant there.
    for (guint i = 0; !sound && i < scope->names->len; i++)
        g_hash_table_add(used, (char *)name_at(scope, i)->at);
    for (guint i = 0; !sound && i < scope->lines->len; i++)
        g_hash_table_add(used, (char *)line_at(scope->lines, i)->at);
}

static void refuse_unused(const Reader *reader, const Scope *scope, GHashTable *used)
{
    for (guint i = 0; i < scope->lines->len; i++) {
        const Line *line = line_at(scope->lines, i);
        if (line->key == KEY_SETUP && !g_hash_table_contains(used, line->at))
            complain(reader->diagnostics, line->at, "'setup' runs only before a 'call' or a reference that is a call");
        for (guint n = 0; keys[line->key].naming == NAMES_DECLARE_MANY && n < line->names->len; n++) {
            const Word *name = word_at(line->names, n);
            if (!g_hash_table_contains(used, name->at))
                complain(reader->diagnostics, name->at,
                         "nothing uses the parameter '%s', so its points would be the same; pass it on, or make it a "
                         "macro with 'define %s = %s'",
                         name->text, name->text, name->text);
        }
    }
}

void suite_check_uses(const Reader *reader, const SuiteFile *suite)
{
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) scopes = g_ptr_array_new();
    for (guint i = 0; i < suite->benches->len; i++)
        g_ptr_array_extend(scopes, ((const Bench *)g_ptr_array_index(suite->benches, i))->scopes, NULL, NULL);
    for (guint i = 0; i < scopes->len; i++)
        mark_uses(g_ptr_array_index(scopes, i), used);
    for (guint i = 0; i < scopes->len; i++)
        refuse_unused(reader, g_ptr_array_index(scopes, i), used);
}
