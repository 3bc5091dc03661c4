#include "bench/compile/code_hash.h"

#include "results/record.h"

#include <string.h>

#define WORD_CHARS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_$%."

// nvcc names a module "CRC_8_unit0_cu_...", from a checksum of its path, and puts that in the names of static things.
#define MODULE_MARK "_unit"
enum { MODULE_PATH_CHARS = 10 };

// A declaration or definition at the top level of PTX, as its tokens between spaces.
typedef struct {
    GString *text;
    char *kernel; // Its name, if it is one.
} Item;

static void item_free(Item *item)
{
    g_string_free(item->text, TRUE);
    g_free(item->kernel);
    g_free(item);
}

// Skips blanks, comments, and the lines that say where code came from.
static const char *skip_unsaid(const char *c)
{
    for (;;) {
        c += strspn(c, " \t\r\n");
        const size_t length = strspn(c, WORD_CHARS);
        const bool place = (length == 4 && !strncmp(c, ".loc", 4)) || (length == 5 && !strncmp(c, ".file", 5));
        if (!place && (c[0] != '/' || c[1] != '/'))
            return c;
        c += strcspn(c, "\n");
    }
}

static const char *read_item(const char *c, Item *item)
{
    int depth = 0;
    for (bool named = false; *c; c = skip_unsaid(c)) {
        const size_t length = MAX(strspn(c, WORD_CHARS), 1);
        if (named && !item->kernel)
            item->kernel = g_strndup(c, length);
        named = !strncmp(c, ".entry", length) && length == strlen(".entry");
        const bool heading = g_str_has_suffix(item->text->str + MAX(item->text->len, 16) - 16, ".address_size ");
        g_string_append_c(g_string_append_len(item->text, c, (gssize)length), ' ');
        const char mark = *c;
        c += length;
        depth += (mark == '{') - (mark == '}');
        if (heading || (depth <= 0 && (mark == ';' || mark == '}')))
            break;
    }
    return c;
}

static GPtrArray *read_items(const GPtrArray *modules)
{
    GPtrArray *items = g_ptr_array_new_with_free_func((GDestroyNotify)item_free);
    for (guint i = 0; i < modules->len; i++) {
        for (const char *c = skip_unsaid(g_ptr_array_index(modules, i)); *c; c = skip_unsaid(c)) {
            Item *item = g_new(Item, 1);
            *item = (Item){g_string_new(NULL), NULL};
            c = read_item(c, item);
            if (g_str_has_prefix(item->text->str, ".section .debug"))
                item_free(item);
            else
                g_ptr_array_add(items, item);
        }
    }
    return items;
}

// Takes the next token of an item's text, which it changes.
static char *next_token(char **rest)
{
    char *token = strsep(rest, " ");
    return token && *token ? token : NULL;
}

GHashTable *ptx_idle_kernels(const GPtrArray *modules, const GPtrArray *wanted)
{
    g_autoptr(GPtrArray) items = read_items(modules);
    GHashTable *idle = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < items->len; i++) {
        const Item *item = g_ptr_array_index(items, i);
        if (item->kernel && !g_str_has_prefix(item->kernel, "cubench_"))
            g_hash_table_add(idle, g_strdup(item->kernel));
    }
    for (guint i = 0; i < wanted->len; i++)
        g_hash_table_remove(idle, g_ptr_array_index(wanted, i));
    for (guint i = 0; i < items->len; i++) {
        const Item *item = g_ptr_array_index(items, i);
        for (char *rest = item->text->str, *token; (token = next_token(&rest));)
            if (g_strcmp0(token, item->kernel) != 0)
                g_hash_table_remove(idle, token);
    }
    return idle;
}

static void hash_number(GChecksum *hash, guint64 number)
{
    g_checksum_update(hash, (const guchar *)&number, sizeof number);
}

