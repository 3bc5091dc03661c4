#include "bench/check/damage.h"

#include "bench/check/finding.h"

typedef struct {
    Totals guards, contents;
} Damage;

enum { MOST_AT_ONCE = PROCESSOR_SCRATCH_BYTES / sizeof(Damage) };

static char *find_among(Processor *processor, Buffer *const *buffers, size_t count)
{
    Damage *totals = (Damage *)processor->scratch;
    processor_clear(processor, &totals->guards, 2 * count);
    for (size_t i = 0; i < count; i++) {
        const Buffer *buffer = buffers[i];
        if (buffer->trouble || !buffer->guarded)
            continue;
        Pass guards = buffer_guard_search(buffer);
        guards.totals = &totals[i].guards;
        processor->run(processor, &guards);
        if (buffer->role == ROLE_IN)
            processor->run(processor, &(Pass){PASS_FIND_CHANGED, &totals[i].contents,
                                              .plain = {buffer->array, .other = buffer->first}});
    }
    Damage found[MOST_AT_ONCE];
    processor_read(processor, (unsigned char *)found, processor->scratch, count * sizeof(Damage));
    for (size_t i = 0; i < count; i++) {
        if (found[i].guards.finding.count)
            return finding_outside(buffers[i], found[i].guards.finding);
        if (found[i].contents.finding.count) {
            g_autofree char *change = finding_changed(buffers[i], found[i].contents.finding);
            return g_strconcat("it changed an 'in' buffer: ", change, NULL);
        }
    }
    return NULL;
}

char *damage_find(Processor *processor, const GPtrArray *buffers)
{
    char *words = NULL;
    for (size_t first = 0; first < buffers->len && !words; first += MOST_AT_ONCE)
        words = find_among(processor, (Buffer *const *)buffers->pdata + first, MIN(buffers->len - first, MOST_AT_ONCE));
    for (guint i = 0; words && i < buffers->len; i++)
        buffer_mend(g_ptr_array_index(buffers, i));
    return words;
}
