#include "tests/tune/landscape.h"

#include "bench/tune/budget.h"

#include <math.h>

static bool admits(Sieve *sieve, uint64_t number)
{
    const Landscape *landscape = (const Landscape *)sieve;
    return landscape->formula || g_hash_table_contains(landscape->recorded, GSIZE_TO_POINTER(number));
}

Landscape *landscape_new(const char *sizes)
{
    Landscape *landscape = g_new(Landscape, 1);
    *landscape = (Landscape){.sieve.admits = admits,
                             .regions = g_array_new(FALSE, FALSE, sizeof(Region)),
                             .knobs = g_array_new(FALSE, FALSE, sizeof(Knob)),
                             .names = g_strsplit(sizes, " ", -1),
                             .recorded = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                             .best = INFINITY};
    for (guint i = 0; landscape->names[i]; i++) {
        g_autofree char *size = landscape->names[i];
        landscape->names[i] = g_strdup_printf("knob%u", i);
        const Knob knob = {landscape->names[i], g_ascii_strtoull(size, NULL, 10), true};
        g_array_append_val(landscape->knobs, knob);
    }
    const Region region = {"bench", "variant", (const Knob *)landscape->knobs->data, landscape->knobs->len};
    g_array_append_val(landscape->regions, region);
    return landscape;
}

void landscape_free(Landscape *landscape)
{
    g_array_unref(landscape->regions);
    g_array_unref(landscape->knobs);
    g_strfreev(landscape->names);
    g_hash_table_unref(landscape->recorded);
    g_free(landscape);
}

void landscape_record(Landscape *landscape, uint64_t number, double score)
{
    g_hash_table_insert(landscape->recorded, GSIZE_TO_POINTER(number), g_memdup2(&score, sizeof score));
    landscape->best = fmin(landscape->best, score);
}

double landscape_score(const Landscape *landscape, uint64_t number)
{
    if (!landscape->formula)
        return *(const double *)g_hash_table_lookup(landscape->recorded, GSIZE_TO_POINTER(number));
    g_autofree uint64_t *settings = g_new(uint64_t, landscape->knobs->len);
    for (guint i = landscape->knobs->len; i-- > 0; number /= g_array_index(landscape->knobs, Knob, i).size)
        settings[i] = number % g_array_index(landscape->knobs, Knob, i).size;
    return landscape->formula(settings);
}

guint landscape_climb(Landscape *landscape, uint32_t seed, guint jobs, double goal, guint most)
{
    g_autoptr(Search) search = search_new(landscape->regions, &landscape->sieve, seed, true);
    const Budget budget = {.points = most};
    guint tried = 0;
    for (bool reached = false; !reached && tried < most && !search_exhausted(search);) {
        const Room limits = budget_room(budget, tried, jobs);
        // One build of the first batch is the truth's.
        const guint room = MIN(limits.builds - !tried, limits.points);
        g_autofree uint64_t *batch = g_new(uint64_t, room);
        guint count = 0;
        while (count < room && search_ask(search, &batch[count]))
            count++;
        for (guint i = 0; i < count; i++) {
            const double score = landscape_score(landscape, batch[i]);
            search_tell(search, tried++, score);
            reached |= score <= goal;
        }
    }
    return tried;
}
