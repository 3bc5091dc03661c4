// Gathers the lines that are in force for a bench in a variant, and the names that they declare.
#include "bench/suite/model.h"

#include <stddef.h>

Name *scope_find(const Scope *scope, const char *name)
{
    const guint index = GPOINTER_TO_UINT(g_hash_table_lookup(scope->indices, name));
    return index ? name_at(scope, index - 1) : NULL;
}

const Name *scope_find_declared(const Scope *scope, const char *name)
{
    const Name *found = scope_find(scope, name);
    return found && found->kind != NAME_WORD ? found : NULL;
}

bool term_is_expression(const Scope *scope, const Term *term)
{
    for (guint i = 0; term->kind == TERM_SNIPPET && i < term->mentions->len; i++)
        if (!scope_find(scope, mention_at(term, i)->name))
            return false;
    return term->expr;
}

unsigned term_follows(const Scope *scope, const Term *term)
{
    unsigned follows = 0;
    for (guint i = 0; i < term->mentions->len; i++) {
        const Name *name = scope_find(scope, mention_at(term, i)->name);
        follows |= name ? name->follows : 0;
    }
    return follows;
}

static bool is_replaced(const Scope *scope, const Line *line)
{
    if (keys[line->key].merge == MERGE_EXTEND)
        return line->level == LEVEL_SUITE && section_line(scope->bench->family, line->key);
    return keys[line->key].merge == MERGE_REPLACE && scope->settings[line->key] != line;
}

static void gather_lines(Scope *scope, const Section *defaults)
{
    const Bench *bench = scope->bench;
    const Section *const sections[] = {defaults, scope->variant, bench->family,
                                       bench->section == bench->family ? NULL : bench->section};
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        if (sections[i]) {
            g_ptr_array_extend(all, sections[i]->lines, NULL, NULL);
            scope->damaged |= sections[i]->damaged;
        }
    }
    for (guint i = 0; i < all->len; i++) {
        const Line *line = line_at(all, i);
        if (!line->broken && (line->key != KEY_TOLERANCE || line->names->len == 0))
            scope->settings[line->key] = line;
    }
    for (guint i = 0; i < all->len; i++) {
        Line *line = g_ptr_array_index(all, i);
        if (!is_replaced(scope, line))
            g_ptr_array_add(scope->lines, line);
        if (line->key == KEY_WHERE)
            g_ptr_array_add(scope->wheres, line);
    }
}

static void add_name(Scope *scope, Name name)
{
    name.slot = name.slot ? name.slot : name.text;
    g_array_append_val(scope->names, name);
    g_hash_table_insert(scope->indices, (char *)name.text, GUINT_TO_POINTER(scope->names->len));
    g_hash_table_insert(scope->indices, (char *)name.slot, GUINT_TO_POINTER(scope->names->len));
}

