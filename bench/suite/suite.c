// Reads a suite: its sections, then its benches and their scopes, then the rules.
#include "bench/suite/inherit.h"
#include "bench/suite/job.h"
#include "results/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

// Each scope holds the lines that it inherits, so this bounds the time and memory of a suite that is small itself.
enum { MOST_INHERITED_LINES = 500000 };

const Line *section_line(const Section *section, KeyId key)
{
    for (guint i = section ? section->lines->len : 0; i-- > 0;)
        if (line_at(section->lines, i)->key == key && !line_at(section->lines, i)->broken)
            return line_at(section->lines, i);
    return NULL;
}

char *suite_path(const SuiteFile *suite, const char *path)
{
    return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(suite->folder, path, NULL);
}

static char *suggest_section(const SuiteFile *suite, Level level, const char *name)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < suite->sections->len; i++) {
        const Section *section = g_ptr_array_index(suite->sections, i);
        if (section->level == level)
            g_ptr_array_add(names, (char *)section->name);
    }
    g_ptr_array_add(names, NULL);
    return suggestion(name, (const char *const *)names->pdata);
}

static const Section *find_parent(const Reader *reader, const SuiteFile *suite, GHashTable *parents,
                                  const Section *child)
{
    g_autofree char *name = g_strndup(child->name, strcspn(child->name, "."));
    const Section *parent = g_hash_table_lookup(parents, name);
    if (!parent && diagnostics_wants(reader->diagnostics, child->at)) {
        g_autofree char *hint = suggest_section(suite, LEVEL_BENCH, name);
        complain(reader->diagnostics, child->at, "there is no [bench %s] to be the parent of '%s'%s", name, child->name,
                 hint);
    }
    return parent;
}

static void sort_sections(const Reader *reader, SuiteFile *suite)
{
    g_autoptr(GHashTable) parents = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) with_children = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < suite->sections->len; i++) {
        Section *section = g_ptr_array_index(suite->sections, i);
        if (section->level == LEVEL_SUITE)
            suite->defaults = section;
        else if (section->level == LEVEL_VARIANT)
            g_ptr_array_add(suite->variants, section);
        else if (section->level == LEVEL_BENCH)
            g_hash_table_insert(parents, (char *)section->name, section);
        else
            g_hash_table_add(with_children, g_strndup(section->name, strcspn(section->name, ".")));
    }
    for (guint i = 0; i < suite->sections->len; i++) {
        const Section *section = g_ptr_array_index(suite->sections, i);
        if (section->level < LEVEL_BENCH || g_hash_table_contains(with_children, section->name))
            continue;
        Bench *bench = POOL_NEW(suite->pool, Bench);
        *bench = (Bench){section, find_parent(reader, suite, parents, section), pool_list(suite->pool),
                         pool_table(suite->pool)};
        if (bench->family) {
            g_ptr_array_add(suite->benches, bench);
            g_hash_table_insert(suite->by_name, (char *)section->name, bench);
        }
    }
    if (suite->variants->len == 0) {
        Section *variant = POOL_NEW(suite->pool, Section);
        *variant = (Section){.level = LEVEL_VARIANT, .name = "default", .lines = pool_list(suite->pool)};
        g_ptr_array_add(suite->variants, variant);
    }
}

static bool check_size(const Reader *reader, const SuiteFile *suite)
{
    uint64_t variant_lines = 0;
    for (guint i = 0; i < suite->variants->len; i++)
        variant_lines += ((const Section *)g_ptr_array_index(suite->variants, i))->lines->len;
    uint64_t lines = 0;
    for (guint i = 0; i < suite->benches->len; i++) {
        const Bench *bench = g_ptr_array_index(suite->benches, i);
        const uint64_t own = (suite->defaults ? suite->defaults->lines->len : 0) + bench->family->lines->len +
                             (bench->section == bench->family ? 0 : bench->section->lines->len);
        lines += variant_lines + MAX(own, 5) * suite->variants->len;
    }
    return lines <= MOST_INHERITED_LINES ||
           complain(reader->diagnostics, suite->document->text,
                    "%u benches x %u variants are past the limit of 500,000 lines in force; split the suite",
                    suite->benches->len, suite->variants->len);
}

