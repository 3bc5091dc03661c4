// Points are drawn at random until there are enough scores for a model, which then picks among candidates.
#include "bench/tune/search.h"

#include "bench/tune/lattice.h"
#include "bench/tune/model.h"
#include "bench/tune/shuffle.h"
#include "results/order.h"

#include <math.h>

enum {
    FEWEST_SCORES = 8,    // For a model.
    MOST_SCORES = 192,    // That a model sees, since its cost grows with their cube.
    LEADERS = 8,          // The best points, around which candidates are sought.
    MOST_LISTED = 4096,   // In a space this small, every point is a candidate.
    CANDIDATES = 2048,    // In a larger one.
    MOST_DRAWS = 16384,   // For one question.
    MOST_SIFTED = 1 << 18 // Answers of the sieve that are remembered.
};

// A search tries good points by choice, so one that is far from them all is likely worse than their mean by this many
// deviations.
#define PESSIMISM 0.7

typedef struct {
    uint64_t number;
    double score;
    bool told;
} Trial;

struct Search {
    Lattice *lattice;
    Sieve *sieve;
    uint32_t seed;
    GRand *random;
    uint64_t *drawn;    // For each region, how far its random order has been followed.
    uint64_t undrawn;   // In all regions.
    guint turn;         // Of the regions, for the next draw.
    GArray *trials;     // Trial.
    GHashTable *asked;  // Their numbers.
    GHashTable *sifted; // A number -> whether the sieve admits it.
    guint told, successes;
    Model *model;       // NULL unless it is guided.
    guint learnt;       // The trials that there were when the model last learnt.
    Forecast *forecast; // NULL until it is needed, and after each score.
    GArray *candidates; // uint64_t: the forecast's.
};

static gpointer as_key(uint64_t number)
{
    return (gpointer)(guintptr)number;
}

static uint64_t size_of(const Search *search)
{
    return lattice_start(search->lattice, lattice_region_count(search->lattice));
}

Search *search_new(const GArray *regions, Sieve *sieve, uint32_t seed, bool guided)
{
    Search *search = g_new(Search, 1);
    *search = (Search){.lattice = lattice_new(regions),
                       .sieve = sieve,
                       .seed = seed,
                       .random = g_rand_new_with_seed(seed),
                       .drawn = g_new0(uint64_t, regions->len),
                       .trials = g_array_new(FALSE, FALSE, sizeof(Trial)),
                       .asked = g_hash_table_new(NULL, NULL),
                       .sifted = g_hash_table_new(NULL, NULL),
                       .candidates = g_array_new(FALSE, FALSE, sizeof(uint64_t))};
    for (guint i = 0; i < regions->len; i++) {
        const uint64_t start = lattice_start(search->lattice, i), size = lattice_start(search->lattice, i + 1) - start;
        search->drawn[i] = sieve->bars_region && sieve->bars_region(sieve, start) ? size : 0;
        search->undrawn += size - search->drawn[i];
    }
    search->model = guided ? model_new(lattice_dimensions(search->lattice)) : NULL;
    return search;
}

void search_free(Search *search)
{
    lattice_free(search->lattice);
    g_rand_free(search->random);
    g_free(search->drawn);
    g_array_unref(search->trials);
    g_hash_table_unref(search->asked);
    g_hash_table_unref(search->sifted);
    g_clear_pointer(&search->model, model_free);
    g_clear_pointer(&search->forecast, forecast_free);
    g_array_unref(search->candidates);
    g_free(search);
}

static bool is_open(const Search *search, uint64_t number)
{
    gpointer admitted = NULL;
    if (g_hash_table_contains(search->asked, as_key(number)))
        return false;
    if (g_hash_table_lookup_extended(search->sifted, as_key(number), NULL, &admitted))
        return admitted;
    admitted = GINT_TO_POINTER(search->sieve->admits(search->sieve, number));
    if (g_hash_table_size(search->sifted) < MOST_SIFTED)
        g_hash_table_insert(search->sifted, as_key(number), admitted);
    return admitted;
}

// The regions take turns to give a point, so that a library's one call is not lost among a kernel's million tilings.
static bool draw(Search *search, uint64_t *number)
{
    for (guint draws = 0; search->undrawn; search->turn++) {
        const guint region = search->turn % lattice_region_count(search->lattice);
        const uint64_t start = lattice_start(search->lattice, region);
        const uint64_t size = lattice_start(search->lattice, region + 1) - start;
        bool found = false;
        for (; !found && search->drawn[region] < size && draws < MOST_DRAWS; draws++, search->undrawn--) {
            *number = start + shuffle_at(search->drawn[region]++, size, search->seed);
            found = is_open(search, *number);
        }
        if (found || draws == MOST_DRAWS) {
            search->turn++;
            return found;
        }
    }
    return false;
}

static gint best_first(gconstpointer a, gconstpointer b)
{
    const double left = ((const Trial *)a)->score, right = ((const Trial *)b)->score;
    return isnan(left) || isnan(right) ? !!isnan(left) - !!isnan(right) : ORDER_OF(left, right);
}

