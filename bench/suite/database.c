#include "bench/suite/database.h"

#include "results/error.h"

#include <jansson.h>
#include <string.h>

typedef struct {
    const json_t *json;
    const char *directory, *file;
    GStrv words; // Split when they are first needed: a large project has 100,000 entries.
    NvccLine *line;
} DatabaseEntry;

struct Database {
    Pool *pool;
    const char *path, *target;
    json_t *root;
    GPtrArray *entries;  // DatabaseEntry.
    GHashTable *by_file; // A real path -> an array of its DatabaseEntry.
};

static void entry_free(DatabaseEntry *entry)
{
    g_strfreev(entry->words);
    g_free(entry);
}

void database_free(Database *database)
{
    json_decref(database->root);
    g_ptr_array_unref(database->entries);
    g_free(database);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Database, database_free)

static const char *text_of(const json_t *entry, const char *member)
{
    return json_string_value(json_object_get(entry, member));
}

// NULL if the entry has no well-formed command.
static const char *const *words_of(DatabaseEntry *entry)
{
    const json_t *arguments = json_object_get(entry->json, "arguments");
    if (!entry->words && arguments) {
        entry->words = g_new0(char *, json_array_size(arguments) + 1);
        for (size_t i = 0; json_is_string(json_array_get(arguments, i)); i++)
            entry->words[i] = g_strdup(json_string_value(json_array_get(arguments, i)));
    } else if (!entry->words && text_of(entry->json, "command")) {
        g_shell_parse_argv(text_of(entry->json, "command"), NULL, &entry->words, NULL);
    }
    const bool whole =
        entry->words && entry->words[0] && !(arguments && json_array_size(arguments) > g_strv_length(entry->words));
    return whole ? (const char *const *)entry->words : NULL;
}

// The compiler's word, after any launcher; NULL if it is not nvcc. CMake gives this flag to nvcc under any name.
static const char *const *find_nvcc(const char *const *words)
{
    for (const char *const *word = words; *word && **word != '-'; word++) {
        g_autofree char *name = g_path_get_basename(*word);
        if (g_str_has_prefix(name, "nvcc") || !g_strcmp0(word[1], "-forward-unknown-to-host-compiler"))
            return word;
    }
    return NULL;
}

// CMake puts a target's objects in CMakeFiles/NAME.dir, or with several configurations in NAME.dir/CONFIGURATION.
static char *object_folder(const char *target)
{
    g_auto(GStrv) parts = g_strsplit(target, ":", 2);
    return g_strconcat("CMakeFiles/", parts[0] ? parts[0] : "", ".dir/", parts[0] ? parts[1] : NULL, "/", NULL);
}

static bool is_cuda_object_in(DatabaseEntry *entry, const char *folder)
{
    const char *command = text_of(entry->json, "command");
    const char *const *words = command && !strstr(command, folder) ? NULL : words_of(entry);
    for (const char *const *word = words; word && *word; word++)
        if (g_str_equal(*word, "-o") && word[1] && strstr(word[1], folder))
            return find_nvcc(words);
    return false;
}

static bool add_entries(Database *database, GError **error)
{
    Pool *pool = database->pool;
    g_autofree char *home = g_path_get_dirname(database->path);
    g_autofree char *objects = database->target ? object_folder(database->target) : NULL;
    for (size_t i = 0; i < json_array_size(database->root); i++) {
        const json_t *json = json_array_get(database->root, i);
        if (!text_of(json, "directory") || !text_of(json, "file"))
            return fail_with(error, EXIT_BAD_INPUT, "entry %zu of '%s' lacks its \"directory\" or its \"file\"", i + 1,
                             database->path);
        DatabaseEntry *entry = g_new(DatabaseEntry, 1);
        *entry = (DatabaseEntry){.json = json};
        if (objects && !is_cuda_object_in(entry, objects)) {
            entry_free(entry);
            continue;
        }
        g_ptr_array_add(database->entries, entry);
        entry->directory = pool_keep(pool, g_canonicalize_filename(text_of(json, "directory"), home));
        entry->file = pool_keep(pool, real_path_from(entry->directory, text_of(json, "file")));
        if (!g_hash_table_contains(database->by_file, entry->file))
            g_hash_table_insert(database->by_file, (char *)entry->file, pool_list(pool));
        g_ptr_array_add(g_hash_table_lookup(database->by_file, entry->file), entry);
    }
    return !objects || database->entries->len > 0 ||
           fail_with(error, EXIT_BAD_INPUT,
                     "none of the %zu entries of '%s' runs nvcc for the CMake target '%s', whose objects would be in "
                     "'%s'; name a target that has a CUDA source",
                     json_array_size(database->root), database->path, database->target, objects);
}

