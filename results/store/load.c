// Tables to the record. No cell is believed until it is checked.
#include "results/store/store.h"

#include "results/shard.h"
#include "results/store/source.h"

#include <math.h>
#include <string.h>

typedef struct {
    Run *run;
    Source *source;
    GPtrArray *texts;
    GBytes *blob_bytes;
    uint64_t blob_bytes_used;
    guint counts[TABLE_COUNT]; // Of rows, in the tables read so far.
    GString *string;           // The string cell at hand.
} Loader;

static void loader_release(Loader *loader)
{
    g_clear_pointer(&loader->run, run_free);
    g_clear_pointer(&loader->source, source_close);
    g_ptr_array_unref(loader->texts);
    g_bytes_unref(loader->blob_bytes);
    g_string_free(loader->string, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Loader, loader_release)

static bool read_texts(Loader *loader, GError **error)
{
    g_autoptr(GBytes) bytes = source_read_bytes(loader->source, TEXTS_DATASET, error);
    if (!bytes)
        return false;
    size_t size = 0;
    const char *texts = g_bytes_get_data(bytes, &size);
    if (size && texts[size - 1])
        return source_damaged(loader->source, error, "the last of its texts has no end");
    for (size_t at = 0; at < size; at += strlen(texts + at) + 1)
        g_ptr_array_add(loader->texts, (char *)run_text(loader->run, texts + at));
    return true;
}

static int32_t place_in(const char *cell)
{
    int32_t place = 0;
    memcpy(&place, cell, sizeof place);
    return place;
}

static bool is_below(int32_t place, guint count)
{
    return place >= 0 && (guint)place < count;
}

// Stores the item at that row of a table of the run's objects, if there is one.
static bool find_object(const Loader *loader, TableId id, int32_t row, gpointer *object)
{
    if (!is_below(row, loader->counts[id]))
        return false;
    *object = layout_item(&store_tables[id], loader->run, (guint)row);
    return true;
}

static bool take_word(const Column *column, const char *word, guint *field)
{
    for (*field = 0; *field < column->word_count; ++*field)
        if (g_str_equal(word, column->words[*field]))
            return true;
    return false;
}

static bool take_label(Loader *loader, const Column *column, const char *label, const char **field)
{
    if (column->optional && !*label)
        return true;
    *field = run_text(loader->run, label);
    return column->kind != CELL_BLOB || run_blob(loader->run, *field);
}

static bool take_text(Loader *loader, const Column *column, int32_t place, const char **field)
{
    if (is_below(place, loader->texts->len))
        *field = g_ptr_array_index(loader->texts, (guint)place);
    else if (!column->optional)
        *field = run_text(loader->run, "");
    return place == -1 || is_below(place, loader->texts->len);
}

static const char *string_in(Loader *loader, const char *cell, size_t width)
{
    return g_string_append_len(g_string_truncate(loader->string, 0), cell, (gssize)strnlen(cell, width))->str;
}

// Sets the field from the cell, and says whether the cell is valid.
static bool take_cell(Loader *loader, const Column *column, guint row, const char *cell, size_t width, gpointer field)
{
    switch (column->kind) {
    case CELL_DOUBLE:
    case CELL_INT64:
    case CELL_UINT64:
        memcpy(field, cell, width);
        return true;
    case CELL_BOOL:
        *(bool *)field = *cell;
        return *cell == 0 || *cell == 1;
    case CELL_INDEX:
        // A point that has not run is on device 0, which a built file lacks.
        memcpy(field, cell, width);
        return is_below(place_in(cell), MAX(loader->counts[column->target], column->target == TABLE_DEVICES));
    case CELL_POINTER:
        return place_in(cell) == -1 || find_object(loader, column->target, place_in(cell), field);
    case CELL_TEXT:
        return take_text(loader, column, place_in(cell), field);
    case CELL_LABEL:
    case CELL_BLOB:
        return take_label(loader, column, string_in(loader, cell, width), field);
    case CELL_WORD:
        return take_word(column, string_in(loader, cell, width), field);
    case CELL_ROW:
        return place_in(cell) == (int32_t)row;
    default:
        return true;
    }
}

static bool refuse_cell(const Loader *loader, const Grid *grid, guint row, size_t column, GError **error)
{
    return source_damaged(loader->source, error, "row %u of '%s' has an impossible '%s'", row, grid->table->name,
                          grid->table->columns[column].name);
}

static bool take_row(Loader *loader, const Grid *grid, guint row, gpointer item, GError **error)
{
    for (size_t i = 0; i < grid->table->column_count; i++) {
        const Column *column = &grid->table->columns[i];
        gpointer field = G_STRUCT_MEMBER_P(item, column->offset);
        const size_t width = grid_width(grid, i);
        if (!width && column->kind == CELL_DOUBLE)
            *(double *)field = NAN;
        if (width && !take_cell(loader, column, row, grid_cell(grid, row, i), width, field))
            return refuse_cell(loader, grid, row, i, error);
    }
    return true;
}

static bool take_blob(Loader *loader, const Grid *grid, guint row, GError **error)
{
    BlobPlace place = {0};
    if (!take_row(loader, grid, row, &place, error))
        return false;
    size_t size = 0;
    const char *bytes = g_bytes_get_data(loader->blob_bytes, &size);
    if (place.offset != loader->blob_bytes_used || place.size > size - place.offset)
        return source_damaged(loader->source, error, "blob %u is out of place", row);
    loader->blob_bytes_used += place.size;
    // A copy, since machine code is read at aligned addresses.
    g_autoptr(GBytes) blob = g_bytes_new(place.size ? bytes + place.offset : NULL, place.size);
    return g_strcmp0(run_add_blob(loader->run, blob), place.hash) == 0 ||
           source_damaged(loader->source, error, "blob %u does not match its SHA-256", row);
}

static bool take_item(Loader *loader, const Grid *grid, guint row, GError **error)
{
    const Table *table = grid->table;
    gpointer owner = loader->run;
    if (table->owner != TABLE_RUN && !find_object(loader, table->owner, place_in(grid_cell(grid, row, 0)), &owner))
        return refuse_cell(loader, grid, row, 0, error);
    return take_row(loader, grid, row, table->holding == HELD_APART ? owner : layout_append(table, owner), error);
}

static bool read_table(Loader *loader, TableId id, GError **error)
{
    g_auto(Grid) grid = {0};
    if (!source_read_grid(loader->source, &store_tables[id], &grid, error))
        return false;
    if (id == TABLE_RUN && grid.rows != 1)
        return source_damaged(loader->source, error, "it describes %u runs", grid.rows);
    for (guint row = 0; row < grid.rows; row++)
        if (!(id == TABLE_BLOBS ? take_blob : take_item)(loader, &grid, row, error))
            return false;
    loader->counts[id] = grid.rows;
    return true;
}

static bool check_shard(const Loader *loader, GError **error)
{
    const Shard *shard = &loader->run->shard;
    const bool sound =
        shard->count ? shard->index >= 1 && shard->index <= shard->count && shard->count <= MOST_SHARDS && shard->plan
                     : !shard->index;
    return sound || source_damaged(loader->source, error, "it is an impossible shard");
}

static bool check_points(const Loader *loader, GError **error)
{
    const Run *run = loader->run;
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        if (point->status == STATUS_OK && (!isfinite(point->time_ns.value) || !point->build || !run->devices->len))
            return source_damaged(loader->source, error, "point %u is 'ok' but lacks a time, a build or a device", i);
    }
    return true;
}