static void add_scopes(const Reader *reader, const SuiteFile *suite, Bench *bench)
{
    const Line *line = section_line(bench->section, KEY_VARIANTS);
    line = line ? line : section_line(bench->family, KEY_VARIANTS);
    line = line ? line : section_line(suite->defaults, KEY_VARIANTS);
    g_autoptr(GHashTable) wanted = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; line && i < line->words->len; i++)
        g_hash_table_add(wanted, (char *)word_at(line->words, i)->text);
    for (guint i = 0; i < suite->variants->len; i++) {
        const Section *variant = g_ptr_array_index(suite->variants, i);
        if (line && !g_hash_table_remove(wanted, variant->name))
            continue;
        Scope *scope = scope_new(reader, suite, bench, variant);
        scope_find_work(reader, scope);
        scope_check_mentions(reader, scope);
        scope_check_buffers(reader, scope);
        g_ptr_array_add(bench->scopes, scope);
        g_hash_table_insert(bench->by_variant, (char *)variant->name, scope);
    }
    for (guint i = 0; line && i < line->words->len; i++) {
        const Word *word = word_at(line->words, i);
        if (g_hash_table_contains(wanted, word->text) && diagnostics_wants(reader->diagnostics, word->at)) {
            g_autofree char *hint = suggest_section(suite, LEVEL_VARIANT, word->text);
            complain(reader->diagnostics, word->at, "unknown variant '%s'%s", word->text, hint);
        }
    }
}

static void build_benches(const Reader *reader, const SuiteFile *suite)
{
    for (guint i = 0; i < suite->benches->len && !diagnostics_full(reader->diagnostics); i++)
        add_scopes(reader, suite, g_ptr_array_index(suite->benches, i));
    for (guint i = 0; i < suite->benches->len; i++) {
        const Bench *bench = g_ptr_array_index(suite->benches, i);
        for (guint k = 0; k < bench->scopes->len; k++)
            scope_find_reference(reader, suite, g_ptr_array_index(bench->scopes, k));
    }
    suite_check_uses(reader, suite);
}

static void check_path(const Reader *reader, const SuiteFile *suite, const Word *word, bool folder)
{
    g_autofree char *path = suite_path(suite, word->text);
    if (!g_file_test(path, folder ? G_FILE_TEST_IS_DIR : G_FILE_TEST_IS_REGULAR))
        complain(reader->diagnostics, word->at, "there is no %s '%s'; paths start at the suite's folder, '%s'",
                 folder ? "folder" : "file", word->text, suite->folder);
}

static void check_paths(const Reader *reader, const SuiteFile *suite, const Section *section)
{
    for (guint i = 0; i < section->lines->len; i++) {
        const Line *line = line_at(section->lines, i);
        if (line->buffer && line->buffer->path)
            check_path(reader, suite, &(Word){line->buffer->path, line->buffer->fill_at}, false);
        const bool paths = !line->broken && (line->key == KEY_SOURCE || line->key == KEY_INCLUDE);
        for (guint k = 0; paths && k < line->words->len; k++)
            if (line->key == KEY_INCLUDE || !source_is_library(word_at(line->words, k)->text))
                check_path(reader, suite, word_at(line->words, k), line->key == KEY_INCLUDE);
    }
}

static void read_settings(SuiteFile *suite)
{
    const Line *name = section_line(suite->defaults, KEY_NAME);
    const Line *seed = section_line(suite->defaults, KEY_SEED);
    char *stem = pool_keep(suite->pool, g_path_get_basename(suite->document->path));
    char *extension = strrchr(stem, '.');
    if (extension && extension > stem)
        *extension = '\0';
    suite->name = name ? word_at(name->words, 0)->text : stem;
    suite->seed = seed ? seed->count : 1;

    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < suite->sections->len; i++) {
        const Line *line = section_line(g_ptr_array_index(suite->sections, i), KEY_METRICS);
        for (guint k = 0; line && k < line->words->len; k++) {
            const Word *word = word_at(line->words, k);
            if (g_hash_table_add(seen, (char *)word->text)) {
                const Flag metric = {word->text, position_text(suite->pool, suite->document, word->at)};
                g_array_append_val(suite->metrics, metric);
            }
        }
    }
}

static bool check_text(const char *path, const char *text, size_t length, GError **error)
{
    if (length >= 2 && (memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0))
        return fail_with(error, EXIT_BAD_INPUT, "%s:1:1: error: the file is UTF-16; save it as UTF-8", path);
    if (memchr(text, '\0', length))
        return fail_with(error, EXIT_BAD_INPUT, "%s:1:1: error: the file is binary or UTF-16; a suite is UTF-8 text",
                         path);
    if (length > MOST_SUITE_BYTES)
        return fail_with(error, EXIT_BAD_INPUT, "%s:1:1: error: the file is past the limit of 1 MiB for a suite", path);
    return true;
}

