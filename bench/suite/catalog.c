#include "bench/suite/catalog.h"

#include "bench/suite/evaluation.h"
#include "bench/suite/planner.h"

#include <inttypes.h>

// A prime past MOST_SPACE and MOST_POINTS, so that its multiples visit each combination of any space once, in scattered
// order.
#define STRIDE 2654435761U

// The benches that meet in the same problems.
typedef struct {
    GPtrArray *spaces; // Space.
    GArray *regions;   // Region.
} Family;

typedef struct {
    const Family *family;
    guint place; // Among the family's problems.
    bool cramped;
} Listing;

struct Catalog {
    Planner planner;
    Device device;
    GArray *problems;  // Listing.
    GHashTable *noted; // The benches that have a note on a point that does not fit.
};

static bool check_size(const Planner *planner, GError **error)
{
    for (guint i = 0; i < planner->spaces->len; i++)
        if (!space_is_searchable(g_ptr_array_index(planner->spaces, i)))
            return planner_refuse_size(planner, "the space is too large to search", error);
    return true;
}

static bool list_problems(Catalog *catalog, GError **error)
{
    const Planner *planner = &catalog->planner;
    GHashTable *families = pool_table(planner->pool);
    for (guint i = 0; i < planner->spaces->len; i++) {
        Space *space = g_ptr_array_index(planner->spaces, i);
        Family *family = g_hash_table_lookup(families, space->bench->family->name);
        const guint count = family ? 0 : (guint)space->problems;
        if (catalog->problems->len + count > MOST_POINTS)
            return planner_refuse_size(planner, "the axes make more than the limit of 100,000 problems", error);
        if (!family) {
            family = POOL_NEW(planner->pool, Family);
            *family = (Family){pool_list(planner->pool), pool_array(planner->pool, sizeof(Region))};
            g_hash_table_insert(families, (char *)space->bench->family->name, family);
        }
        for (Listing listing = {.family = family}; listing.place < count; listing.place++)
            g_array_append_val(catalog->problems, listing);
        g_ptr_array_add(family->spaces, space);
        space_add_regions(space, planner->pool, family->regions);
    }
    return true;
}

// With a GPU at hand every target is known, so selecting cannot fail.
static int failing_where(Catalog *catalog, Combination combination)
{
    planner_select(&catalog->planner, combination, NULL);
    return env_failing_where(&catalog->planner.env);
}

static void check_not_empty(Catalog *catalog, const Space *space)
{
    const uint64_t size = (uint64_t)space->size;
    int last_to_fail = 0;
    for (uint64_t i = 0; i < MIN(size, MOST_TRIED); i++) {
        const int failing = failing_where(catalog, (Combination){space, i * STRIDE % size});
        if (failing < 0)
            return;
        last_to_fail = MAX(last_to_fail, failing);
    }
    const Planner *planner = &catalog->planner;
    complain(planner->diagnostics, line_at(planner->env.scope->wheres, (guint)last_to_fail)->value.start,
             "this 'where' leaves bench '%s' with no points%s", space->bench->section->name,
             size > MOST_TRIED ? " among 2,000,000 tried from all over its space; narrow its lists" : "");
}

Catalog *catalog_new(const SuiteFile *suite, const Selection *selection, const char *arch, const Device *device,
                     Run *run, GError **error)
{
    g_autoptr(Catalog) catalog = g_new0(Catalog, 1);
    Planner *planner = &catalog->planner;
    if (!planner_open(planner, suite, selection, arch, device->cc, run, error) || !check_size(planner, error))
        return NULL;
    catalog->device = *device;
    catalog->problems = pool_array(planner->pool, sizeof(Listing));
    catalog->noted = pool_table(planner->pool);
    if (!list_problems(catalog, error))
        return NULL;
    for (guint i = 0; i < planner->spaces->len; i++)
        check_not_empty(catalog, g_ptr_array_index(planner->spaces, i));
    planner_read_inputs(planner);
    return diagnostics_pass(planner->diagnostics, error) ? g_steal_pointer(&catalog) : NULL;
}