// The best first. Of too many, the very best are kept, and the rest are thinned evenly.
static GArray *ranked_trials(const Search *search)
{
    GArray *ranked = g_array_new(FALSE, FALSE, sizeof(Trial));
    for (guint i = 0; i < search->trials->len; i++)
        if (g_array_index(search->trials, Trial, i).told)
            g_array_append_val(ranked, g_array_index(search->trials, Trial, i));
    g_array_sort(ranked, best_first);
    if (ranked->len <= MOST_SCORES)
        return ranked;
    const guint half = MOST_SCORES / 2;
    for (guint i = 0; i < half; i++)
        g_array_index(ranked, Trial, half + i) = g_array_index(ranked, Trial, half + i * (ranked->len - half) / half);
    return g_array_set_size(ranked, MOST_SCORES);
}

// Scores as the model needs them. How bad a bad point is matters little, and a failure is as bad as the worst. The
// caller frees them.
static double *values_of(const GArray *ranked)
{
    const Trial *trials = (const Trial *)ranked->data;
    guint successes = ranked->len;
    while (successes > 1 && isnan(trials[successes - 1].score))
        successes--;
    double scale = 0;
    for (guint i = successes / 2; i < successes && !(scale > 0); i++)
        scale = trials[i].score - trials[0].score;
    double *values = g_new(double, ranked->len);
    double sum = 0, squares = 0;
    for (guint i = 0; i < ranked->len; i++) {
        values[i] = scale > 0 ? log1p((trials[MIN(i, successes - 1)].score - trials[0].score) / scale) : i >= successes;
        sum += values[i];
        squares += values[i] * values[i];
    }
    const double mean = sum / ranked->len, deviation = sqrt(fmax(squares / ranked->len - mean * mean, 1e-12));
    for (guint i = 0; i < ranked->len; i++)
        values[i] = (values[i] - mean) / deviation - PESSIMISM;
    return values;
}

static uint64_t some_leader(const Search *search, const GArray *ranked)
{
    const gint32 rank = g_rand_int_range(search->random, 0, (gint32)MIN(ranked->len, LEADERS));
    return g_array_index(ranked, Trial, g_rand_int_range(search->random, 0, rank + 1)).number;
}

// A point from anywhere, a cross of two leaders, or one a few steps from a leader.
static uint64_t propose(const Search *search, const GArray *ranked, guint attempt)
{
    const Lattice *lattice = search->lattice;
    if (attempt % 4 == 0) {
        const guint region = attempt / 4 % lattice_region_count(lattice);
        const uint64_t start = lattice_start(lattice, region);
        const gint32 size = (gint32)(lattice_start(lattice, region + 1) - start);
        return start + (uint64_t)g_rand_int_range(search->random, 0, size);
    }
    uint64_t number = some_leader(search, ranked);
    if (attempt % 4 == 1)
        return lattice_cross(lattice, number, some_leader(search, ranked), search->random);
    do
        number = lattice_step(lattice, number, search->random);
    while (g_rand_boolean(search->random));
    return number;
}

static void gather_candidates(const Search *search, const GArray *ranked)
{
    const bool listed = size_of(search) <= MOST_LISTED;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GArray *candidates = g_array_set_size(search->candidates, 0);
    for (guint i = 0; listed ? i < size_of(search) : i < MOST_DRAWS && candidates->len < CANDIDATES; i++) {
        const uint64_t number = listed ? i : propose(search, ranked, i);
        if (g_hash_table_add(seen, as_key(number)) && is_open(search, number))
            g_array_append_val(candidates, number);
    }
}

static void make_forecast(Search *search)
{
    const size_t dimensions = lattice_dimensions(search->lattice);
    g_autoptr(GArray) ranked = ranked_trials(search);
    gather_candidates(search, ranked);
    g_autofree double *values = values_of(ranked);
    g_autofree double *coordinates = g_new(double, (ranked->len + search->candidates->len) * dimensions);
    double *place = coordinates;
    for (guint i = 0; i < ranked->len; i++, place += dimensions)
        lattice_place(search->lattice, g_array_index(ranked, Trial, i).number, place);
    const Places known = {coordinates, ranked->len}, candidates = {place, search->candidates->len};
    for (guint i = 0; i < candidates.count; i++, place += dimensions)
        lattice_place(search->lattice, g_array_index(search->candidates, uint64_t, i), place);
    if (search->trials->len >= search->learnt + search->learnt / 5) {
        model_learn(search->model, known, values);
        search->learnt = search->trials->len;
    }
    search->forecast = forecast_new(search->model, known, values, candidates);
}

static bool follow_model(Search *search, uint64_t *number)
{
    if (!search->model || search->told < FEWEST_SCORES || !search->successes ||
        search->turn < lattice_region_count(search->lattice))
        return false;
    if (!search->forecast)
        make_forecast(search);
    guint candidate = 0;
    if (!forecast_take(search->forecast, &candidate))
        return false;
    *number = g_array_index(search->candidates, uint64_t, candidate);
    return true;
}

bool search_ask(Search *search, uint64_t *number)
{
    if (!follow_model(search, number) && !draw(search, number))
        return false;
    const Trial trial = {*number, NAN, false};
    g_array_append_val(search->trials, trial);
    g_hash_table_add(search->asked, as_key(*number));
    return true;
}

bool search_exhausted(const Search *search)
{
    return !search->undrawn;
}

void search_tell(Search *search, guint order, double score)
{
    Trial *trial = &g_array_index(search->trials, Trial, order);
    search->told += !trial->told;
    search->successes += (guint)!isnan(score) - (guint)!isnan(trial->score);
    *trial = (Trial){trial->number, score, true};
    g_clear_pointer(&search->forecast, forecast_free);
}
