#include "bench/compile/sources.h"

#include "bench/compile/workspace.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Sources *sources;
    const GPtrArray *folders;
    GHashTable *by_real_path;
} Reading;

static void source_free(Source *source)
{
    g_free(source->path);
    g_free(source->text);
    scan_free(source->scan);
    g_ptr_array_unref(source->included);
    g_free(source->copy);
    g_free(source);
}

static Source *read_source(Reading *reading, const char *folder, const char *name)
{
    g_autofree char *path = g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(folder, name, NULL);
    g_autofree char *real = realpath(path, NULL);
    Source *source = real ? g_hash_table_lookup(reading->by_real_path, real) : NULL;
    char *text = NULL;
    if (source || !real || !g_file_test(real, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(real, &text, NULL, NULL))
        return source;
    source = g_new(Source, 1);
    *source = (Source){g_steal_pointer(&path), text, scan_new(text), g_ptr_array_new(), NULL};
    g_hash_table_insert(reading->by_real_path, g_steal_pointer(&real), source);
    g_ptr_array_add(reading->sources->all, source);
    return source;
}

// `operand` has its quotes or angle brackets.
static Source *read_included(Reading *reading, const char *includer, const char *operand)
{
    if (strlen(operand) < 3 || (operand[0] != '"' && operand[0] != '<'))
        return NULL;
    g_autofree char *name = g_strndup(operand + 1, strlen(operand) - 2);
    g_autofree char *beside = g_path_get_dirname(includer);
    Source *source = operand[0] == '"' ? read_source(reading, beside, name) : NULL;
    for (guint i = 0; !source && i < reading->folders->len; i++)
        source = read_source(reading, g_ptr_array_index(reading->folders, i), name);
    return source;
}

Sources *sources_read(const GPtrArray *names, const GPtrArray *folders)
{
    Sources *sources = g_new(Sources, 1);
    *sources = (Sources){g_ptr_array_new_with_free_func((GDestroyNotify)source_free), g_ptr_array_new()};
    g_autoptr(GHashTable) by_real_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reading reading = {sources, folders, by_real_path};
    for (guint i = 0; i < names->len; i++) {
        const char *name = g_ptr_array_index(names, i);
        g_ptr_array_add(sources->listed,
                        name[0] == '<' ? read_included(&reading, "", name) : read_source(&reading, ".", name));
    }
    // The array grows as headers are found.
    for (guint i = 0; i < sources->all->len; i++) {
        const Source *source = g_ptr_array_index(sources->all, i);
        for (guint k = 0; k < source->scan->directives->len; k++) {
            const Directive *directive = &g_array_index(source->scan->directives, Directive, k);
            const bool includes = g_str_equal(directive->word, "include");
            g_ptr_array_add(source->included,
                            includes ? read_included(&reading, source->path, directive->operand) : NULL);
        }
    }
    return sources;
}

void sources_free(Sources *sources)
{
    g_ptr_array_unref(sources->all);
    g_ptr_array_unref(sources->listed);
    g_free(sources);
}

static bool overrides(const Directive *directive, const GArray *defines)
{
    if (directive->guarded || !(g_str_equal(directive->word, "define") || g_str_equal(directive->word, "undef")))
        return false;
    for (guint i = 0; i < defines->len; i++)
        if (g_str_equal(g_array_index(defines, Definition, i).name, directive->operand))
            return true;
    return false;
}

static bool needs_copy(const Source *source, const GArray *defines)
{
    for (guint i = 0; i < source->included->len; i++) {
        const Source *header = g_ptr_array_index(source->included, i);
        if ((header && header->copy) || overrides(&g_array_index(source->scan->directives, Directive, i), defines))
            return true;
    }
    return false;
}

// Its lines keep their numbers and their file's name, and its includes lead where the original's do.
static bool write_copy(const Source *source, const GArray *defines, GPtrArray *notes, GError **error)
{
    g_autoptr(GString) copy = g_string_new(source->path);
    g_string_replace(copy, "\\", "\\\\", 0);
    g_string_replace(copy, "\"", "\\\"", 0);
    g_string_append(g_string_prepend(copy, "#line 1 \""), "\"\n");
    size_t done = g_str_has_prefix(source->text, "\xEF\xBB\xBF") ? 3 : 0;
    for (guint i = 0; i < source->included->len; i++) {
        const Directive *directive = &g_array_index(source->scan->directives, Directive, i);
        const Source *header = g_ptr_array_index(source->included, i);
        if (!header && !overrides(directive, defines))
            continue;
        g_string_append_len(copy, source->text + done, (gssize)(directive->start - done));
        if (header) {
            g_autofree char *operand = include_operand(header->copy ? header->copy : header->path);
            g_string_append_printf(copy, "#include %s", operand);
        } else {
            g_autofree char *name = g_path_get_basename(source->path);
            g_ptr_array_add(notes, g_strdup_printf("'define %s' replaces the #%s at %s:%u: a copy without that line "
                                                   "was compiled",
                                                   directive->operand, directive->word, name, directive->line));
        }
        for (done = directive->start; done < directive->end; done++)
            if (source->text[done] == '\n')
                g_string_append_c(copy, '\n');
    }
    return work_file_write(source->copy, g_string_append(copy, source->text + done)->str, error);
}

bool sources_override(Sources *sources, const GArray *defines, const char *folder, GPtrArray *notes, GError **error)
{
    for (bool more = true; more;) {
        more = false;
        for (guint i = 0; i < sources->all->len; i++) {
            Source *source = g_ptr_array_index(sources->all, i);
            if (!source->copy && needs_copy(source, defines)) {
                source->copy = g_strdup_printf("%s/cubench-copy-%u.cuh", folder, i);
                more = true;
            }
        }
    }
    for (guint i = 0; i < sources->all->len; i++) {
        const Source *source = g_ptr_array_index(sources->all, i);
        if (source->copy && !write_copy(source, defines, notes, error))
            return false;
    }
    return true;
}

static bool is_header(const char *name)
{
    return name[0] == '<' || g_regex_match_simple("\\.(cuh|h|hh|hpp|hxx|h\\+\\+|inc|inl|ipp|tpp)$", name,
                                                  G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

// How well a source, with all that it includes, knows the names in `wanted`.
static guint acquaintance(Source *source, const Scan *wanted)
{
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    if (source)
        g_ptr_array_add(reached, source);
    for (guint i = 0; i < reached->len; i++) {
        const GPtrArray *included = ((const Source *)g_ptr_array_index(reached, i))->included;
        for (guint k = 0; k < included->len; k++)
            if (included->pdata[k] && g_hash_table_add(seen, included->pdata[k]))
                g_ptr_array_add(reached, included->pdata[k]);
    }
    guint total = 0;
    for (guint k = 0; k < wanted->tokens->len; k++) {
        guint best = NAME_UNKNOWN;
        for (guint i = 0; i < reached->len; i++) {
            GHashTable *names = ((const Source *)g_ptr_array_index(reached, i))->scan->names;
            best = MAX(best, GPOINTER_TO_UINT(g_hash_table_lookup(names, scan_token(wanted, k))));
        }
        total += best;
    }
    return total;
}

// The first of the units that best know the names in `code`. `heads` has each unit's Source.
static guint home_of(const GPtrArray *heads, const char *code)
{
    g_autoptr(Scan) wanted = scan_new(code);
    guint home = 0, best = 0;
    for (guint i = 0; heads->len > 1 && i < heads->len; i++) {
        const guint score = acquaintance(g_ptr_array_index(heads, i), wanted);
        if (score > best) {
            best = score;
            home = i;
        }
    }
    return home;
}

static void find_homes(Layout *layout, const Recipe *recipe, const GPtrArray *heads)
{
    for (guint i = 0; i < recipe->entries->len; i++) {
        const guint home = home_of(heads, g_array_index(recipe->entries, Entry, i).kernel);
        g_array_append_val(layout->entries, home);
    }
    const bool has_symbols = recipe->kind == RECIPE_LAUNCH || recipe->kind == RECIPE_CALL;
    for (guint i = 0; has_symbols && i < recipe->symbols->len; i++) {
        const guint home = home_of(heads, g_ptr_array_index(recipe->symbols, i));
        g_array_append_val(layout->symbols, home);
    }
    g_autoptr(GString) code = g_string_new(recipe->setup);
    g_string_append_printf(code, "\n%s", recipe->call ? recipe->call : "");
    for (guint i = 0; i < recipe->formulas->len; i++)
        g_string_append_printf(code, "\n%s", g_array_index(recipe->formulas, Formula, i).code);
    layout->body = recipe->kind == RECIPE_LAUNCH ? G_MAXUINT : home_of(heads, code->str);
}

Layout sources_layout(const Sources *sources, const Recipe *recipe, bool separable)
{
    Layout layout = {
        .units = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
        .entries = g_array_new(FALSE, FALSE, sizeof(guint)),
        .symbols = g_array_new(FALSE, FALSE, sizeof(guint)),
    };
    g_autoptr(GPtrArray) heads = g_ptr_array_new();
    for (guint i = 0; separable && i < recipe->sources->len; i++)
        if (!is_header(g_ptr_array_index(recipe->sources, i)))
            g_ptr_array_add(heads, g_ptr_array_index(sources->listed, i));
    find_homes(&layout, recipe, heads);

    for (guint unit = 0; unit < MAX(heads->len, 1); unit++) {
        GPtrArray *names = g_ptr_array_new();
        const bool takes_headers = unit == layout.body || layout_describes(&layout, unit);
        for (guint i = 0, head = 0; i < recipe->sources->len; i++) {
            const Source *source = g_ptr_array_index(sources->listed, i);
            char *name = g_ptr_array_index(recipe->sources, i);
            if (!separable || (is_header(name) ? takes_headers : head++ == unit))
                g_ptr_array_add(names, source && source->copy ? source->copy : name);
        }
        g_ptr_array_add(layout.units, names);
    }
    return layout;
}
