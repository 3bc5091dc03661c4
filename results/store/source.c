#include "results/store/source.h"

#include "results/error.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct Source {
    const char *path;
    Handle file;
    hsize_t size;
};

bool source_damaged(const Source *source, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *how = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail_with(error, EXIT_BAD_INPUT, "'%s' is damaged: %s; copy it again, or repeat its run", source->path, how);
}

static bool refuse_foreign(const char *path, GError **error)
{
    return fail_with(error, EXIT_BAD_INPUT,
                     "'%s' is not a cubench results file; give one that 'cubench run' or 'cubench build' wrote", path);
}

// HDF5 would wait for ever on a pipe, and cannot tell these cases apart.
static bool check_signature(const char *path, GError **error)
{
    static const char signature[] = "\211HDF\r\n\032\n";
    const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return fail_with(error, EXIT_BAD_INPUT, "cannot read '%s': %s", path, g_strerror(errno));
    struct stat status;
    char start[sizeof signature - 1];
    const ssize_t length = fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? read(file, start, sizeof start) : -1;
    close(file);
    if (length == 0)
        return fail_with(error, EXIT_BAD_INPUT, "'%s' is empty: its run has not saved yet, or ended before it could",
                         path);
    return (length > 0 && memcmp(start, signature, (size_t)length) == 0) || refuse_foreign(path, error);
}

static bool read_attribute(const Source *source, const char *name, Handle type, gpointer value)
{
    g_auto(Handle) attribute = H5Aopen(source->file, name, H5P_DEFAULT);
    g_auto(Handle) space = H5Aget_space(attribute);
    g_auto(Handle) stored = H5Aget_type(attribute);
    return H5Sget_simple_extent_npoints(space) == 1 && H5Tget_class(stored) == H5Tget_class(type) &&
           H5Tis_variable_str(stored) == 0 && H5Aread(attribute, type, value) >= 0;
}

static bool check_format(const Source *source, GError **error)
{
    if (H5Aexists(source->file, FORMAT_ATTRIBUTE) < 0 || source->size == 0)
        return source_damaged(source, error, "it is cut short, or its header cannot be read");
    char name[sizeof FORMAT_NAME + 1] = "";
    g_auto(Handle) name_type = cell_type(CELL_LABEL, sizeof name - 1);
    if (!read_attribute(source, FORMAT_ATTRIBUTE, name_type, name) || !g_str_equal(name, FORMAT_NAME))
        return refuse_foreign(source->path, error);
    int version = 0;
    if (!read_attribute(source, VERSION_ATTRIBUTE, H5T_NATIVE_INT, &version) || version < 1)
        return source_damaged(source, error, "it has no valid '%s'", VERSION_ATTRIBUTE);
    if (version > FORMAT_VERSION)
        return fail_with(error, EXIT_BAD_INPUT,
                         "'%s' has format version %d, and cubench %s reads up to %d; use a newer cubench", source->path,
                         version, CUBENCH_VERSION, FORMAT_VERSION);
    return true;
}

Source *source_open(const char *path, GError **error)
{
    if (!check_signature(path, error))
        return NULL;
    hdf5_prepare();
    g_auto(Handle) access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_sec2(access);
    // A results file is replaced whole, never changed, and clusters' file systems often refuse locks.
    H5Pset_file_locking(access, false, true);
    g_autoptr(Source) source = g_new(Source, 1);
    *source = (Source){.path = path, .file = H5Fopen(path, H5F_ACC_RDONLY, access)};
    H5Fget_filesize(source->file, &source->size);
    return check_format(source, error) ? g_steal_pointer(&source) : NULL;
}

void source_close(Source *source)
{
    H5Fclose(source->file);
    g_free(source);
}

typedef struct {
    Handle handle, type;
    hsize_t count;
} Dataset;

static void dataset_release(Dataset *dataset)
{
    H5Tclose(dataset->type);
    H5Dclose(dataset->handle);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Dataset, dataset_release)

// Whether its data lies in this file, with no filter but the checksum.
static bool is_stored_plainly(Handle creation)
{
    const H5D_layout_t layout = H5Pget_layout(creation);
    const int filters = H5Pget_nfilters(creation);
    return layout != H5D_LAYOUT_ERROR && layout != H5D_VIRTUAL && H5Pget_external_count(creation) == 0 &&
           (filters == 0 ||
            (filters == 1 && H5Pget_filter2(creation, 0, NULL, NULL, NULL, 0, NULL, NULL) == H5Z_FILTER_FLETCHER32));
}

