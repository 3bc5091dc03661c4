#include "results/store/image.h"

#include <string.h>

enum { CHUNK_BYTES = 1 << 19 };

struct Image {
    Handle file;
    bool failed;
    gpointer bytes;
    size_t size;
};

// HDF5's core driver works in memory that the image keeps when the file closes. H5Fget_file_image() would copy it all,
// and in some releases leaves the superblock with a wrong checksum.
static void *resize_memory(void *bytes, size_t size, G_GNUC_UNUSED H5FD_file_image_op_t operation, void *data)
{
    Image *image = data;
    gpointer resized = g_try_realloc(bytes, size);
    if (resized || !size) {
        image->bytes = resized;
        image->size = size;
    }
    return resized;
}

static herr_t keep_memory(G_GNUC_UNUSED void *bytes, G_GNUC_UNUSED H5FD_file_image_op_t operation,
                          G_GNUC_UNUSED void *data)
{
    return 0;
}

static void *share_image(void *image)
{
    return image;
}

static herr_t unshare_image(G_GNUC_UNUSED void *image)
{
    return 0;
}

static void check(Image *image, herr_t status)
{
    image->failed = image->failed || status < 0;
}

static void add_attribute(Image *image, const char *name, Handle type, gconstpointer value)
{
    g_auto(Handle) space = H5Screate(H5S_SCALAR);
    g_auto(Handle) attribute = H5Acreate2(image->file, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    check(image, H5Awrite(attribute, type, value));
}

Image *image_new(void)
{
    hdf5_prepare();
    Image *image = g_new0(Image, 1);
    H5FD_file_image_callbacks_t callbacks = {
        .image_realloc = resize_memory,
        .image_free = keep_memory,
        .udata_copy = share_image,
        .udata_free = unshare_image,
        .udata = image,
    };
    g_auto(Handle) access = H5Pcreate(H5P_FILE_ACCESS);
    check(image, H5Pset_fapl_core(access, 1, false));
    check(image, H5Pset_file_image_callbacks(access, &callbacks));
    // Space that is set aside in blocks would be left over at the file's end.
    check(image, H5Pset_meta_block_size(access, 0));
    check(image, H5Pset_small_data_block_size(access, 0));
    // The first format with a checksum on every piece of metadata, and the last that HDF5 1.10 reads.
    check(image, H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
    g_auto(Handle) creation = H5Pcreate(H5P_FILE_CREATE);
    check(image, H5Pset_obj_track_times(creation, false));
    // The driver first reads any file of the name that it is given, so the name is one that no file can have.
    image->file = H5Fcreate("/", H5F_ACC_TRUNC, creation, access);

    g_auto(Handle) name_type = cell_type(CELL_LABEL, strlen(FORMAT_NAME));
    add_attribute(image, FORMAT_ATTRIBUTE, name_type, FORMAT_NAME);
    add_attribute(image, VERSION_ATTRIBUTE, H5T_NATIVE_INT32, &(const int32_t){FORMAT_VERSION});
    return image;
}

static void add_dataset(Image *image, const char *name, Handle type, hsize_t count, const char *data)
{
    g_auto(Handle) creation = H5Pcreate(H5P_DATASET_CREATE);
    check(image, H5Pset_obj_track_times(creation, false));
    if (count) {
        // Only chunks have checksums. They are cut evenly, since the last takes up a whole one.
        const hsize_t chunks = count * H5Tget_size(type) / CHUNK_BYTES + 1;
        const hsize_t chunk = (count + chunks - 1) / chunks;
        check(image, H5Pset_chunk(creation, 1, &chunk));
        check(image, H5Pset_fletcher32(creation));
    }
    g_auto(Handle) space = H5Screate_simple(1, &count, NULL);
    const Handle dataset = H5Dcreate2(image->file, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    if (count)
        check(image, H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data));
    check(image, H5Dclose(dataset));
}

void image_add_grid(Image *image, const Grid *grid)
{
    g_auto(Handle) type = grid_row_type(grid);
    add_dataset(image, grid->table->name, type, grid->rows, grid->cells);
}

void image_add_bytes(Image *image, const char *name, const GString *bytes)
{
    add_dataset(image, name, H5T_NATIVE_UINT8, bytes->len, bytes->str);
}

GBytes *image_finish(Image *image)
{
    // Closing alone does not bring the memory to the file's full length.
    check(image, H5Fflush(image->file, H5F_SCOPE_LOCAL));
    check(image, H5Fclose(image->file));
    g_autoptr(GBytes) contents = g_bytes_new_take(image->bytes, image->size);
    const bool failed = image->failed;
    g_free(image);
    return failed ? NULL : g_steal_pointer(&contents);
}
