#include "bench/compile/product.h"

#include "bench/compile/wrapper.h"

// Status, relocatable; reason, commands, log, wrapper, code hash; cubin, shared object, PTX; kernels, variables, notes.
#define PRODUCT_FORMAT "(ubmsmsmsmsms@ay@ayaaya(sssddddd)a(ss)as)"

static GVariant *pack_blob(const Run *run, const char *hash)
{
    GBytes *bytes = run_blob(run, hash);
    return bytes ? g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, bytes, TRUE)
                 : g_variant_new_array(G_VARIANT_TYPE_BYTE, NULL, 0);
}

GVariant *product_pack(const Run *run, const Build *build)
{
    GVariantBuilder ptx = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aay"));
    GVariantBuilder kernels = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(sssddddd)"));
    GVariantBuilder variables = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ss)"));
    GVariantBuilder notes = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("as"));
    for (guint i = 0; i < build->ptx->len; i++)
        g_variant_builder_add_value(&ptx, pack_blob(run, g_ptr_array_index(build->ptx, i)));
    for (guint i = 0; i < build->kernels->len; i++) {
        const Kernel *kernel = &g_array_index(build->kernels, Kernel, i);
        const Resources *used = &kernel->resources;
        g_variant_builder_add(&kernels, "(sssddddd)", kernel->symbol, kernel->signature, kernel->parameters,
                              kernel->max_threads, used->registers, used->spill_bytes, used->stack_bytes,
                              used->shared_bytes);
    }
    for (guint i = 0; i < build->variables->len; i++) {
        const Variable *variable = &g_array_index(build->variables, Variable, i);
        g_variant_builder_add(&variables, "(ss)", variable->name, variable->symbol);
    }
    for (guint i = 0; i < run->notes->len; i++)
        g_variant_builder_add(&notes, "s", g_ptr_array_index(run->notes, i));
    return g_variant_ref_sink(g_variant_new(PRODUCT_FORMAT, build->status, build->relocatable, build->reason,
                                            build->commands, build->log, build->wrapper, build->code_hash,
                                            pack_blob(run, build->cubin), pack_blob(run, build->host), &ptx, &kernels,
                                            &variables, &notes));
}

// Takes `blob`. The run gets a copy, which is aligned as a loader needs, and does not keep the whole product alive.
static const char *unpack_blob(Run *run, GVariant *blob)
{
    const gsize size = g_variant_get_size(blob);
    g_autoptr(GBytes) bytes = g_bytes_new(g_variant_get_data(blob), size);
    g_variant_unref(blob);
    return size ? run_add_blob(run, bytes) : NULL;
}

static void unpack_names(GVariantIter *kernels, GVariantIter *variables, Run *run, Build *build)
{
    Kernel kernel;
    Resources *used = &kernel.resources;
    while (g_variant_iter_next(kernels, "(&s&s&sddddd)", &kernel.symbol, &kernel.signature, &kernel.parameters,
                               &kernel.max_threads, &used->registers, &used->spill_bytes, &used->stack_bytes,
                               &used->shared_bytes)) {
        kernel.symbol = run_text(run, kernel.symbol);
        kernel.signature = run_text(run, kernel.signature);
        kernel.parameters = run_text(run, kernel.parameters);
        g_array_append_val(build->kernels, kernel);
    }
    for (const char *name, *symbol; g_variant_iter_next(variables, "(&s&s)", &name, &symbol);) {
        const Variable variable = {run_text(run, name), run_text(run, symbol)};
        g_array_append_val(build->variables, variable);
    }
}

static const char *located(Run *run, const Order *order, const char *prefix, const char *words)
{
    g_autofree char *text = wrapper_locate(order->recipe, words);
    return text ? run_printf(run, "%s%s", prefix, text) : NULL;
}

void product_unpack(GVariant *product, const Order *order, Run *run, Build *build)
{
    static const char *const culprits[PURPOSE_COUNT] = {"", "an 'expect' or 'each' does not compile:\n",
                                                        "the 'reference' does not compile:\n"};
    guint32 status = 0;
    gboolean relocatable = FALSE;
    g_autofree char *reason = NULL, *commands = NULL, *log = NULL, *wrapper = NULL, *code_hash = NULL;
    GVariant *cubin = NULL, *host = NULL;
    g_autoptr(GVariantIter) ptx = NULL, kernels = NULL, variables = NULL, notes = NULL;
    g_variant_get(product, PRODUCT_FORMAT, &status, &relocatable, &reason, &commands, &log, &wrapper, &code_hash,
                  &cubin, &host, &ptx, &kernels, &variables, &notes);

    order_describe(order, run, build);
    build->status = (Status)status;
    build->relocatable = relocatable;
    build->reason = located(run, order, culprits[order->purpose], reason);
    build->log = located(run, order, "", log);
    build->commands = run_text(run, commands);
    build->wrapper = run_text(run, wrapper);
    build->code_hash = run_text(run, code_hash);
    build->cubin = unpack_blob(run, cubin);
    build->host = unpack_blob(run, host);
    for (GVariant *module; (module = g_variant_iter_next_value(ptx));)
        g_ptr_array_add(build->ptx, (char *)unpack_blob(run, module));
    unpack_names(kernels, variables, run, build);
    for (const char *note; g_variant_iter_next(notes, "&s", &note);)
        run_note(run, "%s", note);
}
