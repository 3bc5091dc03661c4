// Expansion: count the combinations, keep those that `where` allows, and evaluate each as a point.
#include "bench/suite/evaluation.h"
#include "bench/suite/planner.h"
#include "results/error.h"

#include <math.h>

static bool read_native(const char *arch, int64_t native_cc, Arch *native, GError **error)
{
    *native = (Arch){.cc = (int)native_cc, .real = true, .ptx = true};
    return !arch || g_ascii_strcasecmp(arch, "native") == 0 || arch_parse(arch, native) ||
           fail_with(error, EXIT_BAD_INPUT, "--arch: unknown arch '%s'; " ARCH_SPELLINGS, arch);
}

static bool check_names(const SuiteFile *suite, const Choice *choice, GError **error)
{
    GHashTable *benches = pool_table(choice->pool);
    GHashTable *variants = pool_table(choice->pool);
    GHashTable *parameters = pool_table(choice->pool);
    for (guint i = 0; i < suite->variants->len; i++)
        g_hash_table_add(variants, (char *)((const Section *)g_ptr_array_index(suite->variants, i))->name);
    for (guint i = 0; i < suite->benches->len; i++) {
        const Bench *bench = g_ptr_array_index(suite->benches, i);
        g_hash_table_add(benches, (char *)bench->section->name);
        g_hash_table_add(benches, (char *)bench->family->name);
        for (guint k = 0; choice_has_bench(choice, bench->section->name, bench->family->name) && k < bench->scopes->len;
             k++) {
            const Scope *scope = g_ptr_array_index(bench->scopes, k);
            for (guint n = 0; choice_has_variant(choice, scope->variant->name) && n < scope->names->len; n++)
                if (name_at(scope, n)->kind <= NAME_LET)
                    g_hash_table_add(parameters, (char *)name_at(scope, n)->text);
        }
    }
    return choice_check_names(choice, benches, variants, parameters, error);
}

static bool make_spaces(const Planner *planner, const Choice *choice, GError **error)
{
    for (guint i = 0; i < planner->suite->benches->len; i++) {
        const Bench *bench = g_ptr_array_index(planner->suite->benches, i);
        if (!choice_has_bench(choice, bench->section->name, bench->family->name))
            continue;
        const Space *space = space_new(bench, choice, error);
        if (!space)
            return false;
        if (space->size > 0)
            g_ptr_array_add(planner->spaces, (Space *)space);
    }
    return planner->spaces->len > 0 ||
           fail_with(error, EXIT_BAD_INPUT, "no selected bench is built in a selected variant; see its 'variants' key");
}

bool planner_refuse_size(const Planner *planner, const char *verdict, GError **error)
{
    const Space *largest = g_ptr_array_index(planner->spaces, 0);
    for (guint i = 1; i < planner->spaces->len; i++) {
        const Space *space = g_ptr_array_index(planner->spaces, i);
        largest = space->size > largest->size ? space : largest;
    }
    g_autofree char *product = space_product(largest);
    char size[G_ASCII_DTOSTR_BUF_SIZE];
    complain(planner->diagnostics, largest->bench->section->at, "%s: bench '%s' has %s = %s; narrow it%s", verdict,
             largest->bench->section->name, product, g_ascii_formatd(size, sizeof size, "%.15g", largest->size),
             space_is_searchable(largest) ? ", or search it with 'cubench tune --budget'"
                                          : "; 'cubench tune' takes 1,000,000,000 for each of 100,000 problems");
    return diagnostics_pass(planner->diagnostics, error);
}

static const char too_many_points[] = "the run is past the limit of 100,000 points";

static bool check_size(const Planner *planner, GError **error)
{
    double certain = 0;
    double all = 0;
    for (guint i = 0; i < planner->spaces->len; i++) {
        const Space *space = g_ptr_array_index(planner->spaces, i);
        const Scope *scope = g_ptr_array_index(space->bench->scopes, 0);
        certain += scope->wheres->len == 0 ? space->size : 0;
        all += space->size;
    }
    if (certain > MOST_POINTS)
        return planner_refuse_size(planner, too_many_points, error);
    return all <= MOST_TRIED ||
           planner_refuse_size(planner, "a run has a limit of 100,000 points, and of 2,000,000 before 'where'", error);
}

bool planner_select(Planner *planner, Combination combination, GError **error)
{
    Env *env = &planner->env;
    space_select(combination.space, combination.index, env);
    Arch arch = planner->native;
    const Value target = env_setting(env, KEY_ARCH, (Value){.kind = VALUE_WORD, .word = "native"});
    const NvccLine *inherited = env->scope->settings[KEY_ARCH] ? NULL : env->scope->inherited;
    if (!g_str_equal(target.word, "native"))
        arch_parse(target.word, &arch);
    else if (inherited && inherited->arches->len > 0)
        arch = nvcc_line_arch(inherited, arch.cc);
    if (arch.cc == 0)
        return fail_with(error, EXIT_MACHINE,
                         "variant '%s' is built for the GPU at hand, and there is none; name a target, as in --arch 90",
                         env->scope->variant->name);
    env_complete_for_wheres(env, arch);
    return true;
}

static bool keep_combinations(Planner *planner, const Space *space, GArray *kept, GError **error)
{
    const guint before = kept->len;
    int last_to_fail = 0;
    for (Combination combination = {space, 0}; combination.index < (uint64_t)space->size; combination.index++) {
        if (!planner_select(planner, combination, error))
            return false;
        const int failing = env_failing_where(&planner->env);
        last_to_fail = MAX(last_to_fail, failing);
        if (failing < 0)
            g_array_append_val(kept, combination);
        if (kept->len > MOST_POINTS)
            return planner_refuse_size(planner, too_many_points, error);
    }
    if (kept->len == before)
        complain(planner->diagnostics, line_at(planner->env.scope->wheres, (guint)last_to_fail)->value.start,
                 "this 'where' leaves bench '%s' with no points", space->bench->section->name);
    return true;
}

