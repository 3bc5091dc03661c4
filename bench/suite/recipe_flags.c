#include "bench/suite/recipe_flags.h"

#include <string.h>

typedef struct {
    const char *name;
    bool takes_value;
} Loosening;

// What a truth is built without.
static const Loosening loosenings[] = {
    {"use_fast_math", false}, {"ftz", true},    {"prec-div", true},      {"prec-sqrt", true},
    {"fmad", true},           {"G", false},     {"device-debug", false}, {"maxrregcount", true},
    {"ffast-math", false},    {"Ofast", false},
};

static bool is_option(const char *argument, const char *name)
{
    const char *word = argument + strspn(argument, "-");
    return word > argument && strcspn(word, "= ") == strlen(name) && g_str_has_prefix(word, name);
}

static const Loosening *find_loosening(const char *argument)
{
    for (size_t i = 0; i < G_N_ELEMENTS(loosenings); i++)
        if (is_option(argument, loosenings[i].name))
            return &loosenings[i];
    return NULL;
}

static bool forwards(const char *argument)
{
    return is_option(argument, "Xptxas") || is_option(argument, "ptxas-options") || is_option(argument, "Xcompiler") ||
           is_option(argument, "compiler-options");
}

// The options of an -Xptxas or -Xcompiler that do not loosen.
static char *strict_options(const char *options)
{
    g_auto(GStrv) items = g_strsplit(options, ",", -1);
    GString *kept = g_string_new(NULL);
    for (char **item = items; *item; item++)
        if (!find_loosening(*item))
            g_string_append(g_string_append(kept, kept->len > 0 ? "," : ""), *item);
    return g_string_free(kept, FALSE);
}

GPtrArray *without_loosening(const GPtrArray *arguments)
{
    GPtrArray *kept = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < arguments->len; i++) {
        const char *argument = g_ptr_array_index(arguments, i);
        const char *equals = strchr(argument, '=');
        const Loosening *loosening = find_loosening(argument);
        if (loosening) {
            i += loosening->takes_value && !equals;
        } else if (forwards(argument) && (equals || i + 1 < arguments->len)) {
            g_autofree char *options = strict_options(equals ? equals + 1 : g_ptr_array_index(arguments, ++i));
            if (*options) {
                g_ptr_array_add(kept, g_strndup(argument, strcspn(argument, "=")));
                g_ptr_array_add(kept, g_steal_pointer(&options));
            }
        } else {
            g_ptr_array_add(kept, g_strdup(argument));
        }
    }
    return kept;
}

// An argument that is nothing but a {name} may stand for several, or for none.
static void substitute(const Env *env, const char *word, GPtrArray *arguments)
{
    Span rest = span_of(word);
    const Span first = flag_placeholder(rest);
    const bool alone = first.start == rest.start && first.end == rest.end;
    g_autoptr(GString) text = g_string_new(NULL);
    for (Span found = first; found.start < found.end; found = flag_placeholder(rest)) {
        g_autofree char *text_of_name = span_copy((Span){found.start + 1, found.end - 1});
        const Name *name = scope_find_declared(env->scope, text_of_name);
        g_string_append_len(text, rest.start, (name ? found.start : found.end) - rest.start);
        if (name)
            value_append_cpp(text, env->values[name_index(env->scope, name)]);
        rest.start = found.end;
    }
    g_string_append(text, rest.start);
    g_auto(GStrv) pieces = g_strsplit(text->str, " ", alone ? -1 : 1);
    for (char **piece = pieces; *piece; piece++)
        if (**piece)
            g_ptr_array_add(arguments, g_strdup(*piece));
}

void recipe_add_flags(Recipe *recipe, const Env *env, const Line *line, bool truth)
{
    g_autoptr(GPtrArray) written = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < line->words->len; i++)
        substitute(env, word_at(line->words, i)->text, written);
    g_autoptr(GPtrArray) arguments = truth ? without_loosening(written) : g_ptr_array_ref(written);
    for (guint i = 0; i < arguments->len; i++) {
        const Flag flag = {g_string_chunk_insert(recipe->texts, g_ptr_array_index(arguments, i)),
                           g_string_chunk_insert(recipe->texts, line->origin)};
        g_array_append_val(recipe->flags, flag);
    }
}
