#include "bench/compile/harvest.h"

#include "bench/compile/about.h"
#include "bench/compile/code_hash.h"
#include "bench/compile/cubin.h"
#include "bench/compile/diagnosis.h"
#include "bench/compile/workspace.h"

#include <math.h>
#include <string.h>

static const Resources unknown_resources = {NAN, NAN, NAN, NAN};

// NULL if the file is missing or empty.
static GBytes *read_path(const char *path)
{
    g_autofree char *contents = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &contents, &size, NULL) || !size)
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&contents), size);
}

static GBytes *read_file(const Crop *crop, const char *name)
{
    g_autofree char *path = g_build_filename(crop->folder, name, NULL);
    return read_path(path);
}

static GPtrArray *read_modules(const Crop *crop, const char *suffix)
{
    g_autoptr(GPtrArray) paths = folder_list(crop->folder, suffix);
    GPtrArray *modules = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < paths->len; i++) {
        char *text = NULL;
        if (g_file_get_contents(g_ptr_array_index(paths, i), &text, NULL, NULL))
            g_ptr_array_add(modules, text);
    }
    return modules;
}

static Kernel measure_kernel(const Crop *crop, const Object *cubin, const Symbol *symbol, Run *run)
{
    return (Kernel){
        .symbol = run_text(run, symbol->name),
        .parameters = "",
        .max_threads = cubin_max_threads(cubin, symbol),
        // Of PTX alone, the driver will make code of its own.
        .resources = crop->order->recipe->arch.real ? cubin_resources(cubin, symbol, crop->log) : unknown_resources,
    };
}

static const char *about(const Crop *crop, const char *prefix, guint index)
{
    g_autofree char *name = g_strdup_printf("%s%u", prefix, index);
    return g_hash_table_lookup(crop->about, name);
}

static bool sizes_agree(const char *parameters, const GArray *sizes)
{
    g_auto(GStrv) words = g_strsplit(parameters, " ", -1);
    bool agree = g_strv_length(words) == sizes->len;
    for (guint i = 0; agree && i < sizes->len; i++)
        agree = g_ascii_strtoull(words[i] + 1, NULL, 10) == g_array_index(sizes, guint, i);
    return agree;
}

static char *add_entry(const Crop *crop, const Object *cubin, guint index, Run *run, Build *build)
{
    const Entry *entry = &g_array_index(crop->order->recipe->entries, Entry, index);
    const char *name = about(crop, ABOUT_KERNEL, index);
    const char *types = about(crop, ABOUT_TYPES, index);
    const char *kinds = about(crop, ABOUT_KINDS, index);
    const Symbol *symbol = name && types && kinds ? object_symbol(cubin, name) : NULL;
    if (!symbol || !symbol_is_kernel(symbol))
        return explain_missing_kernel(crop->sources, entry->kernel);

    g_autofree char *signature = about_signature(entry->kernel, types);
    g_autofree char *parameters = about_parameters(kinds);
    g_autoptr(GArray) sizes = cubin_parameter_sizes(cubin, symbol);
    if (!sizes_agree(parameters, sizes))
        return g_strdup_printf("the machine code of %s does not take the parameters that it declares (%s); launch it "
                               "with 'call'",
                               signature, parameters);
    Kernel kernel = measure_kernel(crop, cubin, symbol, run);
    kernel.signature = run_text(run, signature);
    kernel.parameters = run_text(run, parameters);
    g_array_append_val(build->kernels, kernel);
    return NULL;
}

static char *add_variable(const Crop *crop, const Object *cubin, guint index, Run *run, Build *build)
{
    const char *name = g_ptr_array_index(crop->order->recipe->symbols, index);
    const char *symbol = about(crop, ABOUT_SYMBOL, index);
    const Symbol *found = symbol ? object_symbol(cubin, symbol) : NULL;
    if (!found || ELF64_ST_TYPE(found->entry.st_info) == STT_FUNC)
        return g_strdup_printf("the symbol '%s' is not a __constant__ or __device__ variable of the build", name);
    const Variable variable = {run_text(run, name), run_text(run, symbol)};
    g_array_append_val(build->variables, variable);
    return NULL;
}

// ptxas's flags can set these without changing an instruction.
static void hash_kernels(GChecksum *hash, const Build *build)
{
    for (guint i = 0; i < build->kernels->len; i++) {
        const Kernel *kernel = &g_array_index(build->kernels, Kernel, i);
        g_autofree char *figures = g_strdup_printf("%s %.0f %.0f %.0f", kernel->parameters, kernel->max_threads,
                                                   kernel->resources.registers, kernel->resources.stack_bytes);
        hash_text(hash, figures);
    }
}

// Which kernel each launch is, and which variable each symbol: by its place in the PTX, since names hold paths.
static char *name_roots(const Build *build, GPtrArray *wanted)
{
    GString *roots = g_string_new(".roots");
    for (guint i = 0; i < build->kernels->len; i++) {
        g_ptr_array_add(wanted, (char *)g_array_index(build->kernels, Kernel, i).symbol);
        g_string_append_printf(roots, " %s", g_array_index(build->kernels, Kernel, i).symbol);
    }
    for (guint i = 0; i < build->variables->len; i++)
        g_string_append_printf(roots, " %s", g_array_index(build->variables, Variable, i).symbol);
    return g_string_free(roots, FALSE);
}