static void read_data_file(const Planner *planner, const BufferSyntax *buffer)
{
    g_autofree char *path = suite_path(planner->suite, buffer->path);
    g_autoptr(GError) error = NULL;
    char *contents = NULL;
    gsize size = 0;
    g_autoptr(GBytes) file =
        g_file_get_contents(path, &contents, &size, &error) ? g_bytes_new_take(contents, size) : NULL;
    Scalar scalar = SCALAR_COUNT;
    g_autoptr(GBytes) payload = file ? data_file_payload(file, &scalar, &error) : NULL;
    g_hash_table_insert(planner->file_scalars, (char *)buffer->path,
                        GUINT_TO_POINTER(scalar == SCALAR_COUNT ? 0 : scalar + 1));
    if (!payload) {
        complain(planner->diagnostics, buffer->fill_at, "cannot use '%s': %s", buffer->path, error->message);
        return;
    }
    const DataFile data = {run_text(planner->run, buffer->path), run_add_blob(planner->run, payload)};
    g_array_append_val(planner->run->files, data);
}

static void read_data_files(const Planner *planner, const Scope *scope)
{
    for (guint i = 0; i < scope->buffers->len; i++) {
        const BufferSyntax *buffer = buffer_at(scope, i)->line->buffer;
        if (buffer->path && !g_hash_table_contains(planner->file_scalars, buffer->path))
            read_data_file(planner, buffer);
    }
}

void planner_read_inputs(const Planner *planner)
{
    for (guint i = 0; i < planner->spaces->len; i++) {
        const Space *space = g_ptr_array_index(planner->spaces, i);
        space_check_repeats(space, planner->diagnostics);
        read_data_files(planner, g_ptr_array_index(space->bench->scopes, 0));
    }
}

void planner_name_point(const Planner *planner, Point *point)
{
    Run *run = planner->run;
    const Env *env = &planner->env;
    const Scope *scope = env->scope;
    g_autofree char *arch = arch_name(env->arch);
    point->bench = run_text(run, scope->bench->section->name);
    point->family = run_text(run, scope->bench->family->name);
    point->variant = run_text(run, scope->variant->name);
    point->arch = run_text(run, arch);
    for (guint i = 0; i < scope->names->len; i++) {
        if (!env->given[i])
            continue;
        const Value value = env->values[i];
        g_autofree char *text = value_text(value);
        const Param param = {run_text(run, name_at(scope, i)->text), run_text(run, text),
                             list_sort(value) == VALUE_INTEGER ? value_real(value) : NAN, name_at(scope, i)->role};
        g_array_append_val(point->params, param);
    }
}

Point *planner_add_point(Planner *planner)
{
    Env *env = &planner->env;
    env_complete(env, env->arch, NULL);
    Point *point = run_add_point(planner->run);
    planner_name_point(planner, point);
    env->point = point;
    g_auto(Evaluation) evaluation = {.env = env, .run = planner->run, .file_scalars = planner->file_scalars};
    if (evaluate_point(&evaluation))
        evaluation_record(&evaluation, planner->run, point);
    return point;
}

bool planner_open(Planner *planner, const SuiteFile *suite, const Selection *selection, const char *arch,
                  int64_t native_cc, Run *run, GError **error)
{
    run->name = run_text(run, suite->name);
    run->suite_path = run_text(run, suite->document->path);
    run->suite_text = run_text(run, suite->text);
    run->seed = suite->seed;
    for (guint i = 0; i < suite->notes->len; i++)
        run_note(run, "%s", (const char *)g_ptr_array_index(suite->notes, i));
    Pool *pool = pool_new();
    Diagnostics *diagnostics = diagnostics_new(suite->document);
    *planner = (Planner){.suite = suite,
                         .run = run,
                         .pool = pool,
                         .diagnostics = diagnostics,
                         .env = {.suite = suite, .diagnostics = diagnostics},
                         .spaces = pool_list(pool),
                         .file_scalars = pool_table(pool)};
    if (!read_native(arch, native_cc, &planner->native, error))
        return false;
    const Choice *choice = choice_new(pool, selection, error);
    return choice && check_names(suite, choice, error) && make_spaces(planner, choice, error);
}

void planner_release(Planner *planner)
{
    env_release(&planner->env);
    g_clear_pointer(&planner->diagnostics, diagnostics_free);
    g_clear_pointer(&planner->pool, pool_free);
}

bool plan_expand(const SuiteFile *suite, const Selection *selection, const char *arch, int64_t native_cc, Run *run,
                 GError **error)
{
    g_auto(Planner) planner = {0};
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(Combination));
    if (!planner_open(&planner, suite, selection, arch, native_cc, run, error) || !check_size(&planner, error))
        return false;
    for (guint i = 0; i < planner.spaces->len; i++)
        if (!keep_combinations(&planner, g_ptr_array_index(planner.spaces, i), kept, error))
            return false;
    planner_read_inputs(&planner);
    for (guint i = 0; i < kept->len; i++) {
        if (!planner_select(&planner, g_array_index(kept, Combination, i), error))
            return false;
        planner_add_point(&planner);
    }
    return diagnostics_pass(planner.diagnostics, error);
}