static void add_builtins(Scope *scope)
{
    static const Name builtins[] = {
        {"cc", .kind = NAME_CC, .follows = FOLLOWS_TUNE},
        {"device.sm_count", "device_sm_count", NAME_DEVICE, .follows = FOLLOWS_DEVICE,
         .offset = offsetof(Device, sm_count)},
        {"device.max_threads", "device_max_threads", NAME_DEVICE, .follows = FOLLOWS_DEVICE,
         .offset = offsetof(Device, max_threads)},
        {"device.shared_bytes", "device_shared_bytes", NAME_DEVICE, .follows = FOLLOWS_DEVICE,
         .offset = offsetof(Device, shared_bytes)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(builtins); i++)
        add_name(scope, builtins[i]);
}

static bool is_macro(const Line *line)
{
    return line->key == KEY_DEFINE || line->key == KEY_CONST;
}

static Name name_of(const Scope *scope, const Line *line, guint column)
{
    const Word *word = word_at(line->names, column);
    Name name = {.text = word->text, .line = line, .at = word->at, .column = column};
    if (line->key >= KEY_IN && line->key <= KEY_SYMBOL) {
        name.kind = NAME_BUFFER;
        name.value = (Value){.kind = VALUE_POINTER, .buffer = (int)scope->buffers->len};
    } else if (line->key == KEY_LET || is_macro(line)) {
        name.kind = NAME_LET;
        name.macro = is_macro(line) ? line : NULL;
        name.follows = line->level == LEVEL_CHILD ? FOLLOWS_CHILD : 0;
    } else if (line->key == KEY_AXIS || line->key == KEY_CACHE) {
        name.role = PARAM_AXIS;
        name.follows =
            !line->list || value_is_number(list_value(line->list, 0, column)) ? FOLLOWS_AXIS : FOLLOWS_TYPE_AXIS;
    } else {
        name.role = line->level >= LEVEL_BENCH ? PARAM_TUNE : PARAM_VARIANT;
        name.follows = FOLLOWS_TUNE;
    }
    return name;
}

static void declare(const Reader *reader, Scope *scope, const Line *line, guint column)
{
    const Name name = name_of(scope, line, column);
    Name *earlier = scope_find(scope, name.text);
    if (!earlier) {
        if (name.kind == NAME_BUFFER)
            g_array_append_val(scope->buffers, scope->names->len);
        add_name(scope, name);
    } else if (name.macro && !earlier->macro && earlier->kind != NAME_BUFFER && span_is(line->value, name.text)) {
        earlier->macro = line; // `define TILE = TILE` makes a parameter a macro.
    } else if (earlier->line) {
        complain(reader->diagnostics, name.at, "'%s' is given twice; it is also declared at %s", name.text,
                 earlier->line->origin);
    }
}

static void declare_all(const Reader *reader, Scope *scope, bool macros)
{
    for (guint i = 0; i < scope->lines->len; i++) {
        const Line *line = line_at(scope->lines, i);
        const Naming naming = keys[line->key].naming;
        const bool declares = naming == NAMES_OWN_KEY ? line->list && line->list->rows > 1 : naming != NAMES_OUTPUT;
        for (guint column = 0; declares && is_macro(line) == macros && column < line->names->len; column++)
            declare(reader, scope, line, column);
    }
}

static void declare_word(const Reader *reader, Scope *scope, const Line *line, const char *text, Value value)
{
    const Name *taken = scope_find(scope, text);
    if (!taken)
        add_name(scope, (Name){.text = text, .kind = NAME_WORD, .value = value});
    else if (taken->kind != NAME_WORD && value.kind == VALUE_WORD && keys[line->key].naming != NAMES_OWN_KEY)
        complain(reader->diagnostics, line->value.start,
                 "a list holds constants, and '%s' is a name of the suite; compute with 'let' or filter with 'where'",
                 text);
}

static void declare_words(const Reader *reader, Scope *scope)
{
    const guint count = scope->names->len;
    for (guint i = 0; i < count; i++) {
        const Name name = *name_at(scope, i);
        const List *list = name.kind == NAME_PARAMETER ? name.line->list : NULL;
        if (!list)
            continue;
        const Value first = list_value(list, 0, name.column);
        if (first.kind == VALUE_BOOL) {
            declare_word(reader, scope, name.line, "on", value_bool(true));
            declare_word(reader, scope, name.line, "off", value_bool(false));
        }
        for (uint64_t row = 0; !value_is_number(first) && row < list->rows; row++) {
            const Value value = list_value(list, row, name.column);
            if (value.kind == VALUE_WORD)
                declare_word(reader, scope, name.line, value.word, value);
        }
    }
}

typedef enum { LET_UNSEEN, LET_OPEN, LET_ORDERED } LetState;

static void order_let(const Reader *reader, Scope *scope, LetState *states, guint index, int depth)
{
    Name *name = name_at(scope, index);
    if (name->kind != NAME_LET || name->line->broken || states[index] == LET_ORDERED)
        return;
    if (states[index] == LET_OPEN) {
        complain(reader->diagnostics, name->at, "'%s' is defined in terms of itself", name->text);
        return;
    }
    if (depth > EXPR_MOST_NESTING) {
        complain(reader->diagnostics, name->at,
                 "lets that use later ones are nested past the limit of %d levels; put each above its uses",
                 EXPR_MOST_NESTING);
        return;
    }
    states[index] = LET_OPEN;
    const Term *term = term_at(name->line->terms, 0);
    for (guint i = 0; i < term->mentions->len; i++) {
        const Name *needed = scope_find(scope, mention_at(term, i)->name);
        if (needed)
            order_let(reader, scope, states, name_index(scope, needed), depth + 1);
    }
    states[index] = LET_ORDERED;
    name->follows |= term_follows(scope, term);
    name->role = name->follows & FOLLOWS_CHILD ? PARAM_TUNE : PARAM_AXIS;
    g_array_append_val(scope->lets, index);
}

static void mark_needed(const Scope *scope, const Line *line, bool *needed)
{
    for (guint i = 0; !line->broken && i < term_at(line->terms, 0)->mentions->len; i++) {
        const Name *name = scope_find(scope, mention_at(term_at(line->terms, 0), i)->name);
        if (name)
            needed[name_index(scope, name)] = true;
    }
}

static void find_where_lets(Scope *scope)
{
    g_autofree bool *needed = g_new0(bool, scope->names->len);
    for (guint i = 0; i < scope->wheres->len; i++)
        mark_needed(scope, line_at(scope->wheres, i), needed);
    for (guint i = scope->lets->len; i-- > 0;) {
        const guint index = g_array_index(scope->lets, guint, i);
        if (needed[index])
            mark_needed(scope, name_at(scope, index)->line, needed);
    }
    for (guint i = 0; i < scope->lets->len; i++)
        if (needed[g_array_index(scope->lets, guint, i)])
            g_array_append_val(scope->where_lets, g_array_index(scope->lets, guint, i));
}

Scope *scope_new(const Reader *reader, const SuiteFile *suite, const Bench *bench, const Section *variant)
{
    Scope *scope = POOL_NEW(reader->pool, Scope);
    *scope = (Scope){.bench = bench,
                     .variant = variant,
                     .lines = pool_list(reader->pool),
                     .names = pool_array(reader->pool, sizeof(Name)),
                     .indices = pool_table(reader->pool),
                     .lets = pool_array(reader->pool, sizeof(guint)),
                     .where_lets = pool_array(reader->pool, sizeof(guint)),
                     .buffers = pool_array(reader->pool, sizeof(guint)),
                     .wheres = pool_list(reader->pool)};
    gather_lines(scope, suite->defaults);
    add_builtins(scope);
    declare_all(reader, scope, false);
    declare_all(reader, scope, true);
    declare_words(reader, scope);
    g_autofree LetState *states = g_new0(LetState, scope->names->len);
    for (guint i = 0; i < scope->names->len; i++)
        order_let(reader, scope, states, i, 0);
    find_where_lets(scope);
    return scope;
}
