// The record to tables.
#include "results/store/store.h"

#include "results/error.h"
#include "results/store/image.h"
#include "results/store/place.h"

#include <string.h>

typedef struct {
    gconstpointer item;
    int32_t owner;
} Row;

typedef struct {
    const Run *run;
    GArray *rows[TABLE_COUNT]; // Row.
    GHashTable *object_rows;   // Point, Build or Comparison -> its row, plus one.
    GHashTable *text_places;   // By address, which the run's interning makes unique -> its place, plus one.
    GString *texts;
    GHashTable *blob_hashes;
    GArray *blobs; // BlobPlace.
    GString *blob_bytes;
} Saver;

static void saver_release(Saver *saver)
{
    for (size_t i = 0; i < TABLE_COUNT; i++)
        g_array_unref(saver->rows[i]);
    g_hash_table_unref(saver->object_rows);
    g_hash_table_unref(saver->text_places);
    g_string_free(saver->texts, TRUE);
    g_hash_table_unref(saver->blob_hashes);
    g_array_unref(saver->blobs);
    g_string_free(saver->blob_bytes, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Saver, saver_release)

static Saver saver_new(const Run *run)
{
    Saver saver = {
        .run = run,
        .object_rows = g_hash_table_new(NULL, NULL),
        .text_places = g_hash_table_new(NULL, NULL),
        .texts = g_string_new(NULL),
        .blob_hashes = g_hash_table_new(g_str_hash, g_str_equal),
        .blobs = g_array_new(FALSE, FALSE, sizeof(BlobPlace)),
        .blob_bytes = g_string_new(NULL),
    };
    for (size_t i = 0; i < TABLE_COUNT; i++)
        saver.rows[i] = g_array_new(FALSE, FALSE, sizeof(Row));
    return saver;
}

static void add_row(Saver *saver, TableId id, gconstpointer item, guint owner)
{
    const Row row = {item, (int32_t)owner};
    g_array_append_val(saver->rows[id], row);
    if (store_tables[id].holding == HELD_OBJECTS)
        g_hash_table_insert(saver->object_rows, (gpointer)item, GUINT_TO_POINTER(saver->rows[id]->len));
}

static GHashTable *needed_builds(const Run *run)
{
    GHashTable *needed = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        g_hash_table_add(needed, point->build);
        g_hash_table_add(needed, point->formulas);
        g_hash_table_add(needed, point->reference);
    }
    return needed;
}

static void list_rows(Saver *saver)
{
    g_autoptr(GHashTable) needed = needed_builds(saver->run);
    add_row(saver, TABLE_RUN, saver->run, 0);
    for (TableId id = 0; id < TABLE_COUNT; id++) {
        const Table *table = &store_tables[id];
        const GArray *owners = saver->rows[table->owner];
        for (guint owner = 0; table->holding != HELD_APART && owner < owners->len; owner++) {
            gconstpointer holder = g_array_index(owners, Row, owner).item;
            for (guint i = 0, count = layout_count(table, holder); i < count; i++) {
                gconstpointer item = layout_item(table, holder, i);
                if (id != TABLE_BUILDS || g_hash_table_contains(needed, item))
                    add_row(saver, id, item, owner);
            }
        }
    }
}

static int32_t look_up_place(GHashTable *places, gconstpointer key)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(places, key)) - 1;
}

static int32_t keep_text(Saver *saver, const char *text)
{
    const int32_t known = look_up_place(saver->text_places, text);
    if (!text || known >= 0)
        return known;
    const guint place = g_hash_table_size(saver->text_places);
    g_hash_table_insert(saver->text_places, (char *)text, GUINT_TO_POINTER(place + 1));
    g_string_append_c(g_string_append(saver->texts, text), '\0');
    return (int32_t)place;
}

static void keep_blob(Saver *saver, const char *hash)
{
    GBytes *blob = run_blob(saver->run, hash);
    if (!blob || !g_hash_table_add(saver->blob_hashes, (char *)hash))
        return;
    const BlobPlace place = {hash, saver->blob_bytes->len, g_bytes_get_size(blob)};
    g_array_append_val(saver->blobs, place);
    g_string_append_len(saver->blob_bytes, g_bytes_get_data(blob, NULL), (gssize)place.size);
}

