// How the record maps to the tables of a results file. Saving and loading both follow this, so a new field is one row
// in layout.c, and one in docs/results.md.
#pragma once

#include "results/record.h"

enum { FORMAT_VERSION = 1 };

#define FORMAT_NAME "cubench"
#define FORMAT_ATTRIBUTE "format"
#define VERSION_ATTRIBUTE "format_version"
#define TEXTS_DATASET "texts"           // Bytes: strings that each end with a NUL.
#define BLOB_BYTES_DATASET "blob_bytes" // Bytes: the blobs, end to end.

// A table comes after those that it refers to.
typedef enum {
    TABLE_RUN,
    TABLE_BLOBS,
    TABLE_NOTES,
    TABLE_FILES,
    TABLE_DEVICES,
    TABLE_ROUNDS,
    TABLE_BUILDS,
    TABLE_FLAGS,
    TABLE_PTX,
    TABLE_KERNELS,
    TABLE_VARIABLES,
    TABLE_SLOTS,
    TABLE_POINTS,
    TABLE_PARAMS,
    TABLE_SAMPLES,
    TABLE_METRICS,
    TABLE_STEPS,
    TABLE_ANSWERS,
    TABLE_COMPARISONS,
    TABLE_BASE_SAMPLES,
    TABLE_COUNT,
} TableId;

// What a field is in the record, and so what its cell is in the file.
typedef enum {
    CELL_DOUBLE,
    CELL_INT64,
    CELL_UINT64,
    CELL_BOOL,    // 0 or 1.
    CELL_INDEX,   // A uint32_t that counts rows of `target`.
    CELL_POINTER, // To an item of `target`, stored as its row, or -1.
    CELL_TEXT,    // A string that may be long, stored as its place among the texts, or -1.
    CELL_LABEL,   // A short string, stored in the row.
    CELL_BLOB,    // A label that is a blob's hash.
    CELL_WORD,    // An enum, stored as its word.
    CELL_OWNER,   // No field: the row of the item that this one hangs from. It is a table's first column.
    CELL_ROW,     // No field: the row's own number, for joins.
    CELL_NAME,    // No field: what `name_of` calls the point, for people.
} CellKind;

typedef struct {
    const char *name;
    CellKind kind;
    size_t offset; // Of the field in its item.
    // A string that may be NULL, a double that may be NAN, or a number that may be 0. A file may lack such a column, so
    // adding one leaves older files readable. Any other string reads as "" at least.
    bool optional;
    TableId target;
    const char *const *words;
    guint word_count;
    char *(*name_of)(const Point *point);
} Column;

// How an owner holds the items that are a table's rows.
typedef enum {
    HELD_APART,   // It does not: the run's one row, and the blobs.
    HELD_VALUES,  // In a GArray.
    HELD_STRINGS, // In a GPtrArray, whose slots are the items.
    HELD_OBJECTS, // In a GPtrArray of the run's, which `add` appends to.
} Holding;

typedef struct {
    const char *name;
    const Column *columns;
    size_t column_count;
    Holding holding;
    TableId owner;
    size_t offset; // Of the array in the owner.
    gpointer (*add)(Run *run);
} Table;

extern const Table store_tables[TABLE_COUNT];

// An item of TABLE_BLOBS.
typedef struct {
    const char *hash;
    uint64_t offset, size; // In BLOB_BYTES_DATASET.
} BlobPlace;

// How many of a table's items `owner` holds, and the address of one.
guint layout_count(const Table *table, gconstpointer owner);
gpointer layout_item(const Table *table, gconstpointer owner, guint index);

// Appends an empty item to those of `owner`. Its address lasts until the next is appended.
gpointer layout_append(const Table *table, gpointer owner);
