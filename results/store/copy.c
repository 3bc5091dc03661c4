#include "results/store/copy.h"

#include <string.h>

static void copy_field(const Copier *copier, const Column *column, gpointer to, gconstpointer from)
{
    const char *const *text = from;
    const uint32_t *index = from;
    switch (column->kind) {
    case CELL_DOUBLE:
    case CELL_INT64:
    case CELL_UINT64:
        memcpy(to, from, sizeof(uint64_t));
        break;
    case CELL_BOOL:
        memcpy(to, from, sizeof(bool));
        break;
    case CELL_WORD:
        memcpy(to, from, sizeof(guint));
        break;
    case CELL_INDEX:
        *(uint32_t *)to = column->target == TABLE_DEVICES ? copier->devices[*index] : copier->first_round + *index;
        break;
    case CELL_POINTER:
        *(gpointer *)to = g_hash_table_lookup(copier->objects, *(const gconstpointer *)from);
        break;
    case CELL_BLOB:
    case CELL_TEXT:
    case CELL_LABEL:
        *(const char **)to = run_text(copier->to, *text);
        if (column->kind == CELL_BLOB && *text)
            g_hash_table_insert(copier->to->blobs, *(char **)to, g_bytes_ref(run_blob(copier->from, *text)));
        break;
    default:
        break;
    }
}

void copy_fields(const Copier *copier, TableId id, gpointer to, gconstpointer from)
{
    const Table *table = &store_tables[id];
    for (const Column *column = table->columns; column < table->columns + table->column_count; column++)
        copy_field(copier, column, G_STRUCT_MEMBER_P(to, column->offset), G_STRUCT_MEMBER_P(from, column->offset));
}

gpointer copy_item(const Copier *copier, TableId id, gconstpointer item)
{
    gpointer copy = layout_append(&store_tables[id], copier->to);
    copy_fields(copier, id, copy, item);
    if (store_tables[id].holding == HELD_OBJECTS)
        g_hash_table_insert(copier->objects, (gpointer)item, copy);
    for (TableId child = id + 1; child < TABLE_COUNT; child++) {
        const Table *table = &store_tables[child];
        for (guint i = 0; table->owner == id && i < layout_count(table, item); i++)
            copy_fields(copier, child, layout_append(table, copy), layout_item(table, item, i));
    }
    return copy;
}
