#include "bench/compile/builder.h"

#include "bench/compile/about.h"
#include "bench/compile/command_line.h"
#include "bench/compile/diagnosis.h"
#include "bench/compile/harvest.h"
#include "bench/compile/product.h"
#include "results/escape.h"

#include <string.h>

// A sequence of commands, which stops at the first that fails.
typedef struct {
    const Site *site;
    Workspace *workspace;
    GString *commands, *log;
    GHashTable *about;
    bool failed;
    GError *error;
} Shell;

typedef struct {
    Shell shell;
    guint index;
    bool describes;
    char *output;
    GThread *thread;
} Unit;

static Shell shell_new(const Site *site, Workspace *workspace)
{
    return (Shell){site,
                   workspace,
                   g_string_new(NULL),
                   g_string_new(NULL),
                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                   false,
                   NULL};
}

static void shell_release(Shell *shell)
{
    g_string_free(shell->commands, TRUE);
    g_string_free(shell->log, TRUE);
    g_hash_table_unref(shell->about);
    g_clear_error(&shell->error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Shell, shell_release)

// Adds what `part` did to `whole`, and releases it.
static void shell_absorb(Shell *whole, Shell *part)
{
    g_string_append(whole->commands, part->commands->str);
    g_string_append(whole->log, part->log->str);
    GHashTableIter about;
    g_hash_table_iter_init(&about, part->about);
    for (gpointer name, symbol; g_hash_table_iter_next(&about, &name, &symbol);)
        g_hash_table_insert(whole->about, g_strdup(name), g_strdup(symbol));
    whole->failed |= part->failed;
    if (!whole->error)
        whole->error = g_steal_pointer(&part->error);
    shell_release(part);
}

static void run_step(Shell *shell, BuildStep step, const char *const *inputs, const char *output)
{
    if (shell->failed)
        return;
    g_auto(GStrv) argv = command_line(shell->site, step, inputs, output);
    g_autofree char *line = escape_command((const char *const *)argv);
    g_string_append_printf(shell->commands, "%s\n", line);
    const char *hazard = command_hazard((const char *const *)argv);
    if (hazard)
        g_string_append_printf(shell->log, "error: nvcc would give '%s' to a shell, which would run a part of it\n",
                               hazard);
    shell->failed = hazard || !workspace_run(shell->workspace, shell->site->order->recipe->folder, argv, shell->log);
}

static char *unit_path(const Site *site, guint index, const char *extension)
{
    return g_strdup_printf("%s/" UNIT_FILE, site->folder, index, extension);
}

static void make_ptx(Shell *shell, const char *wrapper, const char *path)
{
    run_step(shell, STEP_PTX, (const char *const[]){wrapper, NULL}, path);
    g_autofree char *ptx = NULL;
    if (shell->failed || !g_file_get_contents(path, &ptx, NULL, NULL))
        return;
    g_autofree char *rest = about_take(ptx, shell->about);
    shell->failed = !work_file_write(path, rest, &shell->error);
}

static gpointer compile_unit(gpointer data)
{
    Unit *unit = data;
    Shell *shell = &unit->shell;
    const Site *site = shell->site;
    g_autofree char *wrapper = unit_path(site, unit->index, "cu"), *ptx = unit_path(site, unit->index, "ptx");
    if (order_is_shared_object(site->order)) {
        unit->output = unit_path(site, unit->index, "o");
        run_step(shell, STEP_OBJECT, (const char *const[]){wrapper, NULL}, unit->output);
        return NULL;
    }
    const bool lto = site->order->recipe->lto;
    unit->output =
        site->separable ? unit_path(site, unit->index, "fatbin") : g_build_filename(site->folder, CUBIN_FILE, NULL);
    // Intermediate code cannot be edited, so with LTO the PTX is made only to be read.
    if (!lto || unit->describes)
        make_ptx(shell, wrapper, ptx);
    const BuildStep step = lto ? STEP_LTO : site->separable ? STEP_RELOCATABLE : STEP_CUBIN;
    run_step(shell, step, (const char *const[]){lto ? wrapper : ptx, NULL}, unit->output);
    return NULL;
}

static void link_units(Shell *shell, const char *const *objects)
{
    const Site *site = shell->site;
    const bool shared = order_is_shared_object(site->order);
    g_autofree char *output = g_build_filename(site->folder, shared ? SHARED_FILE : CUBIN_FILE, NULL);
    g_autofree char *ptx = g_build_filename(site->folder, LINKED_PTX_FILE, NULL);
    if (shared || site->separable)
        run_step(shell, shared ? STEP_SHARED : STEP_LINK, objects, output);
    if (!shared && site->order->recipe->lto)
        run_step(shell, STEP_LINK_PTX, objects, ptx);
}

static void compile_and_link(Shell *shell, const Layout *layout)
{
    const guint count = layout->units->len;
    g_autofree Unit *units = g_new(Unit, count);
    for (guint i = 0; i < count; i++) {
        units[i] = (Unit){shell_new(shell->site, shell->workspace), i, layout_describes(layout, i), NULL, NULL};
        if (i > 0)
            units[i].thread = g_thread_try_new("unit", compile_unit, &units[i], NULL);
    }
    g_auto(GStrv) objects = g_new0(char *, count + 1);
    for (guint i = 0; i < count; i++) {
        if (units[i].thread)
            g_thread_join(units[i].thread);
        else
            compile_unit(&units[i]);
        objects[i] = units[i].output;
        shell_absorb(shell, &units[i].shell);
    }
    link_units(shell, (const char *const *)objects);
}

static bool write_wrappers(const Site *site, const Layout *layout, Run *run, Build *build, GError **error)
{
    g_autoptr(GString) all = g_string_new(NULL);
    for (guint i = 0; i < layout->units->len; i++) {
        g_autofree char *path = unit_path(site, i, "cu"), *text = wrapper_generate(site->order->recipe, layout, i);
        if (!work_file_write(path, text, error))
            return false;
        g_string_append(all, text);
    }
    build->wrapper = run_text(run, all->str);
    return true;
}

static GPtrArray *include_folders(const Order *order)
{
    GPtrArray *folders = order_paths(order, include_flags);
    for (guint i = 0; i < order->recipe->includes->len; i++)
        g_ptr_array_insert(folders, (gint)i, g_strdup(g_ptr_array_index(order->recipe->includes, i)));
    static const char *const variables[] = {"CPATH", "CPLUS_INCLUDE_PATH"};
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        g_auto(GStrv) listed = g_strsplit(g_getenv(variables[i]) ? g_getenv(variables[i]) : "", ":", -1);
        for (char **folder = listed; *folder; folder++)
            g_ptr_array_add(folders, g_canonicalize_filename(*folder, order->recipe->folder));
    }
    return folders;
}

