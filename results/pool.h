// Memory that is freed all at once, such as what a parser makes, or the words of a report.
#pragma once

#include <glib.h>

typedef struct Pool Pool;

Pool *pool_new(void);
void pool_free(Pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pool, pool_free)

// Takes over memory from g_malloc(), and returns it.
gpointer pool_keep(Pool *pool, gpointer memory);
#define POOL_NEW(pool, Type) ((Type *)pool_keep(pool, g_new0(Type, 1)))

GArray *pool_array(Pool *pool, guint element_size);
GPtrArray *pool_list(Pool *pool);
GHashTable *pool_table(Pool *pool); // Keyed by strings, which it does not own.
