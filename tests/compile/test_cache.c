// The cache, and what a killed run leaves.
#include "bench/compile/toolchain.h"
#include "bench/compile/workspace.h"
#include "tests/compile/compiled.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define SUITE                                                                                                          \
    "[bench a]\nsource = k.cu\ninclude = early, late\ntune block = 1, 2\nout y = int[1]\nlaunch = k<<<1, "             \
    "block>>>(y)\n"
#define HEADER(bytes) "#ifndef BYTES\n#define BYTES " bytes "\n#endif\n"

static void use_own_cache(void)
{
    g_autofree char *folder = test_path("cache");
    g_setenv("CUBENCH_CACHE", folder, TRUE);
}

static void write_sources(void)
{
    write_file("k.cu", "#include <bytes.h>\n__global__ void k(int *y) {\n  __shared__ char s[BYTES];\n"
                       "  s[threadIdx.x] = 1;\n  __syncthreads();\n  *y = s[*y];\n}\n");
    write_file("early/unrelated.h", "");
    write_file("late/bytes.h", HEADER("16"));
}

static double compiled_bytes(void)
{
    g_autoptr(Run) run = compile_text(SUITE);
    return kernel_of(point_of(run, NULL, NULL), 0)->resources.shared_bytes;
}

// An nvcc that runs `before` in the test's folder, then the real one, then `after`.
static void use_script(const char *before, const char *after)
{
    // From the second time on, CUDACXX names the script.
    g_autoptr(Toolchain) found = toolchain_find(NULL, NULL, NULL, NULL);
    ck_assert_ptr_nonnull(found);
    g_setenv("REAL_NVCC", found->nvcc, FALSE);
    g_autofree char *text = g_strdup_printf("#!/bin/sh\ncd '%s'\n%s\n'%s' \"$@\" || exit\n%s\n", test_folder(), before,
                                            g_getenv("REAL_NVCC"), after);
    g_autofree char *path = test_write_script("bin/script", text);
    g_setenv("CUDACXX", path, TRUE);
}

static bool exists(const char *name)
{
    g_autofree char *path = test_path(name);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

START_TEST(a_cached_run_starts_no_program_until_the_compiler_changes)
{
    write_sources();
    use_script("touch ran", "");
    g_autoptr(Run) first = compile_text(SUITE);
    ck_assert_uint_eq(first->builds->len, 1);
    g_autofree char *ran = test_path("ran");
    unlink(ran);
    // The same contents with new times, as after a fresh checkout.
    write_sources();
    g_autoptr(Run) second = compile_text(SUITE);
    ck_assert(was_cached(second, first) && !exists("ran"));
    ck_assert_str_eq(point_of(second, NULL, NULL)->build->cubin, point_of(first, NULL, NULL)->build->cubin);

    use_script("touch ran # Upgraded.", "");
    g_autoptr(Run) third = compile_text(SUITE);
    ck_assert(!was_cached(third, first));
}
END_TEST

START_TEST(no_change_of_header_or_environment_is_missed)
{
    write_sources();
    ck_assert_double_eq(compiled_bytes(), 16);
    // In place, with the same size and the old time.
    g_autofree char *header = test_path("late/bytes.h");
    struct stat old;
    const int file = open(header, O_WRONLY);
    ck_assert(fstat(file, &old) == 0 && write(file, HEADER("32"), (size_t)old.st_size) == old.st_size);
    futimens(file, (struct timespec[]){old.st_atim, old.st_mtim});
    close(file);
    ck_assert_double_eq(compiled_bytes(), 32);
    write_file("early/bytes.h", HEADER("48"));
    ck_assert_double_eq(compiled_bytes(), 48);
    g_setenv("NVCC_APPEND_FLAGS", "-DBYTES=64", TRUE);
    ck_assert_double_eq(compiled_bytes(), 64);
}
END_TEST

START_TEST(a_header_edited_during_the_compilation_is_read_again)
{
    write_sources();
    write_file("next.h", HEADER("32"));
    use_script("", "if [ \"$1\" = -ptx ] && [ -e next.h ]; then mv next.h late/bytes.h; fi");
    ck_assert_double_eq(compiled_bytes(), 16);
    ck_assert_double_eq(compiled_bytes(), 32);
}
END_TEST

START_TEST(the_environments_fast_math_does_not_reach_the_truth)
{
    write_sources();
    g_setenv("NVCC_APPEND_FLAGS", "--use_fast_math -DKEPT", TRUE);
    g_autoptr(Run) run = compile_text(SUITE "expect y = 1\n");
    const Point *point = point_of(run, NULL, NULL);
    assert_contains(point->build->commands, "--use_fast_math -DKEPT");
    assert_contains(point->formulas->commands, "-DKEPT");
    ck_assert_ptr_null(strstr(point->formulas->commands, "fast_math"));
    const Flag *last = &g_array_index(point->build->flags, Flag, point->build->flags->len - 1);
    ck_assert_str_eq(last->origin, "NVCC_APPEND_FLAGS");
}
END_TEST

static GPtrArray *entry_paths(void)
{
    g_autoptr(GPtrArray) shelves = folder_list(g_getenv("CUBENCH_CACHE"), "");
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < shelves->len; i++)
        g_ptr_array_extend_and_steal(paths, folder_list(shelves->pdata[i], ""));
    return paths;
}

