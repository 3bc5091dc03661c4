#include "results/store/grid.h"
#include "tests/store/saved.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// HDF5 1.10 leaks an object header whose checksum fails.
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:libhdf5";
}

static char *save_good_file(void)
{
    g_autoptr(Run) run = sample_sweep(3, 2);
    run->baseline = run_text(run, "base.h5");
    for (guint i = 0; i < 2; i++) {
        Comparison *comparison = run_add_comparison(run);
        comparison->point = g_ptr_array_index(run->points, i);
        comparison->name = comparison->point->bench;
    }
    return save_as(run, "run.h5");
}

static void assert_refused(const char *path, const char *why)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(store_load(path, &error));
    assert_error(error, EXIT_BAD_INPUT, why);
    assert_contains(error->message, path);
    ck_assert_ptr_null(strchr(error->message, '\n'));
}

START_TEST(what_is_no_results_file_is_named_for_what_it_is)
{
    g_autofree char *missing = test_path("missing.h5");
    assert_refused(missing, "No such file");
    g_autofree char *empty = test_write("empty.h5", "");
    assert_refused(empty, "is empty");
    g_autofree char *suite = test_write("suite.cfg", "[bench triad]\n");
    assert_refused(suite, "not a cubench results file");
    assert_refused(test_folder(), "not a cubench results file");
    g_autofree char *fifo = test_path("fifo");
    ck_assert_int_eq(mkfifo(fifo, 0600), 0);
    assert_refused(fifo, "not a cubench results file");
    g_autofree char *foreign = test_path("foreign.h5");
    ck_assert_int_ge(H5Fclose(H5Fcreate(foreign, H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT)), 0);
    assert_refused(foreign, "not a cubench results file");
}
END_TEST

START_TEST(a_newer_format_asks_for_a_newer_cubench)
{
    g_autofree char *path = save_good_file();
    {
        g_auto(Handle) file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
        g_auto(Handle) version = H5Aopen(file, "format_version", H5P_DEFAULT);
        ck_assert_int_ge(H5Awrite(version, H5T_NATIVE_INT, &(int){2}), 0);
    }
    assert_refused(path, "format version 2");
}
END_TEST

START_TEST(a_file_cut_anywhere_is_refused)
{
    g_autofree char *path = save_good_file();
    struct stat status;
    ck_assert_int_eq(stat(path, &status), 0);
    for (off_t size = status.st_size - 1; size > 0; size -= size / 8 + 1) {
        ck_assert_int_eq(truncate(path, size), 0);
        assert_refused(path, "cut short");
    }
}
END_TEST

