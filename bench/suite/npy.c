// NumPy's .npy format: a magic string, a version, the length of a header, a Python dictionary, and the elements.
#include "bench/suite/evaluation.h"
#include "results/error.h"

#include <string.h>

static const char magic[] = "\x93NUMPY";
enum { MAGIC_BYTES = sizeof magic - 1, MOST_HEADER_BYTES = 1 << 16 };

typedef struct {
    const char *code;
    Scalar scalar;
    uint64_t lanes;
} Dtype;

// NumPy has no bfloat16 of its own: ml_dtypes saves one as two opaque bytes.
static const Dtype dtypes[] = {
    {"b1", SCALAR_BOOL, 1},     {"u1", SCALAR_U8, 1},    {"u2", SCALAR_U16, 1},     {"u4", SCALAR_U32, 1},
    {"u8", SCALAR_U64, 1},      {"i1", SCALAR_I8, 1},    {"i2", SCALAR_I16, 1},     {"i4", SCALAR_I32, 1},
    {"i8", SCALAR_I64, 1},      {"f2", SCALAR_HALF, 1},  {"f4", SCALAR_FLOAT, 1},   {"f8", SCALAR_DOUBLE, 1},
    {"V2", SCALAR_BFLOAT16, 1}, {"c8", SCALAR_FLOAT, 2}, {"c16", SCALAR_DOUBLE, 2},
};

// The value of a key of the dictionary, or an empty span.
static Span header_value(Span header, const char *key)
{
    Span inside = {header.start, header.start};
    span_take_group(&header, "{", &inside);
    g_autoptr(GArray) entries = span_split(inside, false);
    for (guint i = 0; i < entries->len; i++) {
        Span name = inside;
        Span value = inside;
        if (span_cut(g_array_index(entries, Span, i), ":", &name, &value) && span_is(span_unquote(name), key))
            return value;
    }
    return (Span){header.start, header.start};
}

static const Dtype *read_dtype(Span header, GError **error)
{
    const Span descr = span_unquote(header_value(header, "descr"));
    for (size_t i = 0; descr.start < descr.end && i < G_N_ELEMENTS(dtypes); i++)
        if ((*descr.start == '<' || *descr.start == '|') && span_is((Span){descr.start + 1, descr.end}, dtypes[i].code))
            return &dtypes[i];
    fail_with(error, EXIT_BAD_INPUT, "its dtype '%.*s' is not one of little-endian numbers; convert it with astype()",
              SPAN_FORMAT(descr));
    return NULL;
}

static bool multiply_shape(Span header, uint64_t *product)
{
    Span shape = header_value(header, "shape");
    Span inside = shape;
    if (!span_take_group(&shape, "(", &inside))
        return false;
    while (!span_is_empty(inside)) {
        g_autofree char *digits = span_copy(token_next(&inside).span);
        guint64 extent = 0;
        if (!g_ascii_string_to_unsigned(digits, 10, 0, G_MAXUINT64, &extent, NULL) ||
            __builtin_mul_overflow(*product, extent, product))
            return false;
        token_accept(&inside, ",");
    }
    return true;
}

static bool find_header(const unsigned char *data, size_t size, Span *header)
{
    if (size < MAGIC_BYTES + 6 || data[MAGIC_BYTES] < 1 || data[MAGIC_BYTES] > 3)
        return false;
    const size_t start = MAGIC_BYTES + 2 + (data[MAGIC_BYTES] == 1 ? 2 : 4);
    size_t length = 0;
    for (size_t i = start; i-- > MAGIC_BYTES + 2;)
        length = length << 8 | data[i];
    if (length > MIN(size - start, MOST_HEADER_BYTES))
        return false;
    *header = (Span){(const char *)data + start, (const char *)data + start + length};
    return true;
}

static bool check_npy(const unsigned char *data, size_t size, size_t *offset, Scalar *scalar, GError **error)
{
    Span header = {NULL, NULL};
    uint64_t scalars = 1;
    if (!find_header(data, size, &header) || !multiply_shape(header, &scalars))
        return fail_with(error, EXIT_BAD_INPUT, "its header is damaged, or is not that of .npy version 1, 2 or 3");
    const Dtype *dtype = read_dtype(header, error);
    if (!dtype)
        return false;
    if (!span_is(header_value(header, "fortran_order"), "False"))
        return fail_with(error, EXIT_BAD_INPUT, "it is not in C order; save numpy.ascontiguousarray() of it");
    *offset = (size_t)(header.end - (const char *)data);
    *scalar = dtype->scalar;
    uint64_t bytes = 0;
    if (__builtin_mul_overflow(scalars, dtype->lanes * scalar_bytes(dtype->scalar), &bytes) || bytes != size - *offset)
        return fail_with(error, EXIT_BAD_INPUT, "its %zu bytes of data do not match its shape; it may be truncated",
                         size - *offset);
    return true;
}

GBytes *data_file_payload(GBytes *file, Scalar *scalar, GError **error)
{
    size_t size = 0;
    const unsigned char *data = g_bytes_get_data(file, &size);
    size_t offset = 0;
    *scalar = SCALAR_COUNT;
    if (size >= MAGIC_BYTES && memcmp(data, magic, MAGIC_BYTES) == 0 && !check_npy(data, size, &offset, scalar, error))
        return NULL;
    return g_bytes_new_from_bytes(file, offset, size - offset);
}
