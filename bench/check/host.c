// The processor that runs passes on the host.
#include "bench/check/processor.h"

static void run(G_GNUC_UNUSED Processor *processor, const Pass *pass)
{
    Totals unused = {0};
    const uint64_t items = pass_is_needless(pass->kind, pass) ? 0 : pass_items(pass->kind, pass);
    for (uint64_t i = 0; i < items; i++)
        pass_item(pass->kind, pass, i, pass->totals ? pass->totals : &unused);
}

static bool read_bytes(G_GNUC_UNUSED Processor *processor, unsigned char *to, const unsigned char *from, size_t bytes,
                       G_GNUC_UNUSED GError **error)
{
    memcpy(to, from, bytes);
    return true;
}

static unsigned char *allocate(size_t bytes, const char *purpose, GError **error)
{
    unsigned char *memory = g_try_malloc(MAX(bytes, 1));
    if (!memory)
        fail_point(error, STATUS_INFEASIBLE, "the host has no room for %s, which takes %zu bytes", purpose, bytes);
    return memory;
}

static void release(unsigned char *memory)
{
    g_free(memory);
}

Processor *host_processor_new(void)
{
    const Processor processor = {run, read_bytes, allocate, release, g_malloc(PROCESSOR_SCRATCH_BYTES), NULL};
    return g_memdup2(&processor, sizeof processor);
}

void host_processor_free(Processor *processor)
{
    g_clear_error(&processor->error);
    g_free(processor->scratch);
    g_free(processor);
}
