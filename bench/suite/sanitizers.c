#include "bench/suite/sanitizers.h"

#include "bench/suite/selection.h"

// A variant cannot have the key, so all of a bench's scopes agree.
static int sanitizers_of(const Bench *bench)
{
    const Scope *scope = bench && bench->scopes->len ? g_ptr_array_index(bench->scopes, 0) : NULL;
    const Line *line = scope ? scope->settings[KEY_SANITIZE] : NULL;
    return line ? (int)line->count : -1;
}

int suite_file_sanitizers(const SuiteFile *suite, const char *bench)
{
    return sanitizers_of(g_hash_table_lookup(suite->by_name, bench));
}

bool suite_file_sanitizes(const SuiteFile *suite, const Selection *selection)
{
    g_autoptr(Pool) pool = pool_new();
    const Choice *choice = choice_new(pool, selection, NULL);
    for (guint i = 0; choice && i < suite->benches->len; i++) {
        const Bench *bench = g_ptr_array_index(suite->benches, i);
        if (choice_has_bench(choice, bench->section->name, bench->family->name) && sanitizers_of(bench) > 0)
            return true;
    }
    return false;
}
