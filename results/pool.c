#include "results/pool.h"

typedef struct {
    gpointer memory;
    GDestroyNotify release;
} Item;

struct Pool {
    GArray *items;
};

Pool *pool_new(void)
{
    Pool *pool = g_new(Pool, 1);
    pool->items = g_array_new(FALSE, FALSE, sizeof(Item));
    return pool;
}

void pool_free(Pool *pool)
{
    for (guint i = 0; i < pool->items->len; i++) {
        const Item *item = &g_array_index(pool->items, Item, i);
        item->release(item->memory);
    }
    g_array_unref(pool->items);
    g_free(pool);
}

static gpointer keep(Pool *pool, gpointer memory, GDestroyNotify release)
{
    const Item item = {memory, release};
    g_array_append_val(pool->items, item);
    return memory;
}

gpointer pool_keep(Pool *pool, gpointer memory)
{
    return keep(pool, memory, g_free);
}

GArray *pool_array(Pool *pool, guint element_size)
{
    return keep(pool, g_array_new(FALSE, TRUE, element_size), (GDestroyNotify)g_array_unref);
}

GPtrArray *pool_list(Pool *pool)
{
    return keep(pool, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

GHashTable *pool_table(Pool *pool)
{
    return keep(pool, g_hash_table_new(g_str_hash, g_str_equal), (GDestroyNotify)g_hash_table_unref);
}
