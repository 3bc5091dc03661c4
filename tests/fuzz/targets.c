#include "tests/fuzz/targets.h"

#include "bench/expr/expr.h"
#include "bench/suite/evaluation.h"
#include "bench/suite/plan.h"
#include "bench/suite/recipe.h"
#include "results/error.h"
#include "results/store/store.h"

#include <glob.h>
#include <math.h>
#include <string.h>

static char *text_of(GBytes *input)
{
    return g_strndup(g_bytes_get_size(input) ? g_bytes_get_data(input, NULL) : "", g_bytes_get_size(input));
}

static bool read_suite(GBytes *input)
{
    g_autofree char *text = text_of(input);
    g_autoptr(GError) error = NULL;
    g_autoptr(SuiteFile) suite = suite_file_parse("suite.cfg", text, g_bytes_get_size(input), &error);
    g_autoptr(Run) run = run_new();
    // A plan opens the files that its suite names.
    if (suite && strcasestr(text, "file"))
        return true;
    if (!suite || !plan_expand(suite, &(const Selection){0}, "90", 0, run, &error)) {
        g_assert_error(error, CUBENCH_ERROR, EXIT_BAD_INPUT);
        return false;
    }
    g_assert_cmpuint(run->points->len, >, 0);
    Recipes recipes = point_recipes(suite, g_ptr_array_index(run->points, 0), plan_truth_arch(run, "90", 0));
    g_clear_pointer(&recipes.build, recipe_free);
    g_clear_pointer(&recipes.formulas, recipe_free);
    g_clear_pointer(&recipes.reference, recipe_free);
    return true;
}

static bool read_expression(GBytes *input)
{
    static const char *const names[] = {"n", "m", "x", "T", "op", "device.sm_count"};
    const Value values[] = {value_integer(1000), value_integer(INT64_MIN),
                            value_double(1e308), value_word("half"),
                            value_word("Add"),   {.kind = VALUE_INTEGER, .state = VALUE_PENDING}};
    g_autoptr(Pool) pool = pool_new();
    GHashTable *indices = pool_table(pool);
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        g_hash_table_insert(indices, (char *)names[i], GUINT_TO_POINTER(i + 1));
    const char *text = pool_keep(pool, text_of(input));
    const Document *document = document_new(pool, "fuzz", text, strlen(text));
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(document);
    const Expr *expr = expr_parse(&(Reader){pool, diagnostics}, span_of(document->text));
    g_autoptr(GError) error = NULL;
    g_assert_true(!diagnostics_pass(diagnostics, &error) || expr);
    const Value value = expr ? expr_evaluate(expr, indices, values) : (Value){.state = VALUE_FAULT};
    if (value.state != VALUE_KNOWN || value.kind == VALUE_POINTER)
        return false;
    g_assert_true(value.kind != VALUE_DOUBLE || isfinite(value.real));
    g_autoptr(GString) spelling = g_string_new(NULL);
    value_append_text(spelling, value);
    value_append_cpp(spelling, value);
    return true;
}

static bool read_npy(GBytes *input)
{
    Scalar scalar = SCALAR_COUNT;
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) payload = data_file_payload(input, &scalar, &error);
    g_assert_true(!payload != !error);
    if (!payload || scalar == SCALAR_COUNT)
        return false;
    g_assert_cmpuint(g_bytes_get_size(payload) % scalar_bytes(scalar), ==, 0);
    return true;
}

static void add_files(GPtrArray *seeds, const char *pattern)
{
    glob_t found = {0};
    glob(pattern, GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char *contents = NULL;
        gsize size = 0;
        g_assert_true(g_file_get_contents(found.gl_pathv[i], &contents, &size, NULL));
        g_ptr_array_add(seeds, g_bytes_new_take(contents, size));
    }
    globfree(&found);
}

static void add_suites(GPtrArray *seeds)
{
    add_files(seeds, "{.,kernels/*,tests/yardstick,tests/gpu/suites}/*.cfg");
}

static void add_cubins(GPtrArray *seeds)
{
    g_autoptr(Run) run = store_load("results/reference/suite.h5", NULL);
    for (guint i = 0; i < run->builds->len; i++) {
        GBytes *cubin = run_blob(run, ((const Build *)g_ptr_array_index(run->builds, i))->cubin);
        if (cubin)
            g_ptr_array_add(seeds, g_bytes_ref(cubin));
    }
}

// Each has 16 bytes of data.
static void add_arrays(GPtrArray *seeds)
{
    static const char *const kinds[][2] = {{"<f4", "2, 2"}, {"|u1", "16,"}, {"<c16", ""}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autofree char *header =
            g_strdup_printf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }\n", kinds[i][0], kinds[i][1]);
        const char start[] = {(char)(i + 1), 0, (char)strlen(header), 0, 0, 0};
        GString *file = g_string_append_len(g_string_new("\x93NUMPY"), start, i ? 6 : 4);
        g_string_append_printf(file, "%s%16s", header, "");
        g_ptr_array_add(seeds, g_string_free_to_bytes(file));
    }
}

const Target targets[TARGET_COUNT] = {
    {"suite", read_suite, add_suites}, {"expression", read_expression, NULL}, {"cubin", read_cubin, add_cubins},
    {"npy", read_npy, add_arrays},     {"worker", read_answers, NULL},
};

GPtrArray *target_seeds(const Target *target)
{
    GPtrArray *seeds = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autofree char *pattern = g_strdup_printf("tests/fuzz/seeds/%s/*", target->name);
    add_files(seeds, pattern);
    if (target->add_seeds)
        target->add_seeds(seeds);
    return seeds;
}