void catalog_free(Catalog *catalog)
{
    planner_release(&catalog->planner);
    g_free(catalog);
}

guint catalog_problem_count(const Catalog *catalog)
{
    return catalog->problems->len;
}

static Listing *listing_at(const Catalog *catalog, guint problem)
{
    return &g_array_index(catalog->problems, Listing, problem);
}

const GArray *catalog_regions(const Catalog *catalog, guint problem)
{
    return listing_at(catalog, problem)->family->regions;
}

static Combination combination_of(const Listing *listing, uint64_t number)
{
    const Space *const *space = (const Space *const *)listing->family->spaces->pdata;
    for (; number >= (*space)->per_problem; space++)
        number -= (*space)->per_problem;
    return (Combination){*space, listing->place * (*space)->per_problem + number};
}

// Why the GPU cannot launch the selected combination, or NULL. A fault in it is left for catalog_add() to report.
static char *misfit(Catalog *catalog)
{
    const Device *device = &catalog->device;
    const Point nameless = {0};
    Env *env = &catalog->planner.env;
    env_complete(env, env->arch, device);
    const int failing = env_failing_where(env);
    if (failing >= 0)
        return env_where_reason(env, failing);

    env->point = &nameless;
    env->diagnostics = NULL;
    g_auto(Evaluation) evaluation = {.env = env, .run = catalog->planner.run};
    const bool sound = evaluate_point(&evaluation);
    env->point = NULL;
    env->diagnostics = catalog->planner.diagnostics;
    if (sound && evaluation.threads > (double)device->max_threads)
        return g_strdup_printf("%.0f threads in a block, and this GPU allows %" PRId64, evaluation.threads,
                               device->max_threads);
    if (sound && evaluation.dynamic_shared_bytes > (double)device->shared_bytes)
        return g_strdup_printf("%.0f dynamic bytes of shared memory, and a block has %" PRId64,
                               evaluation.dynamic_shared_bytes, device->shared_bytes);
    return NULL;
}

// What `name_of` calls the selected combination.
static const char *name_selected(const Catalog *catalog, char *(*name_of)(const Point *))
{
    g_autoptr(GArray) params = g_array_new(FALSE, FALSE, sizeof(Param));
    Point point = {.params = params};
    planner_name_point(&catalog->planner, &point);
    g_autofree char *name = name_of(&point);
    return run_text(catalog->planner.run, name);
}

bool catalog_admits(Catalog *catalog, guint problem, uint64_t number)
{
    Listing *listing = listing_at(catalog, problem);
    const Combination combination = combination_of(listing, number);
    if (failing_where(catalog, combination) >= 0)
        return false;
    g_autofree char *reason = misfit(catalog);
    listing->cramped |= reason != NULL;
    if (reason && g_hash_table_add(catalog->noted, (char *)combination.space->bench->section->name))
        run_note(catalog->planner.run, "points that this GPU cannot launch were left out uncompiled, such as %s: %s",
                 name_selected(catalog, point_name), reason);
    return !reason;
}

bool catalog_bars_region(Catalog *catalog, guint problem, uint64_t number)
{
    planner_select(&catalog->planner, combination_of(listing_at(catalog, problem), number), NULL);
    return env_fails_whatever_its_tunes(&catalog->planner.env);
}

bool catalog_is_cramped(const Catalog *catalog, guint problem)
{
    return listing_at(catalog, problem)->cramped;
}

const char *catalog_problem_name(Catalog *catalog, guint problem)
{
    planner_select(&catalog->planner, combination_of(listing_at(catalog, problem), 0), NULL);
    return name_selected(catalog, problem_name);
}

Point *catalog_add(Catalog *catalog, guint problem, uint64_t number, GError **error)
{
    Planner *planner = &catalog->planner;
    planner_select(planner, combination_of(listing_at(catalog, problem), number), NULL);
    Point *point = planner_add_point(planner);
    if (diagnostics_pass(planner->diagnostics, error))
        return point;
    g_ptr_array_remove_index(planner->run->points, planner->run->points->len - 1);
    return NULL;
}