void hash_ptx(GChecksum *hash, const GPtrArray *modules, GHashTable *idle)
{
    g_autoptr(GPtrArray) items = read_items(modules);
    g_autoptr(GHashTable) ordinals = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < items->len; i++) {
        const Item *item = g_ptr_array_index(items, i);
        if (item->kernel && idle && g_hash_table_contains(idle, item->kernel))
            continue;
        const bool imported = g_str_has_prefix(item->text->str, ".extern ");
        // A mangled name or a label counts only by the order of its first appearance, unless it is another module's.
        for (char *rest = item->text->str, *token; (token = next_token(&rest));) {
            const bool marked = strstr(token, MODULE_MARK) && strstr(token, "_cu_");
            const bool renamed = marked || token[0] == '_' || token[0] == '$';
            if (renamed && !g_hash_table_contains(ordinals, token))
                g_hash_table_insert(ordinals, token, GUINT_TO_POINTER(g_hash_table_size(ordinals)));
            if (renamed)
                hash_number(hash, GPOINTER_TO_UINT(g_hash_table_lookup(ordinals, token)));
            if (!renamed || (imported && !marked))
                hash_text(hash, token);
        }
    }
}

// Hashes bytes that may hold a module's name, without the part that its path decides.
static void hash_pathless(GChecksum *hash, const void *data, size_t size)
{
    const guchar *done = data, *end = done + size;
    for (const guchar *at = done; (at = memmem(at, (size_t)(end - at), MODULE_MARK, strlen(MODULE_MARK))); at++) {
        const size_t nearby = MIN((size_t)(end - at), strlen(MODULE_MARK "999_cu_"));
        if (at - done >= MODULE_PATH_CHARS && memmem(at, nearby, "_cu_", 4)) {
            g_checksum_update(hash, done, at - done - MODULE_PATH_CHARS);
            done = at;
        }
    }
    g_checksum_update(hash, done, end - done);
}

static bool matters(const Section *section, GHashTable *idle)
{
    // From sm_100 on, a cubin repeats its code in another form. A fat binary's code is hashed from its own files.
    static const char *const repeats[] = {".nv.merc.", ".nv_fatbin", "__nv_relfatbin"};
    for (size_t i = 0; i < G_N_ELEMENTS(repeats); i++)
        if (g_str_has_prefix(section->name, repeats[i]))
            return false;
    const char *owner = strrchr(section->name, '.');
    return (section->header.sh_flags & SHF_ALLOC) && !(idle && owner && g_hash_table_contains(idle, owner + 1));
}

// `ordinals` has each section's place among those that matter, or 0.
static void hash_symbol(GChecksum *hash, const Object *object, const guint *ordinals, const Symbol *symbol, bool named)
{
    const guint section = symbol->entry.st_shndx;
    hash_number(hash, section < object->sections->len ? ordinals[section] : section);
    hash_number(hash, symbol->entry.st_value);
    if (named)
        hash_pathless(hash, symbol->name, strlen(symbol->name) + 1);
}

void hash_object(GChecksum *hash, const Object *object, GHashTable *idle)
{
    g_autofree guint *ordinals = g_new0(guint, object->sections->len);
    // A cubin's arch is in its flags, below the index of a section that debugging information moves.
    hash_number(hash, object->header.e_flags & 0xffffff);
    for (guint i = 0, count = 0; i < object->sections->len; i++) {
        const Section *section = &g_array_index(object->sections, Section, i);
        if (!matters(section, idle))
            continue;
        ordinals[i] = ++count;
        hash_number(hash, section->header.sh_flags);
        hash_number(hash, section->header.sh_addralign);
        hash_number(hash, section->header.sh_size);
        if (section->data)
            hash_pathless(hash, section->data, section->size);
    }
    for (guint i = 0; i < object->relocations->len; i++) {
        const Relocation *relocation = &g_array_index(object->relocations, Relocation, i);
        if (!ordinals[relocation->section])
            continue;
        hash_number(hash, ordinals[relocation->section]);
        hash_number(hash, relocation->offset);
        hash_number(hash, relocation->type);
        hash_number(hash, (guint64)relocation->addend);
        hash_symbol(hash, object, ordinals, relocation->symbol, relocation->symbol->entry.st_shndx == SHN_UNDEF);
    }
    // Objects that are yet to be linked find each other's code by name.
    for (guint i = 0; object->header.e_type == ET_REL && i < object->symbols->len; i++) {
        const Symbol *symbol = &g_array_index(object->symbols, Symbol, i);
        if (ELF64_ST_BIND(symbol->entry.st_info) != STB_LOCAL)
            hash_symbol(hash, object, ordinals, symbol, true);
    }
}