// The strings of a column, row by row, and the bytes that the longest needs.
static GPtrArray *list_strings(Saver *saver, const GArray *rows, const Column *column, size_t *width)
{
    GPtrArray *strings = g_ptr_array_new_full(rows->len, column->kind == CELL_NAME ? g_free : NULL);
    *width = 1;
    for (guint i = 0; i < rows->len; i++) {
        gconstpointer item = g_array_index(rows, Row, i).item;
        const char *string = column->kind == CELL_NAME   ? column->name_of(item)
                             : column->kind == CELL_WORD ? column->words[G_STRUCT_MEMBER(guint, item, column->offset)]
                                                         : G_STRUCT_MEMBER(const char *, item, column->offset);
        if (column->kind == CELL_BLOB)
            keep_blob(saver, string);
        const size_t length = string ? strlen(string) : 0;
        *width = MAX(*width, length);
        g_ptr_array_add(strings, (char *)string);
    }
    return strings;
}

static void put_number(Saver *saver, const Column *column, const Row *row, guint index, char *cell, size_t width)
{
    gconstpointer field = G_STRUCT_MEMBER_P(row->item, column->offset);
    int32_t place = 0;
    switch (column->kind) {
    case CELL_TEXT:
        place = keep_text(saver, *(const char *const *)field);
        break;
    case CELL_POINTER:
        place = look_up_place(saver->object_rows, *(const gconstpointer *)field);
        break;
    case CELL_OWNER:
        place = row->owner;
        break;
    case CELL_ROW:
        place = (int32_t)index;
        break;
    default:
        memcpy(cell, field, width);
        return;
    }
    memcpy(cell, &place, sizeof place);
}

static void fill_column(Saver *saver, const Grid *grid, size_t column, const GArray *rows, const GPtrArray *strings)
{
    const size_t width = grid_width(grid, column);
    for (guint i = 0; i < rows->len; i++) {
        char *cell = grid_cell(grid, i, column);
        if (!strings)
            put_number(saver, &grid->table->columns[column], &g_array_index(rows, Row, i), i, cell, width);
        else if (g_ptr_array_index(strings, i))
            strncpy(cell, g_ptr_array_index(strings, i), width);
    }
}

static void add_table(Saver *saver, Image *image, TableId id)
{
    const Table *table = &store_tables[id];
    const GArray *rows = saver->rows[id];
    g_autofree size_t *widths = g_new(size_t, table->column_count);
    g_autofree GPtrArray **strings = g_new0(GPtrArray *, table->column_count);
    for (size_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        if (cell_is_string(column->kind)) {
            strings[i] = list_strings(saver, rows, column, &widths[i]);
        } else {
            g_auto(Handle) type = cell_type(column->kind, 0);
            widths[i] = H5Tget_size(type);
        }
    }
    g_auto(Grid) grid = grid_new(table, widths, rows->len);
    for (size_t i = 0; i < table->column_count; i++) {
        fill_column(saver, &grid, i, rows, strings[i]);
        g_clear_pointer(&strings[i], g_ptr_array_unref);
    }
    image_add_grid(image, &grid);
}

static GBytes *encode(const Run *run)
{
    g_auto(Saver) saver = saver_new(run);
    Image *image = image_new();
    list_rows(&saver);
    for (TableId id = 0; id < TABLE_COUNT; id++)
        if (id != TABLE_BLOBS)
            add_table(&saver, image, id);
    // Only now is it known which blobs and texts the tables need.
    for (guint i = 0; i < saver.blobs->len; i++)
        add_row(&saver, TABLE_BLOBS, &g_array_index(saver.blobs, BlobPlace, i), 0);
    add_table(&saver, image, TABLE_BLOBS);
    image_add_bytes(image, BLOB_BYTES_DATASET, saver.blob_bytes);
    image_add_bytes(image, TEXTS_DATASET, saver.texts);
    return image_finish(image);
}

bool store_save(const Run *run, const char *path, GError **error)
{
    g_autoptr(GBytes) contents = encode(run);
    if (!contents)
        return fail_with(error, EXIT_MACHINE, "cannot save '%s': HDF5 could not build it in memory; free some memory",
                         path);
    return place_write(path, contents, error);
}