Database *database_read(Pool *pool, const char *path, const char *target, GError **error)
{
    g_autoptr(Database) database = g_new(Database, 1);
    *database = (Database){
        pool, path, target, NULL, g_ptr_array_new_with_free_func((GDestroyNotify)entry_free), pool_table(pool)};
    json_error_t fault = {0};
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        fail_with(error, EXIT_BAD_INPUT,
                  "there is no compilation database '%s'; CMake writes one with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, "
                  "and 'bear -- make' does for Make",
                  path);
    else if (!(database->root = json_load_file(path, 0, &fault)))
        fail_with(error, EXIT_BAD_INPUT, "cannot read '%s' as JSON, at line %d: %s", path, fault.line, fault.text);
    else if (!json_is_array(database->root))
        fail_with(error, EXIT_BAD_INPUT, "'%s' is no compilation database, which is an array of entries", path);
    else if (add_entries(database, error))
        return g_steal_pointer(&database);
    return NULL;
}

// Leaves the line NULL if another compiler has the entry.
static bool read_line(const Database *database, DatabaseEntry *entry, GError **error)
{
    const char *const *words = words_of(entry);
    if (!words)
        return fail_with(error, EXIT_BAD_INPUT,
                         "the entry for '%s' in '%s' needs \"arguments\" that are strings, or a \"command\" whose "
                         "quotes are closed",
                         entry->file, database->path);
    const char *const *nvcc = find_nvcc(words);
    if (entry->line || !nvcc)
        return true;
    if (!(entry->line = nvcc_line_read(database->pool, entry->directory, nvcc + 1, error)))
        return false;
    g_autofree char *name = g_path_get_basename(entry->file);
    g_autofree char *home = g_path_get_basename(database->path);
    entry->line->nvcc = program_from(database->pool, entry->directory, *nvcc);
    entry->line->origin =
        pool_keep(database->pool, database->target ? g_strdup_printf("%s in target %s", name, database->target)
                                                   : g_strdup_printf("%s in %s", name, home));
    return true;
}

static char *spell_line(const NvccLine *line)
{
    GString *text = g_string_new(line->host_compiler);
    g_string_append_printf(text, "\n%s\n%d%d%d", line->nvcc, line->separable, line->lto, line->debug);
    for (guint i = 0; i < line->arches->len; i++) {
        g_autofree char *arch = arch_name(g_array_index(line->arches, Arch, i));
        g_string_append_printf(text, "\n%s", arch);
    }
    for (guint i = 0; i < line->flags->len; i++) {
        const NvccFlag *flag = &g_array_index(line->flags, NvccFlag, i);
        g_string_append_printf(text, "\n%s%s", flag->option, flag->value);
    }
    return g_string_free(text, FALSE);
}

static char *doubt_between(const Database *database, const DatabaseEntry *chosen, const DatabaseEntry *other)
{
    g_autofree char *first = spell_line(chosen->line), *second = spell_line(other->line);
    if (g_str_equal(first, second))
        return NULL;
    if (g_str_equal(chosen->file, other->file))
        return g_strdup_printf("'%s' compiles '%s' in several ways, and the first was taken; --cmake-target chooses",
                               database->path, chosen->file);
    return g_strdup_printf("'%s' has other flags for '%s' than for '%s', whose flags were taken for both",
                           database->path, other->file, chosen->file);
}

// Says what the database has in place of an entry for `source`.
static void append_near_miss(GString *message, const Database *database, const char *source)
{
    const GPtrArray *own = g_hash_table_lookup(database->by_file, source);
    if (own) {
        g_string_append_printf(message, ", which it compiles with '%s'", words_of(g_ptr_array_index(own, 0))[0]);
        return;
    }
    for (guint i = 0; i < database->entries->len; i++) {
        const DatabaseEntry *entry = g_ptr_array_index(database->entries, i);
        if (g_str_has_suffix(entry->file, strrchr(source, '/'))) {
            g_string_append_printf(message, ", though one is for '%s'", entry->file);
            return;
        }
    }
}

static void fail_to_find(const Database *database, const GPtrArray *sources, GError **error)
{
    g_autoptr(GString) searched = g_string_new(NULL);
    for (guint i = 0; i < sources->len; i++) {
        g_string_append_printf(searched, "%s'%s'", i ? " or " : "", (const char *)sources->pdata[i]);
        append_near_miss(searched, database, sources->pdata[i]);
    }
    fail_with(error, EXIT_BAD_INPUT,
              "none of the %u entries of '%s' runs nvcc on %s; write the database again, or add a file that "
              "the project compiles to 'source'",
              database->entries->len, database->path, searched->str);
}

const NvccLine *database_find(Database *database, const GPtrArray *sources, char **doubt, GError **error)
{
    DatabaseEntry *chosen = NULL;
    for (guint i = 0; i < sources->len; i++) {
        const GPtrArray *entries = g_hash_table_lookup(database->by_file, sources->pdata[i]);
        for (guint k = 0; entries && k < entries->len; k++) {
            DatabaseEntry *entry = g_ptr_array_index(entries, k);
            if (!read_line(database, entry, error))
                return NULL;
            if (entry->line && !chosen)
                chosen = entry;
            else if (entry->line && !*doubt)
                *doubt = doubt_between(database, chosen, entry);
        }
    }
    if (!chosen && database->target)
        chosen = g_ptr_array_index(database->entries, 0);
    if (!chosen)
        fail_to_find(database, sources, error);
    return chosen && read_line(database, chosen, error) ? chosen->line : NULL;
}
