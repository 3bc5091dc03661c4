#include "bench/worker/damage.h"

#include "bench/worker/finding.h"

// On the notepad, one for each buffer.
typedef struct {
    Finding guards, contents;
} Damage;

enum { MOST_AT_ONCE = GPU_NOTEPAD_BYTES / sizeof(Damage) };

static bool find_among(Gpu *gpu, Buffer *const *buffers, size_t count, char **words, GError **error)
{
    Damage *on_gpu = (Damage *)gpu->notepad;
    gpu_set(gpu, gpu->notepad, 0, count * sizeof(Damage));
    for (size_t i = 0; i < count; i++) {
        const Buffer *buffer = buffers[i];
        if (buffer->trouble || buffer->role == ROLE_SYMBOL)
            continue;
        gpu_guard(gpu, (GuardArguments){buffer->data, buffer->bytes, buffer->guard, &on_gpu[i].guards});
        if (buffer->role == ROLE_IN)
            gpu_compare(gpu, (CompareArguments){buffer->data, buffer->pristine, buffer->scalars, buffer->scalar,
                                                COMPARE_BITS, .finding = &on_gpu[i].contents});
    }
    if (!gpu_read_notepad(gpu, count * sizeof(Damage), error))
        return false;
    const Damage *found = (const Damage *)gpu->notepad_copy;
    for (size_t i = 0; i < count && !*words; i++) {
        if (found[i].guards.count) {
            *words = finding_outside(buffers[i], found[i].guards);
        } else if (found[i].contents.count) {
            g_autofree char *change = finding_difference(buffers[i], found[i].contents, buffers[i]->pristine, "was");
            *words = g_strconcat("it changed an 'in' buffer: ", change, NULL);
        }
    }
    return true;
}

bool damage_find(Gpu *gpu, const GPtrArray *buffers, char **words, GError **error)
{
    for (size_t first = 0; first < buffers->len && !*words; first += MOST_AT_ONCE)
        if (!find_among(gpu, (Buffer *const *)buffers->pdata + first, MIN(buffers->len - first, MOST_AT_ONCE), words,
                        error))
            return false;
    for (guint i = 0; *words && i < buffers->len; i++)
        buffer_mend(gpu, g_ptr_array_index(buffers, i));
    return true;
}

json_t *damage_audit(Problem *problem, GError **error)
{
    g_autofree char *words = NULL;
    return damage_find(problem->gpu, problem->buffers, &words, error) ? json_pack("{so}", "damage", json_text(words))
                                                                      : NULL;
}