static void add_if_file(GPtrArray *files, char *path)
{
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_ptr_array_add(files, path);
    else
        g_free(path);
}

// The files that flags name, such as files of options and objects, and the libraries in folders that they name.
static GPtrArray *named_files(const Order *order)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) folders = order_paths(order, library_folder_flags);
    g_autoptr(GPtrArray) libraries = g_ptr_array_copy(order->recipe->libraries, NULL, NULL);
    for (guint i = 0; i < order->flags->len; i++) {
        g_auto(GStrv) parts = g_strsplit_set(g_array_index(order->flags, Flag, i).text, ",=@", -1);
        for (char **part = parts; *part; part++)
            add_if_file(files, g_canonicalize_filename(*part, order->recipe->folder));
        const char *library = flag_value(order->flags, &i, library_flags);
        if (library)
            g_ptr_array_add(libraries, (char *)library);
    }
    for (guint i = 0; i < folders->len * libraries->len; i++) {
        const char *folder = folders->pdata[i / libraries->len], *library = libraries->pdata[i % libraries->len];
        add_if_file(files, g_strdup_printf("%s/lib%s.a", folder, library));
        add_if_file(files, g_strdup_printf("%s/lib%s.so", folder, library));
    }
    return files;
}

static GPtrArray *linked_files(const GPtrArray *files, const Toolchain *toolchain)
{
    GPtrArray *linked = g_ptr_array_new();
    for (guint i = 0; i < files->len; i++)
        if (g_regex_match_simple("\\.(a|o|so)$", files->pdata[i], G_REGEX_RAW, 0) &&
            !g_regex_match_simple("/lib(cu|nv|npp|nccl)[^/]*\\.so$", files->pdata[i], G_REGEX_RAW, 0) &&
            !(toolchain->root[1] && g_str_has_prefix(files->pdata[i], toolchain->root)))
            g_ptr_array_add(linked, files->pdata[i]);
    return linked;
}

// nvcc's own list of dependencies would cost another pass of the preprocessor.
static bool add_headers(Ingredients *inputs, const Site *site)
{
    g_autoptr(GPtrArray) paths = folder_list(site->folder, ".ii");
    g_autofree char *own = g_strconcat(site->folder, "/", NULL);
    bool any = false;
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *text = NULL;
        if (!g_file_get_contents(g_ptr_array_index(paths, i), &text, NULL, NULL))
            return false;
        any |= ingredients_add_included(inputs, text, site->order->recipe->folder, own);
    }
    return any;
}

static void add_paths(GHashTable *set, const GPtrArray *paths)
{
    for (guint i = 0; i < paths->len; i++)
        g_hash_table_add(set, g_strdup(g_ptr_array_index(paths, i)));
}