static bool link_comparisons(const Loader *loader, GError **error)
{
    for (guint i = 0; i < loader->run->comparisons->len; i++) {
        Comparison *comparison = g_ptr_array_index(loader->run->comparisons, i);
        Point *point = comparison->point;
        if (point ? point->comparison != NULL : comparison->verdict != VERDICT_MISSING)
            return source_damaged(loader->source, error, "comparison %u has no point of its own", i);
        if (point)
            point->comparison = comparison;
    }
    return true;
}

Run *store_load(const char *path, GError **error)
{
    g_auto(Loader) loader = {
        .run = run_new(),
        .source = source_open(path, error),
        .texts = g_ptr_array_new(),
        .string = g_string_new(NULL),
    };
    if (!loader.source || !read_texts(&loader, error))
        return NULL;
    loader.run->file = run_text(loader.run, path);
    loader.blob_bytes = source_read_bytes(loader.source, BLOB_BYTES_DATASET, error);
    if (!loader.blob_bytes)
        return NULL;
    for (TableId id = 0; id < TABLE_COUNT; id++)
        if (!read_table(&loader, id, error))
            return NULL;
    return check_shard(&loader, error) && check_points(&loader, error) && link_comparisons(&loader, error)
               ? g_steal_pointer(&loader.run)
               : NULL;
}
