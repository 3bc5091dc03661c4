#include "bench/compile/cubin.h"

#include <math.h>
#include <string.h>

enum {
    KERNEL_BIT = 0x10,     // In a symbol's st_other.
    FORMAT_SIZED = 4,      // Of an attribute that has data after its 4 bytes.
    RESERVED_BYTES = 1024, // Of shared memory, for the driver.
    MAX_PARAMETERS = 32768,
};

enum {
    ATTRIBUTE_MAX_THREADS = 0x05,
    ATTRIBUTE_REQUIRED_THREADS = 0x10,
    ATTRIBUTE_STACK = 0x12,
    ATTRIBUTE_PARAMETER = 0x17,
    ATTRIBUTE_REGISTERS = 0x2f,
    ATTRIBUTE_LARGE_PARAMETER = 0x45,
};

typedef struct {
    guint8 id;
    guint32 words[3]; // The first of its data.
} Attribute;

// Reads the attribute at `*at` of a .nv.info section, which may be NULL, and moves past it.
static bool next_attribute(const Section *info, size_t *at, Attribute *attribute)
{
    if (!info || *at + 4 > info->size)
        return false;
    const guint8 *head = info->data + *at;
    const size_t size = head[0] == FORMAT_SIZED ? head[2] + ((size_t)head[3] << 8) : 0;
    *at += 4 + size;
    if (*at > info->size)
        return false;
    *attribute = (Attribute){.id = head[1]};
    memcpy(attribute->words, head + 4, MIN(size, sizeof attribute->words));
    return true;
}

bool symbol_is_kernel(const Symbol *symbol)
{
    return ELF64_ST_TYPE(symbol->entry.st_info) == STT_FUNC && (symbol->entry.st_other & KERNEL_BIT) &&
           symbol->entry.st_shndx != SHN_UNDEF;
}

GArray *cubin_parameter_sizes(const Object *cubin, const Symbol *kernel)
{
    GArray *sizes = g_array_new(FALSE, TRUE, sizeof(guint));
    const Section *info = object_section(cubin, ".nv.info.", kernel->name);
    Attribute attribute;
    for (size_t at = 0; next_attribute(info, &at, &attribute);) {
        const guint ordinal = attribute.words[1] & 0xffff;
        if ((attribute.id != ATTRIBUTE_PARAMETER && attribute.id != ATTRIBUTE_LARGE_PARAMETER) ||
            ordinal >= MAX_PARAMETERS)
            continue;
        g_array_set_size(sizes, MAX(sizes->len, ordinal + 1));
        g_array_index(sizes, guint, ordinal) =
            attribute.id == ATTRIBUTE_PARAMETER ? attribute.words[2] >> 18 : attribute.words[2] & 0xffff;
    }
    return sizes;
}

double cubin_max_threads(const Object *cubin, const Symbol *kernel)
{
    const Section *info = object_section(cubin, ".nv.info.", kernel->name);
    Attribute attribute;
    for (size_t at = 0; next_attribute(info, &at, &attribute);)
        if (attribute.id == ATTRIBUTE_MAX_THREADS || attribute.id == ATTRIBUTE_REQUIRED_THREADS)
            return (double)attribute.words[0] * attribute.words[1] * attribute.words[2];
    return NAN;
}

// The linker sets these for a kernel together with its callees. Recursion leaves the stack unknown.
static double function_figure(const Object *cubin, const Symbol *kernel, guint8 id)
{
    const Section *info = object_section(cubin, "", ".nv.info");
    const ptrdiff_t index = kernel - &g_array_index(cubin->symbols, Symbol, 0);
    Attribute attribute;
    for (size_t at = 0; next_attribute(info, &at, &attribute);)
        if (attribute.id == id && attribute.words[0] == index && attribute.words[1] != G_MAXUINT32)
            return attribute.words[1];
    return NAN;
}

static double shared_bytes(const Object *cubin, const Symbol *kernel)
{
    const Section *shared = object_section(cubin, ".nv.shared.", kernel->name);
    const guint64 size = shared ? shared->header.sh_size : 0;
    // From sm_90 on, the section includes what the driver reserves.
    const bool reserved = size >= RESERVED_BYTES && object_symbol(cubin, ".nv.reservedSmem.offset0");
    return (double)(size - (reserved ? RESERVED_BYTES : 0));
}

// From the first report on the function in `log`: "N bytes stack frame, N bytes spill stores, N bytes spill loads".
static double own_spills(const char *log, const char *function)
{
    g_autofree char *heading = g_strdup_printf("Function properties for %s\n", function);
    const char *report = log ? strstr(log, heading) : NULL;
    const char *stores = report ? strchr(report + strlen(heading), ',') : NULL;
    const char *loads = stores ? strchr(stores + 1, ',') : NULL;
    return loads ? g_ascii_strtod(stores + 1, NULL) + g_ascii_strtod(loads + 1, NULL) : NAN;
}

// A callee is in a section of its own, reached by a relocation, or is a copy named $KERNEL$CALLEE in the kernel's.
GPtrArray *cubin_callees(const Object *cubin, const Symbol *kernel)
{
    GPtrArray *reached = g_ptr_array_new();
    g_ptr_array_add(reached, (Symbol *)kernel);
    for (guint i = 0; i < reached->len; i++) {
        const guint section = ((const Symbol *)g_ptr_array_index(reached, i))->entry.st_shndx;
        for (guint k = 0; k < cubin->relocations->len; k++) {
            const Relocation *call = &g_array_index(cubin->relocations, Relocation, k);
            if (call->section == section && ELF64_ST_TYPE(call->symbol->entry.st_info) == STT_FUNC &&
                !symbol_is_kernel(call->symbol) && !g_ptr_array_find(reached, call->symbol, NULL))
                g_ptr_array_add(reached, (Symbol *)call->symbol);
        }
    }
    for (guint i = 0; i < cubin->symbols->len; i++) {
        Symbol *copy = &g_array_index(cubin->symbols, Symbol, i);
        if (copy->entry.st_shndx == kernel->entry.st_shndx && copy->name[0] == '$' &&
            !g_ptr_array_find(reached, copy, NULL))
            g_ptr_array_add(reached, copy);
    }
    g_ptr_array_remove_index(reached, 0);
    return reached;
}

static double spill_bytes(const Object *cubin, const Symbol *kernel, const char *log)
{
    g_autoptr(GPtrArray) callees = cubin_callees(cubin, kernel);
    g_autofree char *heading = g_strdup_printf("Compiling entry function '%s'", kernel->name);
    g_autofree char *copy_prefix = g_strdup_printf("$%s$", kernel->name);
    double total = own_spills(log, kernel->name);
    for (guint i = 0; i < callees->len; i++) {
        const char *name = ((const Symbol *)g_ptr_array_index(callees, i))->name;
        // Each kernel's copy is compiled anew, and reported after that kernel.
        const double spills = g_str_has_prefix(name, copy_prefix)
                                  ? own_spills(strstr(log, heading), name + strlen(copy_prefix))
                                  : own_spills(log, name);
        // ptxas does not report its own routines, such as division.
        total += isnan(spills) ? 0 : spills;
    }
    return total;
}

Resources cubin_resources(const Object *cubin, const Symbol *kernel, const char *log)
{
    return (Resources){
        .registers = function_figure(cubin, kernel, ATTRIBUTE_REGISTERS),
        .spill_bytes = spill_bytes(cubin, kernel, log),
        .stack_bytes = function_figure(cubin, kernel, ATTRIBUTE_STACK),
        .shared_bytes = shared_bytes(cubin, kernel),
    };
}
