// A table's rows, packed as a results file has them, and what reading and writing share of HDF5.
#pragma once

#include "results/store/layout.h"

#include <hdf5.h>

// Any identifier that HDF5 hands out. A call that is given a failed one fails too.
typedef hid_t Handle;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Handle, H5Idec_ref, H5I_INVALID_HID)

// Keeps HDF5 from printing its error stack and from loading plugins. Call it before any other use of HDF5.
void hdf5_prepare(void);

bool cell_is_string(CellKind kind);

// The type of a cell. `width` counts only for a string.
Handle cell_type(CellKind kind, size_t width);

typedef struct {
    const Table *table;
    size_t *offsets; // Of each column's cell in a row, and then the size of a row.
    char *cells;
    guint rows;
} Grid;

// A grid of zeros. `widths` has each column's size in bytes: 0 for one that is left out.
Grid grid_new(const Table *table, const size_t *widths, guint rows);
void grid_release(Grid *grid);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Grid, grid_release)

Handle grid_row_type(const Grid *grid);

static inline size_t grid_width(const Grid *grid, size_t column)
{
    return grid->offsets[column + 1] - grid->offsets[column];
}

// Cells are not aligned.
static inline char *grid_cell(const Grid *grid, guint row, size_t column)
{
    return grid->cells + row * grid->offsets[grid->table->column_count] + grid->offsets[column];
}
