#include "bench/suite/space.h"

#include "results/error.h"

#include <inttypes.h>

// A list, and the neighbouring names that it moves.
typedef struct {
    const List *list;
    const Name *first;
} Sweep;

typedef struct {
    const Scope *scope;
    GArray *sweeps; // Sweep: the slowest first.
    double size;    // For one problem.
    uint64_t start; // Among the combinations of one problem.
} Part;

typedef struct {
    const Choice *choice;
    GArray *sweeps;
} Builder;

static bool add_sweep(const Builder *builder, const List *list, const Name *first)
{
    const Sweep sweep = {list, first};
    g_array_append_val(builder->sweeps, sweep);
    return true;
}

// The values of --set for the names from `first` on, if they are of the same sort as the suite's.
static const List *replacement(const Builder *builder, Override *override, const Name *first, GError **error)
{
    const Line *line = first->line;
    const List *list = override_list(builder->choice, override, line->list ? line->key : KEY_AXIS, error);
    for (guint i = 0; list && line->list && i < list->width; i++) {
        const Value declared = list_value(line->list, 0, first->column + i);
        if (list_sort(declared) != list_sort(list_value(list, 0, i))) {
            g_autofree char *example = value_text(declared);
            fail_with(error, EXIT_BAD_INPUT, "--set '%s': '%s' takes values such as '%s'", override->text,
                      first[i].text, example);
            return NULL;
        }
    }
    return list;
}

static bool same_value(Value a, Value b)
{
    g_autoptr(GString) left = g_string_new(NULL);
    g_autoptr(GString) right = g_string_new(NULL);
    append_comparable(left, a);
    append_comparable(right, b);
    return g_string_equal(left, right);
}

// A --set for one of several names that move together picks the rows that have its values.
static const List *pick_rows(const Builder *builder, const List *rows, const Name *name, GError **error)
{
    Override *override = choice_override(builder->choice, name->text);
    const List *wanted = replacement(builder, override, name, error);
    List *picked = list_new(builder->choice->pool, rows->width);
    for (uint64_t i = 0; wanted && i < wanted->rows; i++) {
        const uint64_t before = picked->rows;
        for (uint64_t row = 0; row < rows->rows; row++)
            if (same_value(list_value(rows, row, name->column), list_value(wanted, i, 0)))
                for (guint column = 0; column < rows->width; column++)
                    list_append(picked, list_value(rows, row, column));
        if (picked->rows == before) {
            g_autofree char *value = value_text(list_value(wanted, i, 0));
            fail_with(error, EXIT_BAD_INPUT,
                      "--set '%s': '%s' moves with other names at %s, and no row has '%s'; set each of those names",
                      override->text, name->text, name->line->origin, value);
            return NULL;
        }
    }
    return wanted ? picked : NULL;
}

static bool add_replacement(const Builder *builder, Override *override, const Name *first, GError **error)
{
    const guint width = override->names->len;
    bool same = width == 1 || (first->column == 0 && first->line->names->len == width);
    for (guint i = 0; same && i < width; i++)
        same = g_str_equal(first[i].text, g_ptr_array_index(override->names, i));
    if (!same)
        return fail_with(error, EXIT_BAD_INPUT, "--set '%s' must have one name, or those of %s in their order",
                         override->text, first->line->origin);
    const List *list = replacement(builder, override, first, error);
    return list && add_sweep(builder, list, first);
}

static bool add_parameters(const Builder *builder, const Name *first, GError **error)
{
    const List *list = first->line->list;
    const guint width = list->width;
    guint set = 0;
    for (guint i = 0; i < width; i++) {
        Override *override = choice_override(builder->choice, first[i].text);
        if (override && override->names->len > 1)
            return add_replacement(builder, override, first, error);
        set += override != NULL;
    }
    for (guint i = 0; i < width; i++) {
        Override *override = choice_override(builder->choice, first[i].text);
        if (set == width ? !add_replacement(builder, override, &first[i], error)
                         : override && !(list = pick_rows(builder, list, &first[i], error)))
            return false;
    }
    return set == width || add_sweep(builder, list, first);
}

static bool add_name(const Builder *builder, const Name *name, GError **error)
{
    if (name->kind == NAME_PARAMETER)
        return name->column > 0 || add_parameters(builder, name, error);
    Override *override = name->kind == NAME_LET ? choice_override(builder->choice, name->text) : NULL;
    if (override && name->follows & ~(unsigned)FOLLOWS_CHILD)
        return fail_with(error, EXIT_BAD_INPUT, "--set '%s': %s computes '%s' from other names; set those instead",
                         override->text, name->line->origin, name->text);
    return !override || add_replacement(builder, override, name, error);
}

static gint compare_sweeps(gconstpointer a, gconstpointer b)
{
    static const int ranks[PARAM_ROLE_COUNT] = {[PARAM_AXIS] = 0, [PARAM_VARIANT] = 1, [PARAM_TUNE] = 2};
    return ranks[((const Sweep *)a)->first->role] - ranks[((const Sweep *)b)->first->role];
}