// Counts its items, and says whether the file can hold them all.
static bool count_items(const Source *source, Dataset *dataset, Handle creation)
{
    g_auto(Handle) space = H5Dget_space(dataset->handle);
    const size_t size = H5Tget_size(dataset->type);
    if (!size || H5Sget_simple_extent_ndims(space) != 1 || H5Sget_simple_extent_dims(space, &dataset->count, NULL) < 0)
        return false;
    hsize_t chunk = 0;
    if (H5Pget_layout(creation) == H5D_CHUNKED && H5Pget_chunk(creation, 1, &chunk) != 1)
        return false;
    return MAX(dataset->count, chunk) <= source->size / size &&
           dataset->count * size <= H5Dget_storage_size(dataset->handle);
}

static bool open_dataset(const Source *source, const char *name, Dataset *dataset, GError **error)
{
    H5L_info_t link;
    if (H5Lget_info(source->file, name, &link, H5P_DEFAULT) < 0)
        return source_damaged(source, error, "'%s' cannot be found", name);
    if (link.type != H5L_TYPE_HARD)
        return source_damaged(source, error, "'%s' is a link, which cubench does not follow", name);
    dataset->handle = H5Dopen2(source->file, name, H5P_DEFAULT);
    dataset->type = H5Dget_type(dataset->handle);
    g_auto(Handle) creation = H5Dget_create_plist(dataset->handle);
    if (creation < 0)
        return source_damaged(source, error, "'%s' cannot be opened", name);
    if (!is_stored_plainly(creation))
        return source_damaged(source, error, "'%s' is compressed or stored elsewhere, which cubench never does", name);
    if (!count_items(source, dataset, creation))
        return source_damaged(source, error, "'%s' has a size that the file does not bear out", name);
    return true;
}

static bool read_dataset(const Source *source, const char *name, const Dataset *dataset, Handle type, char *data,
                         GError **error)
{
    return !dataset->count || H5Dread(dataset->handle, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data) >= 0 ||
           source_damaged(source, error, "'%s' fails its checksum", name);
}

// The size of the column's cells, or 0 if they are not of its kind.
static size_t stored_width(Handle row_type, guint member, CellKind kind)
{
    g_auto(Handle) stored = H5Tget_member_type(row_type, member);
    const size_t width = H5Tget_size(stored);
    g_auto(Handle) expected = cell_type(kind, width);
    return H5Tequal(stored, expected) > 0 ? width : 0;
}

bool source_read_grid(const Source *source, const Table *table, Grid *grid, GError **error)
{
    g_auto(Dataset) dataset = {H5I_INVALID_HID, H5I_INVALID_HID, 0};
    if (!open_dataset(source, table->name, &dataset, error))
        return false;
    if (H5Tget_class(dataset.type) != H5T_COMPOUND || dataset.count > G_MAXINT32)
        return source_damaged(source, error, "'%s' is not a table", table->name);
    g_autofree size_t *widths = g_new0(size_t, table->column_count);
    for (size_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        const int member = H5Tget_member_index(dataset.type, column->name);
        widths[i] = member < 0 ? 0 : stored_width(dataset.type, (guint)member, column->kind);
        if (!widths[i] && (member >= 0 || !column->optional))
            return source_damaged(source, error, "'%s' has no column '%s' of the right type", table->name,
                                  column->name);
    }
    *grid = grid_new(table, widths, (guint)dataset.count);
    g_auto(Handle) type = grid_row_type(grid);
    return read_dataset(source, table->name, &dataset, type, grid->cells, error);
}

GBytes *source_read_bytes(const Source *source, const char *name, GError **error)
{
    g_auto(Dataset) dataset = {H5I_INVALID_HID, H5I_INVALID_HID, 0};
    if (!open_dataset(source, name, &dataset, error))
        return NULL;
    if (H5Tequal(dataset.type, H5T_NATIVE_UINT8) <= 0) {
        source_damaged(source, error, "'%s' does not hold bytes", name);
        return NULL;
    }
    g_autofree char *bytes = g_malloc(dataset.count);
    if (!read_dataset(source, name, &dataset, H5T_NATIVE_UINT8, bytes, error))
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&bytes), dataset.count);
}