static SuiteFile *suite_new(const char *path, const char *text, size_t length)
{
    Pool *pool = pool_new();
    g_autofree char *folder = g_path_get_dirname(path);
    SuiteFile *suite = POOL_NEW(pool, SuiteFile);
    *suite = (SuiteFile){.pool = pool,
                         .document = document_new(pool, path, text, length),
                         .text = pool_keep(pool, g_strndup(text, length)),
                         .folder = pool_keep(pool, g_canonicalize_filename(folder, NULL)),
                         .variants = pool_list(pool),
                         .benches = pool_list(pool),
                         .by_name = pool_table(pool),
                         .metrics = pool_array(pool, sizeof(Flag)),
                         .notes = pool_list(pool)};
    return suite;
}

// With no `project`, it opens no file.
static SuiteFile *parse(const char *path, const char *text, size_t length, const Project *project, GError **error)
{
    if (!check_text(path, text, length, error))
        return NULL;
    g_autoptr(SuiteFile) suite = suite_new(path, text, length);
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(suite->document);
    const Reader reader = {suite->pool, diagnostics};
    suite->sections = sections_read(&reader, suite->document);
    sort_sections(&reader, suite);
    if (check_size(&reader, suite))
        build_benches(&reader, suite);
    for (guint i = 0; project && i < suite->sections->len; i++)
        check_paths(&reader, suite, g_ptr_array_index(suite->sections, i));
    const char *first = NULL;
    if (suite->benches->len == 0 && !diagnostics_first(diagnostics, &first))
        complain(diagnostics, suite->document->text,
                 "the suite has no [bench NAME] section; 'cubench init' writes one");
    if (project && !diagnostics_first(diagnostics, &first))
        suite_inherit(&reader, suite, project);
    if (!diagnostics_pass(diagnostics, error))
        return NULL;
    read_settings(suite);
    return g_steal_pointer(&suite);
}

SuiteFile *suite_file_parse(const char *path, const char *text, size_t length, GError **error)
{
    return parse(path, text, length, NULL, error);
}

SuiteFile *suite_file_load(const char *path, const Project *project, GError **error)
{
    // No further than the limit, however large the file is.
    g_autofree char *text = g_malloc(MOST_SUITE_BYTES + 1);
    FILE *file = fopen(path, "rb");
    const size_t length = file ? fread(text, 1, MOST_SUITE_BYTES + 1, file) : 0;
    const int cause = !file || ferror(file) ? errno : 0;
    if (file)
        fclose(file);
    if (cause) {
        fail_with(error, EXIT_BAD_INPUT, "cannot read the suite '%s': %s", path, g_strerror(cause));
        return NULL;
    }
    return parse(path, text, length, project, error);
}

void suite_file_free(SuiteFile *suite)
{
    if (suite)
        pool_free(suite->pool);
}

const char *suite_file_name(const SuiteFile *suite)
{
    return suite->name;
}

static bool scope_is_native(const Scope *scope, bool to_choose)
{
    const Line *line = scope->settings[KEY_ARCH];
    for (uint64_t row = 0; line && row < line->list->rows; row++)
        if (g_str_equal(list_value(line->list, row, 0).word, "native"))
            return true;
    const guint inherited = scope->inherited ? scope->inherited->arches->len : 0;
    return !line && (inherited == 0 || (to_choose && inherited > 1));
}

static bool has_native(const SuiteFile *suite, const char *arch, bool to_choose)
{
    if (arch && g_ascii_strcasecmp(arch, "native") != 0)
        return false;
    for (guint i = 0; i < suite->benches->len; i++) {
        const Bench *bench = g_ptr_array_index(suite->benches, i);
        for (guint k = 0; k < bench->scopes->len; k++)
            if (scope_is_native(g_ptr_array_index(bench->scopes, k), to_choose))
                return true;
    }
    return false;
}

bool suite_file_needs_native(const SuiteFile *suite, const char *arch)
{
    return has_native(suite, arch, false);
}

bool suite_file_wants_native(const SuiteFile *suite, const char *arch)
{
    return has_native(suite, arch, true);
}

GArray *suite_file_metrics(const SuiteFile *suite)
{
    return g_array_copy(suite->metrics);
}

bool suite_file_has_calls(const SuiteFile *suite)
{
    for (guint i = 0; i < suite->benches->len; i++) {
        const GPtrArray *scopes = ((const Bench *)g_ptr_array_index(suite->benches, i))->scopes;
        if (scopes->len && ((const Scope *)g_ptr_array_index(scopes, 0))->work.kind == RECIPE_CALL)
            return true;
    }
    return false;
}