static void conclude(const Shell *shell, const Sources *sources, guint units, Run *run, Build *build, Built *built)
{
    const Site *site = shell->site;
    const Order *order = site->order;
    g_autoptr(GPtrArray) files = named_files(order);
    g_autoptr(GPtrArray) libraries = linked_files(files, order->toolchain);
    g_autoptr(GString) log = g_string_new(shell->log->str);
    g_autofree char *own = g_strconcat(site->folder, "/", NULL);
    g_string_replace(log, own, "", 0);
    g_autofree char *start = escape_command((const char *const[]){"cd", order->recipe->folder, NULL});
    build->commands = run_printf(run, "%s\n%s", start, shell->commands->str);
    build->log = run_text(run, log->str);
    note_lost_macros(log->str, run);

    const Crop crop = {order, sources, site->folder, site->separable, units, log->str, shell->about, libraries};
    g_autofree char *reason =
        shell->failed ? diagnose(order, sources, log->str, site->separable) : harvest(&crop, run, build);
    // A truth that cannot be built must fail the run.
    const bool infeasible = shell->failed && order->purpose == PURPOSE_WORK && log_is_resource_error(log->str);
    build->status = !reason ? STATUS_BUILT : infeasible ? STATUS_INFEASIBLE : STATUS_BUILD_FAILED;
    build->reason = run_text(run, reason);

    add_paths(built->inputs.files, files);
    for (guint i = 0; i < sources->all->len; i++) {
        const char *path = ((const Source *)g_ptr_array_index(sources->all, i))->path;
        g_hash_table_add(built->inputs.files, g_strdup(path));
        g_hash_table_add(built->inputs.folders, g_path_get_dirname(path));
    }
    // A header that one unit did not find is in no list, so creating it would go unnoticed.
    const bool lasting = !reason || (log_is_lasting_error(log->str) && !strstr(log->str, "fatal error"));
    built->lasting = add_headers(&built->inputs, site) && lasting;
    if (!reason && order->purpose == PURPOSE_WORK)
        note_unread_defines(order->recipe, sources, built->inputs.files, run);
    built->product = product_pack(run, build);
}

// Leaves the product NULL, with no error, if it should be tried again with separable compilation.
static bool attempt(const Site *site, Workspace *workspace, Built *built, GError **error)
{
    const Order *order = site->order;
    g_autoptr(GPtrArray) folders = include_folders(order);
    g_autoptr(GPtrArray) library_folders = order_paths(order, library_folder_flags);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Sources) sources = sources_read(order->recipe->sources, folders);
    if (!sources_override(sources, order->recipe->defines, site->folder, notes, error))
        return false;
    g_auto(Layout) layout = sources_layout(sources, order->recipe, site->separable);
    g_autoptr(Run) run = run_new();
    Build *build = run_add_build(run);
    for (guint i = 0; i < notes->len; i++)
        run_note(run, "%s", (const char *)g_ptr_array_index(notes, i));
    if (!command_files_write(site, error) || !write_wrappers(site, &layout, run, build, error))
        return false;

    g_auto(Shell) shell = shell_new(site, workspace);
    compile_and_link(&shell, &layout);
    if (shell.error) {
        g_propagate_error(error, g_steal_pointer(&shell.error));
        return false;
    }
    if (shell.failed &&
        (!work_check_room(shell.log->str, error) || !toolchain_check_log(order->toolchain, shell.log->str, error)))
        return false;
    // No variant reaches a truth, so nothing else could give it the separable compilation that its sources need.
    if (shell.failed && order->purpose != PURPOSE_WORK && !site->separable &&
        log_needs_separable(shell.log->str, order->recipe))
        return true;
    add_paths(built->inputs.folders, folders);
    add_paths(built->inputs.folders, library_folders);
    conclude(&shell, sources, layout.units->len, run, build, built);
    return true;
}

Built builder_run(const Order *order, Workspace *workspace, GError **error)
{
    Built built = {.inputs = ingredients_new()};
    const Recipe *recipe = order->recipe;
    bool separable = recipe->separable || recipe->lto;
    for (bool sound = true; sound && !built.product; separable = true) {
        g_autofree char *folder = workspace_folder(workspace, error);
        if (!folder)
            break;
        g_autofree char *nvcc =
            recipe->lto ? toolchain_lto_nvcc(order->toolchain, folder) : g_strdup(order->toolchain->nvcc);
        sound = attempt(&(Site){order, separable, folder, nvcc}, workspace, &built, error);
        folder_remove(folder);
    }
    return built;
}

void built_release(Built *built)
{
    g_clear_pointer(&built->product, g_variant_unref);
    ingredients_release(&built->inputs);
}
