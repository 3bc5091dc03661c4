// Reads a 64-bit ELF file: a cubin, or an object of the host compiler's. Any bytes are safe to give it.
#pragma once

#include <elf.h>
#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *name;
    Elf64_Shdr header;
    const guint8 *data; // NULL if the section takes no room in the file.
    size_t size;        // Of `data`.
} Section;

typedef struct {
    const char *name;
    Elf64_Sym entry;
} Symbol;

typedef struct {
    guint section; // That it changes.
    const Symbol *symbol;
    guint64 offset, type;
    gint64 addend;
} Relocation;

typedef struct {
    GBytes *bytes;
    Elf64_Ehdr header;
    GArray *sections;    // Section.
    GArray *symbols;     // Symbol.
    GArray *relocations; // Relocation.
} Object;

// NULL if the bytes are not such a file, or are damaged.
Object *object_read(GBytes *bytes);
void object_free(Object *object);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Object, object_free)

// NULL if there is none of that name.
const Section *object_section(const Object *object, const char *prefix, const char *name);
const Symbol *object_symbol(const Object *object, const char *name);
