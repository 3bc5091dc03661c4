#include "bench/init/draft.h"

#include "bench/init/operand.h"
#include "bench/suite/suite.h"

#include <string.h>

enum { MOST_SIZES = 3 };

typedef struct {
    const Scan *scan;
    const ScannedKernel *kernel;
    GArray *templates, *operands; // Operand.
    GHashTable *names;            // A set of those that the bench uses.
    GHashTable *given;            // Operand -> its name in the bench.
    const char *sizes[MOST_SIZES];
    guint size_count;
    const char *block; // The tune, or the first of two; NULL for a kernel that is one block.
    const char *block_y;
    char *count; // Of each buffer.
} Draft;

static bool matches(const char *text, const char *pattern)
{
    return text && g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static bool body_has(const Draft *draft, const char *token, const char *next)
{
    return stretch_has(draft->scan, draft->kernel->body, token, next);
}

static const char *claim_name(Draft *draft, const char *wanted)
{
    GString *name = g_string_new(wanted && g_str_is_ascii(wanted) ? wanted : "unnamed");
    while (suite_reserves(name->str) || g_hash_table_contains(draft->names, name->str))
        g_string_append_c(name, '_');
    char *text = g_string_free(name, FALSE);
    g_hash_table_add(draft->names, text);
    return text;
}

static const char *name_of(const Draft *draft, const Operand *operand)
{
    return g_hash_table_lookup(draft->given, operand);
}

static bool is_integer(const Operand *operand)
{
    return operand->type && operand->type->lanes == 1 && !scalar_is_float(operand->type->scalar) &&
           operand->type->scalar != SCALAR_BOOL;
}

static bool is_size(const Draft *draft, const Operand *operand)
{
    for (guint i = 0; i < draft->size_count; i++)
        if (draft->sizes[i] == name_of(draft, operand))
            return true;
    return false;
}

// Those with a size's name; failing that, the first that bounds an index; failing that, one of the bench's own.
static void find_sizes(Draft *draft)
{
    static const char pattern[] = "^([nmk]|n[xyz]|w|h|n_\\w+|num\\w*|\\w*(size|count|length|len|elements|elems|width|"
                                  "height|depth|rows|cols|columns))$";
    for (int pass = 0; pass < 2 && !draft->size_count; pass++) {
        for (guint i = 0; i < draft->operands->len && draft->size_count < (pass ? 1 : MOST_SIZES); i++) {
            const Operand *operand = &g_array_index(draft->operands, Operand, i);
            const bool fits = pass ? operand->bounds_an_index
                                   : matches(operand->name, pattern) && !matches(operand->name, "iter|step|rep|block");
            if (fits && !operand->pointers && is_integer(operand))
                draft->sizes[draft->size_count++] = name_of(draft, operand);
        }
    }
    if (!draft->size_count)
        draft->sizes[draft->size_count++] = claim_name(draft, "n");
}

static void append_axes(GString *out, Draft *draft, bool flat, bool one_block)
{
    const guint sides = draft->size_count;
    const bool line = flat && sides == 1;
    const char *const values[][2] = {{"16", "32"}, {"256", "1024"}, {"1Mi", "16Mi"}};
    const char *const *chosen = values[line + !one_block];
    g_string_append(out, "# An axis changes the problem.\naxis ");
    for (guint i = 0; i < sides; i++)
        g_string_append_printf(out, "%s%s", i ? ", " : "", draft->sizes[i]);
    for (size_t k = 0; k < G_N_ELEMENTS(values[0]); k++) {
        g_string_append_printf(out, "%s%s%s", k ? ", " : " = ", sides > 1 ? "(" : "", chosen[k]);
        for (guint i = 1; i < sides; i++)
            g_string_append_printf(out, ", %s%s", chosen[k], i + 1 == sides ? ")" : "");
    }
    g_string_append_c(out, '\n');
    draft->count =
        line ? g_strdup(draft->sizes[0]) : g_strdup_printf("%s * %s", draft->sizes[0], draft->sizes[MIN(sides, 2) - 1]);
}

static void append_shape(GString *out, Draft *draft)
{
    // With data and neither index, it finds its place through a helper or cooperative groups.
    const bool has_data = stretch_has(draft->scan, draft->kernel->parameters, "*", NULL);
    const bool one_block = !body_has(draft, "blockIdx", NULL) && (body_has(draft, "threadIdx", NULL) || !has_data);
    const bool flat = !body_has(draft, "threadIdx", "y") && !body_has(draft, "blockIdx", "y");
    append_axes(out, draft, flat, one_block);
    if (one_block)
        return;

    g_string_append(out, "# A tune must not change the answer: its values are checked against each other.\n");
    if (body_has(draft, "__shared__", NULL))
        g_string_append(out, "# The kernel has shared memory, so keep only the blocks that it was written for.\n");
    for (guint i = 0; flat && !draft->block && i < draft->templates->len; i++) {
        const Operand *operand = &g_array_index(draft->templates, Operand, i);
        if (is_integer(operand) && matches(operand->name, "^k?_?(block_?(size|dim|threads)?|(n|num_?)?threads)$"))
            draft->block = name_of(draft, operand);
    }
    if (flat) {
        draft->block = draft->block ? draft->block : claim_name(draft, "block");
        g_string_append_printf(out, "tune %s = 64 .. 1024 times 2\n", draft->block);
    } else {
        draft->block = claim_name(draft, "block_x");
        draft->block_y = claim_name(draft, "block_y");
        g_string_append_printf(out, "tune %s = 16, 32\ntune %s = 8, 16\n", draft->block, draft->block_y);
    }
}

static bool is_type_parameter(const Operand *operand)
{
    return g_str_equal(operand->type_name, "typename") || g_str_equal(operand->type_name, "class");
}

static void append_templates(GString *out, const Draft *draft)
{
    for (guint i = 0; i < draft->templates->len; i++) {
        const Operand *operand = &g_array_index(draft->templates, Operand, i);
        const char *name = name_of(draft, operand), *value = operand->default_value;
        if (is_type_parameter(operand))
            g_string_append_printf(out, "axis %s = %s\n", name, value && type_find(value) ? value : "float");
        else if (name != draft->block)
            g_string_append_printf(out, "tune %s = %s  # A guess.\n", name,
                                   matches(value, "^(0|[1-9]\\d*)$") ? value
                                   : is_integer(operand)             ? "4"
                                   : matches(value, "^true$")        ? "1"
                                                                     : "0");
    }
}

// The bench's name for the operand's type, or NULL.
static const char *type_name_of(const Draft *draft, const Operand *operand)
{
    for (guint i = 0; i < draft->templates->len; i++) {
        const Operand *parameter = &g_array_index(draft->templates, Operand, i);
        if (is_type_parameter(parameter) && !g_strcmp0(parameter->name, operand->type_name))
            return name_of(draft, parameter);
    }
    return operand->type ? operand->type->name : NULL;
}

static void append_buffer(GString *out, const Draft *draft, const Operand *operand, GString *bytes)
{
    static const char *const keys[] = {[ROLE_IN] = "in ", [ROLE_OUT] = "out", [ROLE_INOUT] = "inout"};
    const char *known = operand->pointers == 1 ? type_name_of(draft, operand) : NULL, *type = known ? known : "float";
    const bool integers = known && operand->type && !scalar_is_float(operand->type->scalar);
    g_string_append_printf(out, "%s %s = %s[%s]", keys[operand->role], name_of(draft, operand), type, draft->count);
    if (operand->role != ROLE_OUT)
        g_string_append(out, !integers                              ? " uniform(-1, 1)"
                             : operand->type->scalar == SCALAR_BOOL ? " uniform(0, 1)"
                                                                    : " uniform(0, 100)");
    if (!known)
        g_string_append_printf(out, "  # A guess: give it the size of its %s data.", operand->type_name);
    g_string_append_c(out, '\n');
    g_string_append_printf(bytes, "%s%ssizeof(%s)", bytes->len ? " + " : "", operand->role == ROLE_INOUT ? "2 * " : "",
                           type);
}

// Declares the operands, and returns the launch's arguments. The caller frees them.
static char *append_operands(GString *out, const Draft *draft, GString *bytes)
{
    GString *arguments = g_string_new(NULL);
    for (guint i = 0; i < draft->operands->len; i++) {
        const Operand *operand = &g_array_index(draft->operands, Operand, i);
        const char *name = name_of(draft, operand);
        const bool scalar = type_name_of(draft, operand) && (!operand->type || operand->type->lanes == 1);
        const bool whole = operand->type && !scalar_is_float(operand->type->scalar);
        if (operand->pointers)
            append_buffer(out, draft, operand, bytes);
        else if (!scalar)
            g_string_append_printf(out, "# Give the members of the %s in the launch's braces.\n", operand->type_name);
        else if (!is_size(draft, operand))
            g_string_append_printf(out, "let %s = %s  # A guess.\n", name, whole ? "1" : "2.0");
        g_string_append_printf(arguments, "%s%s", i ? ", " : "", operand->pointers || scalar ? name : "{0}");
    }
    return g_string_free(arguments, FALSE);
}

static void append_launch(GString *out, const Draft *draft, const char *arguments)
{
    const char *across = draft->sizes[0], *down = draft->sizes[MIN(draft->size_count, 2) - 1];
    g_string_append_printf(out, "launch = %s", draft->kernel->name);
    for (guint i = 0; i < draft->templates->len; i++)
        g_string_append_printf(out, "%s%s%s", i ? ", " : "<",
                               name_of(draft, &g_array_index(draft->templates, Operand, i)),
                               i + 1 == draft->templates->len ? ">" : "");
    g_autofree char *threads = draft->block_y ? g_strdup_printf("%s * %s", draft->block, draft->block_y)
                                              : g_strdup(draft->block ? draft->block : draft->count);
    if (draft->block_y)
        g_string_append_printf(out, "<<<dim3(ceil_div(%s, %s), ceil_div(%s, %s)), dim3(%s, %s)", across, draft->block,
                               down, draft->block_y, draft->block, draft->block_y);
    else if (draft->block)
        g_string_append_printf(out, "<<<ceil_div(%s, %s), %s", draft->count, threads, threads);
    else if (body_has(draft, "threadIdx", "y"))
        g_string_append(out, "<<<1, dim3(32, 32)");
    else
        g_string_append_printf(out, "<<<1, %s", threads);
    if (body_has(draft, "extern", "__shared__"))
        g_string_append_printf(out, ", %s * sizeof(double)", threads);
    g_string_append_printf(out, ">>>(%s)\n", arguments);
}

static void append_checks(GString *out, const Draft *draft)
{
    const char *input = NULL;
    for (guint i = draft->operands->len; i-- > 0;) {
        const Operand *operand = &g_array_index(draft->operands, Operand, i);
        if (operand->pointers && operand->role != ROLE_OUT)
            input = name_of(draft, operand);
    }
    const char *heading = "# Say what element i should be, and every point is checked against that.\n";
    for (guint i = 0; i < draft->operands->len; i++) {
        const Operand *operand = &g_array_index(draft->operands, Operand, i);
        if (!operand->pointers || operand->role == ROLE_IN)
            continue;
        g_string_append_printf(out, "%s# expect %s = 2 * %s%s\n", heading, name_of(draft, operand), input ? input : "i",
                               input ? "[i]" : "");
        heading = "";
    }
}

void draft_bench(GString *out, const Scan *scan, const ScannedKernel *kernel)
{
    g_autoptr(GArray) templates = operands_read(scan, kernel, kernel->templates);
    g_autoptr(GArray) operands = operands_read(scan, kernel, kernel->parameters);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) given = g_hash_table_new(NULL, NULL);
    Draft draft = {
        .scan = scan, .kernel = kernel, .templates = templates, .operands = operands, .names = names, .given = given};
    const GArray *const lists[] = {operands, templates};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (guint i = 0; i < lists[list]->len; i++) {
            Operand *operand = &g_array_index(lists[list], Operand, i);
            g_hash_table_insert(given, operand, (char *)claim_name(&draft, operand->name));
        }
    }
    find_sizes(&draft);
    append_shape(out, &draft);
    append_templates(out, &draft);
    g_autoptr(GString) bytes = g_string_new(NULL);
    g_autofree char *arguments = append_operands(out, &draft, bytes);
    append_launch(out, &draft, arguments);
    append_checks(out, &draft);
    if (bytes->len)
        g_string_append_printf(out, "# For throughput, if it touches each element once.\nbytes = %s * (%s)\n",
                               draft.count, bytes->str);
    g_free(draft.count);
}
