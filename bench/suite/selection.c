#include "bench/suite/selection.h"

#include "results/error.h"
#include "results/order.h"

#include <math.h>
#include <string.h>

static GPtrArray *split_names(Pool *pool, const char *const *lists)
{
    GPtrArray *names = pool_list(pool);
    for (; lists && *lists; lists++) {
        g_auto(GStrv) items = g_strsplit(*lists, ",", -1);
        for (char **item = items; *item; item++)
            g_ptr_array_add(names, pool_keep(pool, g_strdup(g_strstrip(*item))));
        if (!*items)
            g_ptr_array_add(names, "");
    }
    return names;
}

static bool has_name(GPtrArray *names, const char *name)
{
    return g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
}

Override *choice_override(const Choice *choice, const char *name)
{
    for (guint i = 0; i < choice->overrides->len; i++)
        if (has_name(((Override *)g_ptr_array_index(choice->overrides, i))->names, name))
            return g_ptr_array_index(choice->overrides, i);
    return NULL;
}

static bool add_override(Choice *choice, const char *text, GError **error)
{
    Override *override = POOL_NEW(choice->pool, Override);
    override->text = text;
    override->document = document_new(choice->pool, "--set", text, strlen(text));
    Span names = {NULL, NULL};
    if (!span_cut(span_of(override->document->text), "=", &names, &override->values) || span_is_empty(names) ||
        span_is_empty(override->values))
        return fail_with(error, EXIT_BAD_INPUT, "--set takes NAME=VALUES, as in 'n=1Mi,4Mi', not '%s'", text);
    g_autofree char *list = span_copy(names);
    override->names = split_names(choice->pool, (const char *const[]){list, NULL});
    for (guint i = 0; i < override->names->len; i++)
        if (choice_override(choice, g_ptr_array_index(override->names, i)))
            return fail_with(error, EXIT_BAD_INPUT, "--set names '%s' twice; give its values as one list",
                             (const char *)g_ptr_array_index(override->names, i));
    g_ptr_array_add(choice->overrides, override);
    return true;
}

Choice *choice_new(Pool *pool, const Selection *selection, GError **error)
{
    const Selection given = selection ? *selection : (Selection){0};
    Choice *choice = POOL_NEW(pool, Choice);
    *choice = (Choice){.pool = pool,
                       .benches = split_names(pool, (const char *const *)given.benches),
                       .variants = split_names(pool, (const char *const *)given.variants),
                       .overrides = pool_list(pool)};
    for (char **set = given.sets; set && *set; set++)
        if (!add_override(choice, *set, error))
            return NULL;
    return choice;
}

bool choice_has_bench(const Choice *choice, const char *bench, const char *family)
{
    return choice->benches->len == 0 || has_name(choice->benches, bench) || has_name(choice->benches, family);
}

bool choice_has_variant(const Choice *choice, const char *variant)
{
    return choice->variants->len == 0 || has_name(choice->variants, variant);
}

const List *override_list(const Choice *choice, Override *override, KeyId key, GError **error)
{
    if (override->lists[key])
        return override->lists[key];
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(override->document);
    const Reader reader = {choice->pool, diagnostics};
    Line *line = line_new(&reader, key, override->values);
    g_array_set_size(line->names, override->names->len);
    keys[key].read(&reader, line);
    override->lists[key] = diagnostics_pass(diagnostics, error) ? line->list : NULL;
    return override->lists[key];
}

static bool check_names(const GPtrArray *names, GHashTable *known, const char *option, const char *what, GError **error)
{
    enum { MOST_LISTED = 20 };
    for (guint i = 0; i < names->len; i++) {
        const char *name = g_ptr_array_index(names, i);
        if (g_hash_table_contains(known, name))
            continue;
        g_autoptr(GPtrArray) sorted = g_ptr_array_new();
        GHashTableIter iterator;
        g_hash_table_iter_init(&iterator, known);
        for (gpointer key = NULL; g_hash_table_iter_next(&iterator, &key, NULL);)
            g_ptr_array_add(sorted, key);
        g_ptr_array_sort(sorted, compare_texts);
        const bool listed = sorted->len > 0 && sorted->len <= MOST_LISTED;
        g_ptr_array_add(sorted, NULL);
        g_autofree char *hint = suggestion(name, (const char *const *)sorted->pdata);
        g_autofree char *all = g_strjoinv(", ", (char **)sorted->pdata);
        return fail_with(error, EXIT_BAD_INPUT, "%s: unknown %s '%s'%s%s", option, what, name,
                         *hint || !listed ? hint : "; there are ", *hint || !listed ? "" : all);
    }
    return true;
}

bool choice_check_names(const Choice *choice, GHashTable *benches, GHashTable *variants, GHashTable *parameters,
                        GError **error)
{
    if (!check_names(choice->benches, benches, "--bench", "bench", error) ||
        !check_names(choice->variants, variants, "--variant", "variant", error))
        return false;
    for (guint i = 0; i < choice->overrides->len; i++) {
        const Override *override = g_ptr_array_index(choice->overrides, i);
        if (!check_names(override->names, parameters, "--set", "parameter", error))
            return false;
    }
    return true;
}

void append_comparable(GString *out, Value value)
{
    int64_t whole = 0;
    value_append_text(out, value.kind == VALUE_DOUBLE && value_whole(value, &whole) ? value_integer(whole) : value);
}

void append_comparable_row(GString *out, const List *list, uint64_t row)
{
    for (guint column = 0; column < list->width; column++)
        append_comparable(g_string_append(out, column > 0 ? ", " : ""), list_value(list, row, column));
}

// A word goes in quotes unless a list would read it as itself.
static char *spell_value(const Param *param)
{
    g_autofree char *text = param_display(param);
    Span rest = span_of(text);
    const bool is_type = type_read(&rest) && span_is_empty(rest);
    const bool is_name = g_regex_match_simple("^[A-Za-z_]\\w*$", text, G_REGEX_RAW, 0) &&
                         (!expr_reserves(text) || value_word(text).kind == VALUE_BOOL);
    const bool bare = isfinite(param->number) || is_type || is_name || g_str_equal(param->name, keys[KEY_ARCH].name);
    const char *quote = bare ? "" : strchr(text, '"') ? "'" : "\"";
    return g_strconcat(param->name, "=", quote, text, quote, NULL);
}

void selection_spell(const Point *point, GStrvBuilder *words)
{
    g_strv_builder_add_many(words, "--bench", point->bench, "--variant", point->variant, NULL);
    for (guint i = 0; i < point->params->len; i++) {
        g_autofree char *set = spell_value(&g_array_index(point->params, Param, i));
        g_strv_builder_add_many(words, "--set", set, NULL);
    }
}
