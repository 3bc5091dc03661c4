#include "bench/project/editor.h"

#include "bench/compile/command_line.h"
#include "bench/compile/workspace.h"
#include "bench/project/settings.h"
#include "bench/suite/syntax.h"
#include "results/error.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>

#define DATABASE_NAME "compile_commands.json"
#define OWN_FILE "%s/cubench-%zu.%s"

typedef struct {
    char *folder;
    json_t *entries;
    GHashTable *sources; // Those that have an entry.
    GHashTable *builds;  // Those that were looked at.
} VariantDatabase;

static void variant_database_free(VariantDatabase *database)
{
    g_free(database->folder);
    json_decref(database->entries);
    g_hash_table_unref(database->sources);
    g_hash_table_unref(database->builds);
    g_free(database);
}

static char *variant_folder(const char *folder, const char *variant)
{
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    return g_build_filename(absolute, variant, NULL);
}

bool editor_databases_check(const Run *run, const char *folder, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        if (!g_hash_table_add(seen, (char *)point->variant))
            continue;
        g_autofree char *home = variant_folder(folder, point->variant);
        g_autofree char *path = g_build_filename(home, DATABASE_NAME, NULL);
        g_autofree char *mark = g_strdup_printf(OWN_FILE, home, (size_t)0, "options");
        if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(mark, G_FILE_TEST_EXISTS))
            return fail_with(error, EXIT_BAD_INPUT,
                             "'%s' exists, and cubench did not write it; give --write-commands another folder", path);
        if (g_mkdir_with_parents(home, 0777) != 0)
            return fail_with(error, EXIT_BAD_INPUT, "cannot make the folder '%s': %s", home, g_strerror(errno));
    }
    return true;
}

static void add_word(json_t *arguments, const char *start, const char *rest)
{
    g_autofree char *word = g_strconcat(start, rest, NULL);
    g_autofree char *valid = g_utf8_make_valid(word, -1);
    json_array_append_new(arguments, json_string(valid));
}

// Adds to `arguments` what both nvcc and clang know, and returns the text of a file of options with the rest.
static char *divide_flags(const Build *build, const NvccLine *line, json_t *arguments)
{
    GString *options = g_string_new(NULL);
    Arch arch = {0};
    arch_parse(build->arch, &arch);
    g_autofree char *gencode =
        line->lto ? g_strdup_printf("-arch=lto_%.*s", (int)strcspn(build->arch, "-"), build->arch) : arch_gencode(arch);
    g_string_append_printf(options, "%s\n%s%s", gencode, line->separable ? "-rdc=true\n" : "",
                           line->debug ? "-G\n" : "");
    if (line->host_compiler)
        options_file_add(options, "-ccbin=", line->host_compiler);
    for (guint i = 0; i < line->flags->len; i++) {
        const NvccFlag *flag = &g_array_index(line->flags, NvccFlag, i);
        g_autofree char *option = g_strndup(flag->option, strcspn(flag->option, "="));
        if (flag->kind == NVCC_MACRO || g_str_equal(flag->option, "-std=") || g_str_equal(flag->option, "-I")) {
            add_word(arguments, flag->option, flag->value);
        } else if (flag->kind != NVCC_OPTION && !g_str_equal(flag->option, "-L")) {
            add_word(arguments, option, NULL);
            add_word(arguments, flag->value, NULL);
        } else {
            g_autofree char *whole = g_strconcat(flag->option, flag->value, NULL);
            options_file_add(options, "", whole);
        }
    }
    return g_string_free(options, FALSE);
}

static bool add_entry(const VariantDatabase *database, const Build *build, const char *source, GError **error)
{
    g_auto(BuildSettings) settings = {0};
    if (!build_settings_read(build, &settings, error))
        return false;
    const size_t number = json_array_size(database->entries);
    g_autofree char *options_path = g_strdup_printf(OWN_FILE, database->folder, number, "options");
    g_autofree char *header_path = g_strdup_printf(OWN_FILE, database->folder, number, "cuh");
    json_t *arguments = json_array();
    add_word(arguments, settings.line->nvcc, NULL);
    // clang, which would refuse nvcc's own options, takes this for an -o and passes over it.
    add_word(arguments, "-optf=", options_path);
    g_autofree char *options = divide_flags(build, settings.line, arguments);
    const char *const ending[] = {"-include", header_path, "-x", "cu", "-c", source};
    for (size_t i = settings.header->len > 0 ? 0 : 2; i < G_N_ELEMENTS(ending); i++)
        add_word(arguments, ending[i], NULL);
    json_t *entry = json_pack("{ss ss so}", "directory", settings.folder, "file", source, "arguments", arguments);
    if (json_array_append_new(database->entries, entry) != 0)
        return fail_with(error, EXIT_BAD_INPUT, "the path '%s' is not UTF-8, which JSON needs", source);
    return work_file_write(options_path, options, error) &&
           (settings.header->len == 0 || work_file_write(header_path, settings.header->str, error));
}

static bool add_point(const VariantDatabase *database, const SuiteFile *suite, const Point *point, GError **error)
{
    if (!g_hash_table_add(database->builds, point->build))
        return true;
    g_auto(Recipes) recipes = point_recipes(suite, point, (Arch){0});
    for (guint i = 0; i < recipes.build->sources->len; i++) {
        const char *name = g_ptr_array_index(recipes.build->sources, i);
        g_autofree char *source = g_path_is_absolute(name) ? g_canonicalize_filename(name, NULL) : NULL;
        if (source && g_hash_table_add(database->sources, g_strdup(source)) &&
            !add_entry(database, point->build, source, error))
            return false;
    }
    return true;
}

static bool save(const VariantDatabase *database, GError **error)
{
    g_autofree char *path = g_build_filename(database->folder, DATABASE_NAME, NULL);
    g_autofree char *json = json_dumps(database->entries, JSON_INDENT(2));
    g_autofree char *text = g_strconcat(json, "\n", NULL);
    return json_array_size(database->entries) == 0 || work_file_write(path, text, error);
}

bool editor_databases_write(const SuiteFile *suite, const Run *run, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) databases = g_ptr_array_new_with_free_func((GDestroyNotify)variant_database_free);
    g_autoptr(GHashTable) by_variant = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        VariantDatabase *database = g_hash_table_lookup(by_variant, point->variant);
        if (!database) {
            database = g_new(VariantDatabase, 1);
            *database = (VariantDatabase){variant_folder(folder, point->variant), json_array(),
                                          g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                          g_hash_table_new(NULL, NULL)};
            g_ptr_array_add(databases, database);
            g_hash_table_insert(by_variant, (char *)point->variant, database);
        }
        if (!add_point(database, suite, point, error))
            return false;
    }
    for (guint i = 0; i < databases->len; i++)
        if (!save(g_ptr_array_index(databases, i), error))
            return false;
    return true;
}
