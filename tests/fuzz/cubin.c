#include "bench/compile/cubin.h"
#include "bench/compile/code_hash.h"
#include "tests/fuzz/targets.h"

bool read_cubin(GBytes *input)
{
    g_autoptr(Object) cubin = object_read(input);
    if (!cubin)
        return false;
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_MD5);
    hash_object(hash, cubin, NULL);
    for (guint i = 0; i < cubin->symbols->len; i++) {
        const Symbol *symbol = &g_array_index(cubin->symbols, Symbol, i);
        if (!symbol_is_kernel(symbol))
            continue;
        g_array_unref(cubin_parameter_sizes(cubin, symbol));
        g_assert_false(cubin_max_threads(cubin, symbol) < 0);
        g_assert_false(cubin_resources(cubin, symbol, "").shared_bytes < 0);
    }
    return true;
}