START_TEST(a_flipped_bit_is_refused_or_changes_nothing)
{
    enum { FLIPS = 150 };
    g_autoptr(Run) run = sample_random_run(3);
    g_autofree char *path = save_as(run, "run.h5");
    g_autofree char *expected = dump_run(run);
    g_autofree guchar *contents = NULL;
    size_t size = 0;
    ck_assert(g_file_get_contents(path, (char **)&contents, &size, NULL));
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    guint refused = 0;
    for (guint i = 0; i < FLIPS; i++) {
        const gint32 at = g_rand_int_range(rand, 0, (gint32)size);
        const guchar bit = (guchar)(1U << g_rand_int_range(rand, 0, 8));
        contents[at] ^= bit;
        ck_assert(g_file_set_contents_full(path, (char *)contents, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
        contents[at] ^= bit;
        g_autoptr(GError) error = NULL;
        g_autoptr(Run) loaded = store_load(path, &error);
        g_autofree char *found = loaded ? dump_run(loaded) : NULL;
        ck_assert_msg(found ? g_str_equal(found, expected) : error->code == EXIT_BAD_INPUT, "byte %d", at);
        refused += !loaded;
    }
    ck_assert_uint_gt(refused, FLIPS / 2);
    ck_assert_int_eq(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_FILE | H5F_OBJ_DATASET | H5F_OBJ_ATTR), 0);
}
END_TEST

// As an editor would do it, so that the checksums hold.
static void set_first_cell(const char *path, const char *table, const char *column, const char *word, double number)
{
    g_auto(Handle) file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
    g_auto(Handle) dataset = H5Dopen2(file, table, H5P_DEFAULT);
    g_auto(Handle) cell = word ? cell_type(CELL_LABEL, strlen(word)) : cell_type(CELL_DOUBLE, 0);
    g_auto(Handle) row = H5Tcreate(H5T_COMPOUND, H5Tget_size(cell));
    H5Tinsert(row, column, 0, cell);
    const hsize_t first = 0;
    g_auto(Handle) one = H5Screate(H5S_SCALAR);
    g_auto(Handle) rows = H5Dget_space(dataset);
    H5Sselect_elements(rows, H5S_SELECT_SET, 1, &first);
    ck_assert_int_ge(H5Dwrite(dataset, row, one, rows, H5P_DEFAULT, word ? (gconstpointer)word : &number), 0);
}

static const struct {
    const char *table, *column, *word;
    double number;
    const char *why;
} bad_cells[] = {
    {"points", "status", "no", 0, "row 0 of 'points' has an impossible 'status'"},
    {"points", "point", NULL, 1, "'point'"},
    {"points", "build", NULL, 1, "'build'"},
    {"points", "build", NULL, -2, "'build'"},
    {"points", "device", NULL, 1, "'device'"},
    {"points", "reason", NULL, 1000, "'reason'"},
    {"points", "warm", NULL, 2, "'warm'"},
    {"points", "time_ns", NULL, NAN, "lacks a time"},
    {"points", "build", NULL, -1, "lacks a time, a build"},
    {"params", "role", "x", 0, "'role'"},
    {"samples", "point", NULL, 3, "row 0 of 'samples' has an impossible 'point'"},
    {"samples", "point", NULL, -1, "'point'"},
    {"samples", "round", NULL, 2, "'round'"},
    {"builds", "cubin", "abc", 0, "'cubin'"},
    {"blobs", "sha256", "abc", 0, "SHA-256"},
    {"blobs", "size_bytes", NULL, 1, "SHA-256"},
    {"blobs", "size_bytes", NULL, 1e18, "out of place"},
    {"blobs", "offset_bytes", NULL, 1e18, "out of place"},
    {"comparisons", "point", NULL, 1, "no point of its own"},
    {"comparisons", "point", NULL, -1, "no point of its own"},
};

START_TEST(an_impossible_cell_is_refused)
{
    g_autofree char *path = save_good_file();
    set_first_cell(path, bad_cells[_i].table, bad_cells[_i].column, bad_cells[_i].word, bad_cells[_i].number);
    assert_refused(path, bad_cells[_i].why);
}
END_TEST

// Replaces a table with one of `count` rows that were never written.
static void replace_table(const char *path, const char *name, hsize_t count, Handle creation)
{
    g_auto(Handle) file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
    g_auto(Handle) old = H5Dopen2(file, name, H5P_DEFAULT);
    g_auto(Handle) type = H5Dget_type(old);
    H5Ldelete(file, name, H5P_DEFAULT);
    g_auto(Handle) space = H5Screate_simple(1, &count, NULL);
    ck_assert_int_ge(H5Dclose(H5Dcreate2(file, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT)), 0);
}

START_TEST(a_table_larger_than_its_file_is_refused)
{
    g_autofree char *path = save_good_file();
    replace_table(path, "samples", UINT64_C(1) << 40, H5P_DEFAULT);
    assert_refused(path, "'samples' has a size");
    replace_table(path, "samples", 2, H5P_DEFAULT);
    assert_refused(path, "'samples' has a size");
}
END_TEST

START_TEST(other_files_and_filters_are_not_followed)
{
    g_autofree char *path = save_good_file();
    g_autoptr(Run) run = load_or_fail(path);
    g_autofree char *other = save_as(run, "other.h5");
    const hsize_t count = 6;
    g_auto(Handle) space = H5Screate_simple(1, &count, NULL);
    g_auto(Handle) external = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_external(external, other, 0, 4096);
    g_auto(Handle) virtual = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_virtual(virtual, space, other, "samples", space);
    g_auto(Handle) filtered = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_chunk(filtered, 1, &count);
    H5Pset_filter(filtered, H5Z_FILTER_RESERVED, H5Z_FLAG_OPTIONAL, 0, NULL);
    const Handle creations[] = {external, virtual, filtered};
    for (size_t i = 0; i < G_N_ELEMENTS(creations); i++) {
        replace_table(path, "samples", count, creations[i]);
        assert_refused(path, "compressed or stored elsewhere");
    }
    const Handle file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
    H5Ldelete(file, "samples", H5P_DEFAULT);
    H5Lcreate_external(other, "samples", file, "samples", H5P_DEFAULT, H5P_DEFAULT);
    H5Fclose(file);
    assert_refused(path, "is a link");
}
END_TEST

// Rewrites a table with one of its columns under a name that cubench does not know.
static void rename_column(const char *path, const char *name, const char *column)
{
    g_auto(Handle) file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
    g_auto(Handle) old = H5Dopen2(file, name, H5P_DEFAULT);
    g_auto(Handle) type = H5Dget_type(old);
    g_auto(Handle) space = H5Dget_space(old);
    g_autofree char *rows = g_malloc(H5Dget_storage_size(old));
    H5Dread(old, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, rows);
    g_auto(Handle) renamed = H5Tcreate(H5T_COMPOUND, H5Tget_size(type));
    for (guint i = 0; i < (guint)H5Tget_nmembers(type); i++) {
        char *member = H5Tget_member_name(type, i);
        g_auto(Handle) cell = H5Tget_member_type(type, i);
        H5Tinsert(renamed, g_str_equal(member, column) ? "unknown" : member, H5Tget_member_offset(type, i), cell);
        H5free_memory(member);
    }
    H5Ldelete(file, name, H5P_DEFAULT);
    g_auto(Handle) dataset = H5Dcreate2(file, name, renamed, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    ck_assert_int_ge(H5Dwrite(dataset, renamed, H5S_ALL, H5S_ALL, H5P_DEFAULT, rows), 0);
}

START_TEST(only_an_optional_column_may_be_absent)
{
    g_autofree char *path = save_good_file();
    rename_column(path, "rounds", "sm_clock_hz");
    g_autoptr(Run) run = load_or_fail(path);
    ck_assert_double_nan(g_array_index(run->rounds, Round, 1).sm_clock_hz);
    ck_assert_double_eq(g_array_index(run->rounds, Round, 1).overhead_ns, 770);
    rename_column(path, "samples", "time_ns");
    assert_refused(path, "no column 'time_ns'");
}
END_TEST

START_TEST(the_command_says_one_line_and_no_hdf5_stack)
{
    g_autofree char *path = save_good_file();
    ck_assert_int_eq(truncate(path, 5000), 0);
    g_auto(Outcome) shown = CUBENCH("show", "run.h5");
    assert_exit(shown, 2);
    ck_assert_str_eq(shown.out, "");
    assert_contains(shown.err, "'run.h5' is damaged");
    ck_assert_str_eq(strchr(shown.err, '\n'), "\n");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, what_is_no_results_file_is_named_for_what_it_is);
    tcase_add_test(tests, a_newer_format_asks_for_a_newer_cubench);
    tcase_add_test(tests, a_file_cut_anywhere_is_refused);
    tcase_add_test(tests, a_flipped_bit_is_refused_or_changes_nothing);
    tcase_add_loop_test(tests, an_impossible_cell_is_refused, 0, G_N_ELEMENTS(bad_cells));
    tcase_add_test(tests, a_table_larger_than_its_file_is_refused);
    tcase_add_test(tests, other_files_and_filters_are_not_followed);
    tcase_add_test(tests, only_an_optional_column_may_be_absent);
    tcase_add_test(tests, the_command_says_one_line_and_no_hdf5_stack);
}
