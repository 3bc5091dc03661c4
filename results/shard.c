#include "results/shard.h"

#include "results/error.h"
#include "results/order.h"

#include <math.h>
#include <string.h>

bool shard_parse(const char *text, Shard *shard, GError **error)
{
    *shard = (Shard){0};
    if (!text)
        return true;
    g_auto(GStrv) words = g_strsplit(text, "/", 2);
    return (g_strv_length(words) == 2 && g_ascii_string_to_signed(words[1], 10, 1, MOST_SHARDS, &shard->count, NULL) &&
            g_ascii_string_to_signed(words[0], 10, 1, shard->count, &shard->index, NULL)) ||
           fail_with(error, EXIT_BAD_INPUT,
                     "--shard takes I/N, with I from 1 to N and N up to 100,000, as in '2/8', not '%s'", text);
}

char *shard_plan_hash(const Run *run)
{
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        g_autofree char *name = point_name(point);
        hash_text(hash, name);
        hash_text(hash, point->arch);
    }
    return g_strdup(g_checksum_get_string(hash));
}

static const char *code_hash(Run *run)
{
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        const Build *const builds[] = {point->build, point->formulas, point->reference};
        for (size_t k = 0; k < G_N_ELEMENTS(builds); k++)
            hash_text(hash, builds[k] ? builds[k]->code_hash : NULL);
    }
    return run->builds->len ? run_text(run, g_checksum_get_string(hash)) : NULL;
}

static double output_bytes_of(const GPtrArray *problem)
{
    return fmax(((const Point *)g_ptr_array_index(problem, 0))->output_bytes, 0);
}

// In the suite's order, every Nth problem could be a largest size, and one shard would get them all.
static gint larger_first(gconstpointer left, gconstpointer right)
{
    const GPtrArray *a = *(GPtrArray *const *)left, *b = *(GPtrArray *const *)right;
    if (a->len != b->len)
        return a->len < b->len ? 1 : -1;
    return ORDER_OF(output_bytes_of(b), output_bytes_of(a));
}

typedef struct {
    guint index, points;
} Load;

static gint lighter_first(gconstpointer left, gconstpointer right, G_GNUC_UNUSED gpointer data)
{
    const Load *a = left, *b = right;
    return a->points != b->points ? (gint)a->points - (gint)b->points : (gint)a->index - (gint)b->index;
}

// Each problem, from the largest, goes to the shard that has the fewest points so far.
static GHashTable *deal(const Run *run, guint count)
{
    g_autoptr(GPtrArray) problems = run_problems(run);
    g_ptr_array_sort(problems, larger_first);
    g_autoptr(GSequence) loads = g_sequence_new(g_free);
    for (guint index = 1; index <= MIN(count, problems->len); index++)
        g_sequence_append(loads, g_memdup2(&(Load){index, 0}, sizeof(Load)));
    GHashTable *shards = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < problems->len; i++) {
        const GPtrArray *problem = g_ptr_array_index(problems, i);
        GSequenceIter *lightest = g_sequence_get_begin_iter(loads);
        Load *load = g_sequence_get(lightest);
        for (guint k = 0; k < problem->len; k++)
            g_hash_table_insert(shards, point_key(g_ptr_array_index(problem, k)), GUINT_TO_POINTER(load->index));
        load->points += problem->len;
        g_sequence_sort_changed(lightest, lighter_first, NULL);
    }
    return shards;
}

void shard_keep_baseline(Run *base, Shard shard, GHashTable *shards)
{
    g_autoptr(GHashTable) unwanted = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < base->points->len; i++) {
        g_autofree char *key = point_key(g_ptr_array_index(base->points, i));
        const guint index = GPOINTER_TO_UINT(g_hash_table_lookup(shards, key));
        if (MAX(index, 1) != shard.index)
            g_hash_table_add(unwanted, g_ptr_array_index(base->points, i));
    }
    run_remove_points(base, unwanted);
}

GHashTable *shard_keep(Run *run, Shard shard)
{
    g_autofree char *plan = shard_plan_hash(run);
    run->shard = (Shard){shard.index, shard.count, run_text(run, plan), code_hash(run)};
    for (guint i = 0; i < run->points->len; i++)
        ((Point *)g_ptr_array_index(run->points, i))->place = i;
    GHashTable *shards = deal(run, (guint)shard.count);
    shard_keep_baseline(run, shard, shards);
    return shards;
}

bool shard_same(Shard a, Shard b)
{
    return a.index == b.index && a.count == b.count;
}

bool shard_check_gate(Shard shard, Shard base, GError **error)
{
    return (shard_same(shard, base) && (!shard.count || g_strcmp0(shard.plan, base.plan) == 0)) ||
           fail_with(error, EXIT_BAD_INPUT,
                     "a gate needs both sides whole; merge the shards, and split the gate with 'run --shard'");
}
