#include "bench/cli/print/sass.h"

#include "bench/cli/steps/tools.h"
#include "bench/compile/cubin.h"
#include "bench/compile/workspace.h"
#include "results/error.h"
#include "results/text_table.h"

typedef struct {
    const Build *build;
    const Point *first;
    guint points;
} Use;

// An array of Use. Builds that came to the same code count as one.
static GArray *distinct_builds(const Run *run)
{
    GArray *uses = g_array_new(FALSE, FALSE, sizeof(Use));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        if (!point->build)
            continue;
        // A run's equal strings have one address.
        gpointer key = point->build->code_hash ? (gpointer)point->build->code_hash : point->build;
        if (!g_hash_table_contains(places, key)) {
            g_hash_table_insert(places, key, GUINT_TO_POINTER(uses->len));
            g_array_append_val(uses, ((Use){point->build, point, 0}));
        }
        g_array_index(uses, Use, GPOINTER_TO_UINT(g_hash_table_lookup(places, key))).points++;
    }
    return uses;
}

// The tools read only files. `argv` ends with a place for the file's path.
static bool print_output(const char **argv, GBytes *code, GError **error)
{
    g_autofree char *nvdisasm = tool_find(TOOL_NVDISASM, NULL);
    g_autofree char *folder = g_path_get_dirname(nvdisasm ? nvdisasm : ".");
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "NVDISASM_PATH", folder, TRUE);
    g_autoptr(Workspace) workspace = workspace_new(1, error);
    g_autofree char *place = workspace ? workspace_folder(workspace, error) : NULL;
    g_autofree char *path = place ? g_build_filename(place, "code", NULL) : NULL;
    if (!path || !g_file_set_contents(path, g_bytes_get_data(code, NULL), (gssize)g_bytes_get_size(code), error))
        return false;
    argv[g_strv_length((char **)argv)] = path;
    g_autofree char *out = NULL, *err = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, (char **)argv, environment, G_SPAWN_DEFAULT, NULL, NULL, &out, &err, &status, error))
        return false;
    if (status != 0)
        return fail_with(error, EXIT_MACHINE, "'%s' cannot read the code; use that of the toolkit that built it:\n%s",
                         argv[0], g_strchomp(err));
    text_print(stdout, STYLE_PLAIN, 0, "%s", g_strchomp(out));
    return true;
}

// The symbols of the build's kernels and of all that they call, as nvdisasm takes them: "8,11".
static char *function_indices(const Build *build, GBytes *bytes)
{
    g_autoptr(Object) cubin = object_read(bytes);
    GString *indices = g_string_new(NULL);
    for (guint i = 0; cubin && i < build->kernels->len; i++) {
        const Symbol *kernel = object_symbol(cubin, g_array_index(build->kernels, Kernel, i).symbol);
        if (!kernel)
            continue;
        g_autoptr(GPtrArray) functions = cubin_callees(cubin, kernel);
        g_ptr_array_insert(functions, 0, (Symbol *)kernel);
        for (guint k = 0; k < functions->len; k++)
            g_string_append_printf(indices, "%s%td", indices->len ? "," : "",
                                   (const Symbol *)functions->pdata[k] - &g_array_index(cubin->symbols, Symbol, 0));
    }
    return g_string_free(indices, FALSE);
}

static bool print_cubin(const Build *build, GBytes *bytes, GError **error)
{
    g_autofree char *program = tool_find(TOOL_NVDISASM, error);
    g_autofree char *indices = function_indices(build, bytes);
    const char *argv[] = {program, "--print-code", "--print-line-info", "--cuda-function-index", indices, NULL, NULL};
    return program && print_output(argv, bytes, error);
}

// cuobjdump finds the code in a shared object, and has nvdisasm read it.
static bool print_shared_object(GBytes *bytes, bool ptx_only, GError **error)
{
    g_autofree char *nvdisasm = ptx_only ? NULL : tool_find(TOOL_NVDISASM, error);
    g_autofree char *program = ptx_only || nvdisasm ? tool_find(TOOL_CUOBJDUMP, error) : NULL;
    const char *argv[] = {program, ptx_only ? "--dump-ptx" : "--dump-sass", NULL, NULL};
    return program && print_output(argv, bytes, error);
}

static void print_heading(const Use *use)
{
    const Build *build = use->build;
    g_autofree char *name = point_name(use->first);
    g_autofree char *others = use->points > 1 ? g_strdup_printf(", and %u more with this code", use->points - 1) : NULL;
    text_print(stdout, STYLE_BOLD, 0, "// %s%s", name, others ? others : "");
    if (build->arch && build->compiler)
        text_print(stdout, STYLE_DIM, 0, "// arch %s, %s", build->arch, build->compiler);
    for (guint i = 0; i < build->kernels->len; i++) {
        const Kernel *kernel = &g_array_index(build->kernels, Kernel, i);
        text_print(stdout, STYLE_DIM, 0, "// %s", kernel->signature ? kernel->signature : kernel->symbol);
    }
}

static bool print_code(const Run *run, const Build *build, GError **error)
{
    const bool ptx_only = build->arch && g_str_has_suffix(build->arch, "-virtual");
    if (build->status != STATUS_BUILT) {
        text_print(stdout, STYLE_BAD, 0, "// no code: %s", status_names[build->status]);
        return true;
    }
    if (ptx_only)
        text_print(stdout, STYLE_WARNING, 0, "// no machine code: the driver makes it from this PTX at run time");
    if (build->host && !ptx_only && !build->kernels->len) {
        text_print(stdout, STYLE_WARNING, 0, "// no machine code of its own: the call's kernels are a library's");
        return true;
    }
    if (build->host)
        return print_shared_object(run_blob(run, build->host), ptx_only, error);
    if (build->cubin)
        return print_cubin(build, run_blob(run, build->cubin), error);
    for (guint i = 0; i < build->ptx->len; i++) {
        size_t length = 0;
        const char *text = g_bytes_get_data(run_blob(run, g_ptr_array_index(build->ptx, i)), &length);
        text_print(stdout, STYLE_PLAIN, 0, "%.*s", (int)length, text);
    }
    return true;
}

bool sass_print(const Run *run, GError **error)
{
    g_autoptr(GArray) uses = distinct_builds(run);
    for (guint i = 0; i < uses->len && !ferror(stdout); i++) {
        const Use *use = &g_array_index(uses, Use, i);
        fputs(i ? "\n" : "", stdout);
        print_heading(use);
        const bool printed = print_code(run, use->build, error);
        fflush(stdout);
        if (!printed)
            return false;
    }
    return true;
}