static char *harvest_kernels(const Crop *crop, GChecksum *hash, Run *run, Build *build)
{
    const Recipe *recipe = crop->order->recipe;
    g_autoptr(GBytes) bytes = read_file(crop, CUBIN_FILE);
    g_autoptr(Object) cubin = object_read(bytes);
    g_autoptr(GPtrArray) modules = read_modules(crop, recipe->lto ? LINKED_PTX_FILE : ".ptx");
    if (!cubin || !modules->len)
        return g_strdup("nvcc succeeded and made no code; does a flag change what it writes?");
    if (cubin->header.e_type == ET_REL)
        return g_strdup("a flag made the code relocatable; set 'separable = on' in the variant in its place");
    char *fault = NULL;
    for (guint i = 0; !fault && i < recipe->entries->len; i++)
        fault = add_entry(crop, cubin, i, run, build);
    for (guint i = 0; !fault && recipe->kind == RECIPE_LAUNCH && i < recipe->symbols->len; i++)
        fault = add_variable(crop, cubin, i, run, build);
    if (fault)
        return fault;

    build->cubin = recipe->arch.real ? run_add_blob(run, bytes) : NULL;
    for (guint i = 0; recipe->arch.ptx && i < modules->len; i++) {
        g_autoptr(GBytes) module = g_bytes_new(modules->pdata[i], strlen(modules->pdata[i]));
        g_ptr_array_add(build->ptx, (char *)run_add_blob(run, module));
    }
    // After LTO only the device runtime can be left to link.
    build->relocatable = recipe->lto ? strstr(modules->pdata[0], "__cudaCDP") != NULL : crop->separable;

    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    char *roots = name_roots(build, wanted);
    g_autoptr(GHashTable) idle = ptx_idle_kernels(modules, wanted);
    g_ptr_array_add(modules, roots);
    hash_ptx(hash, modules, idle);
    if (recipe->arch.real)
        hash_object(hash, cubin, idle);
    return NULL;
}

static void hash_file(GChecksum *hash, const char *path, bool as_object)
{
    g_autoptr(GBytes) bytes = read_path(path);
    g_autoptr(Object) object = as_object ? object_read(bytes) : NULL;
    if (object)
        hash_object(hash, object, NULL);
    else if (bytes)
        g_checksum_update(hash, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
}

// The linked cubin if there was a device link, else the one unit's. NULL for PTX alone.
static Object *embedded_cubin(const Crop *crop)
{
    g_autoptr(GPtrArray) paths = folder_list(crop->folder, ".cubin");
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(GBytes) bytes = read_path(g_ptr_array_index(paths, i));
        g_autoptr(Object) cubin = object_read(bytes);
        if (cubin && cubin->header.e_type != ET_REL)
            return g_steal_pointer(&cubin);
    }
    return NULL;
}

static char *harvest_shared_object(const Crop *crop, GChecksum *hash, Run *run, Build *build)
{
    g_autoptr(GBytes) bytes = read_file(crop, SHARED_FILE);
    if (!bytes)
        return g_strdup("nvcc succeeded and made no shared object; does a flag change what it writes?");
    build->host = run_add_blob(run, bytes);

    // The shared object's own bytes move with the lengths of paths, so its parts are hashed.
    for (guint i = 0; i < crop->units; i++) {
        g_autofree char *path = g_strdup_printf("%s/" UNIT_FILE, crop->folder, i, "o");
        hash_file(hash, path, true);
    }
    g_autoptr(GPtrArray) modules = read_modules(crop, ".ptx");
    hash_ptx(hash, modules, NULL);
    for (guint i = 0; i < crop->order->recipe->libraries->len; i++)
        hash_text(hash, g_ptr_array_index(crop->order->recipe->libraries, i));
    g_autoptr(Object) cubin = embedded_cubin(crop);
    if (!cubin) {
        if (!modules->len)
            g_checksum_update(hash, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
        return NULL;
    }
    hash_object(hash, cubin, NULL);
    for (guint i = 0; crop->order->recipe->kind == RECIPE_CALL && i < cubin->symbols->len; i++) {
        const Symbol *symbol = &g_array_index(cubin->symbols, Symbol, i);
        if (!symbol_is_kernel(symbol))
            continue;
        g_autofree char *signature = symbol_signature(symbol->name);
        Kernel kernel = measure_kernel(crop, cubin, symbol, run);
        kernel.signature = run_text(run, signature);
        g_array_append_val(build->kernels, kernel);
    }
    return NULL;
}

char *harvest(const Crop *crop, Run *run, Build *build)
{
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    char *fault = order_is_shared_object(crop->order) ? harvest_shared_object(crop, hash, run, build)
                                                      : harvest_kernels(crop, hash, run, build);
    if (fault) {
        g_array_set_size(build->kernels, 0);
        g_array_set_size(build->variables, 0);
        return fault;
    }
    hash_kernels(hash, build);
    hash_text(hash, crop->order->recipe->arch.real ? "machine code" : build->relocatable ? "relocatable PTX" : "PTX");
    // The same code on other values does other work.
    for (guint i = 0; i < crop->order->recipe->bindings->len; i++)
        if (binding_is_slot(&g_array_index(crop->order->recipe->bindings, Binding, i)))
            hash_text(hash, g_array_index(crop->order->recipe->bindings, Binding, i).name);
    for (guint i = 0; i < crop->libraries->len; i++)
        hash_file(hash, g_ptr_array_index(crop->libraries, i), false);
    build->code_hash = run_text(run, g_checksum_get_string(hash));
    return NULL;
}
