#include "bench/suite/inherit.h"

#include "bench/suite/database.h"

#include <string.h>

typedef struct {
    const Reader *reader;
    SuiteFile *suite;
    Project project;
    GHashTable *databases; // A path -> its Database, or NULL if it could not be read.
} Heir;

// The same place in another tree, if the path is in `from`; else NULL.
static char *counterpart(const char *path, const char *from, const char *to)
{
    const char *rest = from && g_str_has_prefix(path, from) ? path + strlen(from) : NULL;
    return rest && (!*rest || *rest == '/') ? g_strconcat(to, rest, NULL) : NULL;
}

// A path of the suite, as the project's build knows it.
static char *checkout_path(const Heir *heir, const char *written)
{
    g_autofree char *path = real_path_from(heir->suite->folder, written);
    g_autofree char *original = counterpart(path, heir->project.copy, heir->project.checkout);
    return real_path_from("/", original ? original : path);
}

// A commit must be built with its own headers. Those that the build generated are only in the checkout.
static void follow_into_copy(const Heir *heir, const NvccLine *line)
{
    for (guint i = 0; i < line->flags->len; i++) {
        NvccFlag *flag = &g_array_index(line->flags, NvccFlag, i);
        const bool movable = flag->kind >= NVCC_FOLDER && !g_str_has_prefix(flag->value, heir->project.copy);
        g_autofree char *moved = movable ? counterpart(flag->value, heir->project.checkout, heir->project.copy) : NULL;
        if (moved && g_file_test(moved, G_FILE_TEST_EXISTS))
            flag->value = pool_keep(heir->suite->pool, g_steal_pointer(&moved));
    }
}

static void free_database(gpointer database)
{
    if (database)
        database_free(database);
}

// NULL with no error if that was reported before.
static Database *open_database(const Heir *heir, char *found, const char *target, GError **error)
{
    Pool *pool = heir->suite->pool;
    pool_keep(pool, found);
    char *path = g_file_test(found, G_FILE_TEST_IS_DIR)
                     ? pool_keep(pool, g_build_filename(found, "compile_commands.json", NULL))
                     : found;
    char *key = pool_keep(pool, g_strconcat(path, "\n", target, NULL));
    if (!g_hash_table_contains(heir->databases, key))
        g_hash_table_insert(heir->databases, key, database_read(pool, path, target, error));
    return g_hash_table_lookup(heir->databases, key);
}

// The real paths of a scope's sources that are files. `*at` is where the first stands.
static GPtrArray *local_sources(const Heir *heir, const Scope *scope, const char **at)
{
    GPtrArray *sources = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < scope->lines->len; i++) {
        const Line *line = line_at(scope->lines, i);
        for (guint k = 0; line->key == KEY_SOURCE && k < line->words->len; k++) {
            const Word *word = word_at(line->words, k);
            if (source_is_library(word->text))
                continue;
            *at = sources->len ? *at : word->at;
            g_ptr_array_add(sources, checkout_path(heir, word->text));
        }
    }
    return sources;
}

static void inherit(const Heir *heir, Scope *scope)
{
    const Project *project = &heir->project;
    const Line *own = scope->settings[KEY_COMPILE_COMMANDS];
    const bool given = project->commands && (!own || own->level == LEVEL_SUITE);
    if (!given && !own)
        return;
    const char *at = given ? scope->bench->section->at : own->value.start;
    g_autoptr(GError) error = NULL;
    Database *database = open_database(
        heir, given ? real_path_from(".", project->commands) : checkout_path(heir, word_at(own->words, 0)->text),
        project->target, &error);
    g_autoptr(GPtrArray) sources = database ? local_sources(heir, scope, &at) : NULL;
    g_autofree char *doubt = NULL;
    if (sources && (sources->len > 0 || project->target))
        scope->inherited = database_find(database, sources, &doubt, &error);
    if (error)
        complain(heir->reader->diagnostics, at, "%s", error->message);
    if (doubt && !g_ptr_array_find_with_equal_func(heir->suite->notes, doubt, g_str_equal, NULL))
        g_ptr_array_add(heir->suite->notes, pool_keep(heir->suite->pool, g_steal_pointer(&doubt)));
    if (scope->inherited && project->copy)
        follow_into_copy(heir, scope->inherited);
}

void suite_inherit(const Reader *reader, SuiteFile *suite, const Project *project)
{
    g_autoptr(GHashTable) databases = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_database);
    const Heir heir = {reader, suite, *project, databases};
    for (guint i = 0; i < suite->benches->len; i++) {
        const Bench *bench = g_ptr_array_index(suite->benches, i);
        for (guint k = 0; k < bench->scopes->len; k++)
            inherit(&heir, g_ptr_array_index(bench->scopes, k));
    }
    if (heir.project.target && !heir.project.copy && g_hash_table_size(databases) == 0)
        complain(reader->diagnostics, suite->document->text,
                 "--cmake-target needs a database; name one with --compile-commands, or 'compile_commands' in [suite]");
}

bool inherited_switch(const Env *env, KeyId key)
{
    const NvccLine *line = env->scope->inherited;
    if (!line)
        return false;
    if (key == KEY_DEBUG)
        return line->debug && !env_setting(env, KEY_LTO, value_bool(false)).integer;
    if (key == KEY_LTO)
        return line->lto && env->arch.real && env_switch(env, KEY_SEPARABLE) && !env_switch(env, KEY_DEBUG);
    return line->separable;
}

const NvccLine *inherited_line(const Scope *scope, bool truth)
{
    return (truth ? (const Scope *)g_ptr_array_index(scope->bench->scopes, 0) : scope)->inherited;
}

static GHashTable *own_settings(const Recipe *recipe)
{
    GHashTable *settings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Flag *flags = (const Flag *)recipe->flags->data;
    for (guint i = 0; i < recipe->flags->len; i++) {
        char *setting = nvcc_setting(
            (const char *const[]){flags[i].text, i + 1 < recipe->flags->len ? flags[i + 1].text : NULL, NULL});
        if (setting)
            g_hash_table_add(settings, setting);
    }
    const GArray *const definitions[] = {recipe->defines, recipe->constants};
    for (size_t i = 0; i < G_N_ELEMENTS(definitions); i++)
        for (guint k = 0; k < definitions[i]->len; k++)
            g_hash_table_add(settings, g_strconcat("-D", g_array_index(definitions[i], Definition, k).name, NULL));
    return settings;
}

static void insert_flags(Recipe *recipe, guint place, const GPtrArray *arguments, const char *origin)
{
    for (guint i = 0; i < arguments->len; i++) {
        const Flag flag = {g_string_chunk_insert(recipe->texts, arguments->pdata[i]), origin};
        g_array_insert_val(recipe->flags, place + i, flag);
    }
}

void recipe_inherit_flags(Recipe *recipe, const NvccLine *line, bool truth)
{
    g_autoptr(GHashTable) replaced = own_settings(recipe);
    g_autoptr(GPtrArray) options = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < line->flags->len; i++) {
        const NvccFlag *flag = &g_array_index(line->flags, NvccFlag, i);
        if (!flag->setting || !g_hash_table_contains(replaced, flag->setting))
            g_ptr_array_add(flag->kind == NVCC_FOLDER ? folders : options,
                            g_strconcat(flag->option, flag->value, NULL));
    }
    g_autoptr(GPtrArray) kept = truth ? without_loosening(options) : g_ptr_array_ref(options);
    const char *origin = g_string_chunk_insert(recipe->texts, line->origin);
    // The last option holds, and the first folder.
    insert_flags(recipe, 0, kept, origin);
    insert_flags(recipe, recipe->flags->len, folders, origin);
}