static void put(Cache *cache, const char *key, size_t bytes)
{
    g_autofree char *text = g_strnfill(bytes, 'x');
    g_autoptr(GVariant) value = g_variant_ref_sink(g_variant_new_string(text));
    g_auto(Ingredients) inputs = ingredients_new();
    cache_put(cache, key, value, &inputs);
}

static bool holds(Cache *cache, const char *key)
{
    g_autoptr(GVariant) value = cache_get(cache, key);
    return value;
}

START_TEST(a_damaged_entry_is_a_miss)
{
    use_own_cache();
    g_autoptr(Cache) cache = cache_open(CACHE_BYTES);
    put(cache, "key", 40);
    ck_assert(holds(cache, "key"));
    g_autoptr(GPtrArray) paths = entry_paths();
    g_autofree char *whole = NULL;
    gsize size = 0;
    ck_assert(g_file_get_contents(paths->pdata[0], &whole, &size, NULL));
    for (gsize at = 0; at < size; at++) {
        whole[at] ^= 1;
        for (int cut = 0; cut < 2; cut++) {
            unlink(paths->pdata[0]);
            g_file_set_contents(paths->pdata[0], whole, (gssize)(cut ? at : size), NULL);
            ck_assert(!holds(cache, "key"));
        }
        whole[at] ^= 1;
    }
}
END_TEST

START_TEST(the_cache_keeps_to_its_size_by_dropping_what_was_used_longest_ago)
{
    enum { LIMIT = 64 << 10, ENTRY = 900 };
    use_own_cache();
    write_file("cache/0/a users file", "");
    Cache *cache = cache_open(LIMIT);
    for (int i = 0; i < 300; i++) {
        g_autofree char *key = g_strdup_printf("%d", i);
        put(cache, key, ENTRY);
    }
    g_autoptr(GPtrArray) before = entry_paths();
    for (guint i = 0; i < before->len; i++)
        utimensat(AT_FDCWD, before->pdata[i], (struct timespec[]){{1000, 0}, {1000, 0}}, 0);
    ck_assert(holds(cache, "0") && holds(cache, "150"));
    cache_close(cache);

    g_autoptr(GPtrArray) after = entry_paths();
    ck_assert_uint_le(after->len, LIMIT / ENTRY);
    g_autoptr(Cache) again = cache_open(LIMIT);
    ck_assert(holds(again, "0") && holds(again, "150") && exists("cache/0/a users file"));
}
END_TEST

START_TEST(a_cache_that_cannot_be_written_costs_only_a_note)
{
    write_sources();
    write_file("cache", "A file is in the way.");
    use_own_cache();
    g_autoptr(Run) run = compile_text(SUITE);
    assert_built(point_of(run, NULL, NULL));
    ck_assert(has_note(run, "set CUBENCH_CACHE"));
}
END_TEST

START_TEST(a_killed_run_leaves_no_compiler_and_the_next_removes_its_files)
{
    write_sources();
    // The grandchild holds a lock for as long as it lives.
    use_script("if [ \"$1\" = -ptx ]; then (flock 9; echo \"$TMPDIR\" >told; mv told folder; sleep 500) 9>lock; fi",
               "");
    const pid_t runner = fork();
    if (runner == 0) {
        compile_text(SUITE);
        _exit(0);
    }
    while (!exists("folder") && waitpid(runner, NULL, WNOHANG) == 0)
        g_usleep(5000);
    g_autofree char *told = test_path("folder"), *lock_path = test_path("lock"), *folder = NULL;
    ck_assert(g_file_get_contents(told, &folder, NULL, NULL));
    temporary_sweep();
    ck_assert(g_file_test(g_strchomp(folder), G_FILE_TEST_IS_DIR));

    kill(runner, SIGKILL);
    waitpid(runner, NULL, 0);
    const int lock = open(lock_path, O_RDONLY);
    bool freed = false;
    for (int waits = 0; waits < 6000 && !(freed = flock(lock, LOCK_EX | LOCK_NB) == 0); waits++)
        g_usleep(5000);
    close(lock);
    ck_assert(freed);
    temporary_sweep();
    ck_assert(!g_file_test(folder, G_FILE_TEST_EXISTS));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_cached_run_starts_no_program_until_the_compiler_changes);
    tcase_add_test(tests, no_change_of_header_or_environment_is_missed);
    tcase_add_test(tests, a_header_edited_during_the_compilation_is_read_again);
    tcase_add_test(tests, the_environments_fast_math_does_not_reach_the_truth);
    tcase_add_test(tests, a_damaged_entry_is_a_miss);
    tcase_add_test(tests, the_cache_keeps_to_its_size_by_dropping_what_was_used_longest_ago);
    tcase_add_test(tests, a_cache_that_cannot_be_written_costs_only_a_note);
    tcase_add_test(tests, a_killed_run_leaves_no_compiler_and_the_next_removes_its_files);
}
