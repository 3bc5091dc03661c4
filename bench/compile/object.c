#include "bench/compile/object.h"

#include <string.h>

void object_free(Object *object)
{
    g_bytes_unref(object->bytes);
    g_array_unref(object->sections);
    g_array_unref(object->symbols);
    g_array_unref(object->relocations);
    g_free(object);
}

static const char *string_at(const Object *object, guint table, size_t offset)
{
    if (table >= object->sections->len)
        return NULL;
    const Section *strings = &g_array_index(object->sections, Section, table);
    const bool whole = offset < strings->size && memchr(strings->data + offset, 0, strings->size - offset);
    return whole ? (const char *)strings->data + offset : NULL;
}

static bool read_sections(Object *object)
{
    const guint8 *headers =
        g_bytes_get_region(object->bytes, sizeof(Elf64_Shdr), object->header.e_shoff, object->header.e_shnum);
    if (!headers || !object->header.e_shnum)
        return false;
    for (size_t i = 0; i < object->header.e_shnum; i++) {
        Section section = {0};
        memcpy(&section.header, headers + i * sizeof section.header, sizeof section.header);
        // Before linking, a cubin's empty sections have types of NVIDIA's own, and sizes that the file does not hold.
        if (section.header.sh_type != SHT_NOBITS)
            section.data = g_bytes_get_region(object->bytes, 1, section.header.sh_offset, section.header.sh_size);
        section.size = section.data ? section.header.sh_size : 0;
        g_array_append_val(object->sections, section);
    }
    for (guint i = 0; i < object->sections->len; i++) {
        Section *section = &g_array_index(object->sections, Section, i);
        if (!(section->name = string_at(object, object->header.e_shstrndx, section->header.sh_name)))
            return false;
    }
    return true;
}

static bool read_symbols(Object *object)
{
    const Section *table = object_section(object, "", ".symtab");
    for (size_t at = 0; table && at + sizeof(Elf64_Sym) <= table->size; at += sizeof(Elf64_Sym)) {
        Symbol symbol;
        memcpy(&symbol.entry, table->data + at, sizeof symbol.entry);
        if (!(symbol.name = string_at(object, table->header.sh_link, symbol.entry.st_name)))
            return false;
        g_array_append_val(object->symbols, symbol);
    }
    return true;
}

static bool read_relocations(Object *object, const Section *table)
{
    const size_t each = table->header.sh_type == SHT_RELA ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel);
    for (size_t at = 0; at + each <= table->size; at += each) {
        Elf64_Rela entry = {0};
        memcpy(&entry, table->data + at, each);
        if (ELF64_R_SYM(entry.r_info) >= object->symbols->len || table->header.sh_info >= object->sections->len)
            return false;
        const Relocation relocation = {table->header.sh_info,
                                       &g_array_index(object->symbols, Symbol, ELF64_R_SYM(entry.r_info)),
                                       entry.r_offset, ELF64_R_TYPE(entry.r_info), entry.r_addend};
        g_array_append_val(object->relocations, relocation);
    }
    return true;
}

Object *object_read(GBytes *bytes)
{
    const Elf64_Ehdr *header = bytes ? g_bytes_get_region(bytes, sizeof *header, 0, 1) : NULL;
    if (!header)
        return NULL;
    g_autoptr(Object) object = g_new(Object, 1);
    *object = (Object){
        .bytes = g_bytes_ref(bytes),
        .sections = g_array_new(FALSE, FALSE, sizeof(Section)),
        .symbols = g_array_new(FALSE, FALSE, sizeof(Symbol)),
        .relocations = g_array_new(FALSE, FALSE, sizeof(Relocation)),
    };
    memcpy(&object->header, header, sizeof object->header);
    const unsigned char *identity = object->header.e_ident;
    if (memcmp(identity, ELFMAG, SELFMAG) != 0 || identity[EI_CLASS] != ELFCLASS64 || !read_sections(object) ||
        !read_symbols(object))
        return NULL;
    for (guint i = 0; i < object->sections->len; i++) {
        const Section *section = &g_array_index(object->sections, Section, i);
        const bool relocates = section->header.sh_type == SHT_RELA || section->header.sh_type == SHT_REL;
        if (relocates && !read_relocations(object, section))
            return NULL;
    }
    return g_steal_pointer(&object);
}

const Section *object_section(const Object *object, const char *prefix, const char *name)
{
    for (guint i = 0; i < object->sections->len; i++) {
        const Section *section = &g_array_index(object->sections, Section, i);
        if (g_str_has_prefix(section->name, prefix) && g_str_equal(section->name + strlen(prefix), name))
            return section;
    }
    return NULL;
}

const Symbol *object_symbol(const Object *object, const char *name)
{
    for (guint i = 0; i < object->symbols->len; i++)
        if (g_str_equal(g_array_index(object->symbols, Symbol, i).name, name))
            return &g_array_index(object->symbols, Symbol, i);
    return NULL;
}
