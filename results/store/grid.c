#include "results/store/grid.h"

void hdf5_prepare(void)
{
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    H5PLset_loading_state(0);
}

bool cell_is_string(CellKind kind)
{
    return kind == CELL_LABEL || kind == CELL_BLOB || kind == CELL_WORD || kind == CELL_NAME;
}

Handle cell_type(CellKind kind, size_t width)
{
    if (cell_is_string(kind)) {
        const Handle type = H5Tcopy(H5T_C_S1);
        H5Tset_size(type, width);
        H5Tset_cset(type, H5T_CSET_UTF8);
        H5Tset_strpad(type, H5T_STR_NULLPAD);
        return type;
    }
    switch (kind) {
    case CELL_DOUBLE:
        return H5Tcopy(H5T_NATIVE_DOUBLE);
    case CELL_INT64:
        return H5Tcopy(H5T_NATIVE_INT64);
    case CELL_UINT64:
        return H5Tcopy(H5T_NATIVE_UINT64);
    case CELL_BOOL:
        return H5Tcopy(H5T_NATIVE_UINT8);
    default:
        return H5Tcopy(H5T_NATIVE_INT32);
    }
}

Grid grid_new(const Table *table, const size_t *widths, guint rows)
{
    Grid grid = {.table = table, .offsets = g_new0(size_t, table->column_count + 1), .rows = rows};
    for (size_t i = 0; i < table->column_count; i++)
        grid.offsets[i + 1] = grid.offsets[i] + widths[i];
    grid.cells = g_malloc0_n(rows, grid.offsets[table->column_count]);
    return grid;
}

void grid_release(Grid *grid)
{
    g_clear_pointer(&grid->offsets, g_free);
    g_clear_pointer(&grid->cells, g_free);
}

Handle grid_row_type(const Grid *grid)
{
    const Table *table = grid->table;
    const Handle row = H5Tcreate(H5T_COMPOUND, grid->offsets[table->column_count]);
    for (size_t i = 0; i < table->column_count; i++) {
        if (!grid_width(grid, i))
            continue;
        g_auto(Handle) cell = cell_type(table->columns[i].kind, grid_width(grid, i));
        H5Tinsert(row, table->columns[i].name, grid->offsets[i], cell);
    }
    return row;
}