static const Sweep *sweep_at(const Part *part, guint index)
{
    return &g_array_index(part->sweeps, Sweep, index);
}

static const Part *part_at(const Space *space, guint index)
{
    return &g_array_index(space->parts, Part, index);
}

const Space *space_new(const Bench *bench, const Choice *choice, GError **error)
{
    Space *space = POOL_NEW(choice->pool, Space);
    *space = (Space){.bench = bench, .parts = pool_array(choice->pool, sizeof(Part))};
    for (guint i = 0; i < bench->scopes->len; i++) {
        const Scope *scope = g_ptr_array_index(bench->scopes, i);
        if (!choice_has_variant(choice, scope->variant->name))
            continue;
        const Builder builder = {choice, pool_array(choice->pool, sizeof(Sweep))};
        for (guint k = 0; k < scope->names->len; k++)
            if (!add_name(&builder, name_at(scope, k), error))
                return NULL;
        g_array_sort(builder.sweeps, compare_sweeps);
        Part part = {scope, builder.sweeps, 1, space->per_problem};
        double problems = 1;
        for (guint k = 0; k < part.sweeps->len; k++)
            *(sweep_at(&part, k)->first->role == PARAM_AXIS ? &problems : &part.size) *=
                (double)sweep_at(&part, k)->list->rows;
        g_array_append_val(space->parts, part);
        space->per_problem += (uint64_t)MIN(part.size, MOST_SPACE);
        space->size += problems * part.size;
        space->problems = problems;
    }
    return space;
}

bool space_is_searchable(const Space *space)
{
    return space->problems <= MOST_POINTS && space->size <= space->problems * MOST_SPACE;
}

static const Part *find_part(const Space *space, uint64_t place)
{
    guint low = 0;
    for (guint step = 1U << g_bit_storage(space->parts->len); step > 0; step /= 2)
        if (low + step < space->parts->len && part_at(space, low + step)->start <= place)
            low += step;
    return part_at(space, low);
}

void space_select(const Space *space, uint64_t index, Env *env)
{
    const uint64_t place = index % space->per_problem;
    const Part *part = find_part(space, place);
    uint64_t rest = index / space->per_problem * (uint64_t)part->size + (place - part->start);
    env_enter(env, part->scope);
    for (guint i = part->sweeps->len; i-- > 0;) {
        const Sweep *sweep = sweep_at(part, i);
        const uint64_t row = rest % sweep->list->rows;
        rest /= sweep->list->rows;
        for (guint column = 0; column < sweep->list->width; column++)
            env_give(env, name_index(part->scope, sweep->first) + column, list_value(sweep->list, row, column));
    }
}

void space_add_regions(const Space *space, Pool *pool, GArray *regions)
{
    for (guint i = 0; i < space->parts->len; i++) {
        const Part *part = part_at(space, i);
        Knob *knobs = pool_keep(pool, g_new(Knob, part->sweeps->len + 1));
        Region region = {space->bench->section->name, part->scope->variant->name, knobs, 0};
        for (guint k = 0; k < part->sweeps->len; k++) {
            const Sweep *sweep = sweep_at(part, k);
            if (sweep->first->role != PARAM_AXIS)
                knobs[region.knob_count++] = (Knob){sweep->first->text, sweep->list->rows,
                                                    list_sort(list_value(sweep->list, 0, 0)) == VALUE_INTEGER};
        }
        g_array_append_val(regions, region);
    }
}

char *space_product(const Space *space)
{
    const Part *largest = part_at(space, 0);
    for (guint i = 1; i < space->parts->len; i++)
        largest = part_at(space, i)->size > largest->size ? part_at(space, i) : largest;
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < largest->sweeps->len; i++) {
        const Sweep *sweep = sweep_at(largest, i);
        g_string_append_printf(text, "%s%s (%" PRIu64 ")", i > 0 ? " x " : "", sweep->first->text, sweep->list->rows);
    }
    if (space->parts->len > 1 || text->len == 0)
        g_string_append_printf(text, "%svariants (%u)", text->len > 0 ? " x " : "", space->parts->len);
    return g_string_free(text, FALSE);
}

static void check_repeats(const Sweep *sweep, Diagnostics *diagnostics)
{
    const List *list = sweep->list;
    if (list->ranges->len == 1 && list_value(list, 0, 0).kind != VALUE_DOUBLE)
        return;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint64_t row = 0; row < MIN(list->rows, MOST_TRIED); row++) {
        append_comparable_row(g_string_truncate(text, 0), list, row);
        if (!g_hash_table_add(seen, g_strdup(text->str))) {
            complain(diagnostics, sweep->first->at, "%s has the value '%s' twice",
                     list == sweep->first->line->list ? "the list" : "the --set for this name", text->str);
            return;
        }
    }
}

void space_check_repeats(const Space *space, Diagnostics *diagnostics)
{
    for (guint i = 0; i < space->parts->len; i++)
        for (guint k = 0; k < part_at(space, i)->sweeps->len; k++)
            check_repeats(sweep_at(part_at(space, i), k), diagnostics);
}
